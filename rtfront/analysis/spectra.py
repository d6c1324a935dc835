"""A wide-band spectrogram with the detector's contours, for displays."""

from collections.abc import Callable

import numpy as np

from rtfront._kernels.stream import FRAMES_KEPT, Stream
from rtfront.analysis.events import Event, Spectrum

# Short windows show formants rather than harmonics; the mean of several hides the pitch pulses.
_WINDOW = np.hanning(112).astype(np.float32)
_PLACES = np.arange(0, 161, 40)[:, None] + np.arange(len(_WINDOW))


def spectra_since(stream: Stream, first: int, time: Callable[[int], float]) -> list[Event]:
    """A spectrum for each frame from `first` on."""
    frames = range(max(first, stream.first_frame), stream.frame_count)
    if not frames:
        return []
    sound = stream.sound_around(frames, _PLACES.max() + 1)
    sound -= sound.mean(axis=1, keepdims=True)
    amplitude = np.abs(np.fft.rfft(sound[:, _PLACES] * _WINDOW, 256)) * (2 / _WINDOW.sum())
    decibels = 10 * np.log10(np.mean(amplitude**2, axis=1) + 1e-12)
    bins = np.clip(2 * (decibels + 120), 0, 255).round().astype(np.uint8)
    records = stream.frames[["band", "contour"]][np.array(frames) % FRAMES_KEPT].tolist()
    return [
        Spectrum(time(stream.centre(frame)), round(band, 1), round(contour, 2), column.tobytes())
        for frame, (band, contour), column in zip(frames, records, bins, strict=True)
    ]
