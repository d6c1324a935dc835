"""A wide-band spectrogram of a stretch of sound, fine enough to show each pitch pulse."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from rtfront.analysis.sound.resampling import RATE

_WINDOW = np.hanning(RATE * 7 // 1000).astype(np.float32)


def spectrogram(sound: np.ndarray, hop: int) -> np.ndarray:
    """dB relative to full scale, for each `hop` of 16 kHz sound and each 62.5 Hz up to 8 kHz."""
    frames = sliding_window_view(np.pad(sound, len(_WINDOW) // 2, "reflect"), len(_WINDOW))[::hop]
    amplitudes = np.abs(np.fft.rfft(frames * _WINDOW, 256)) * (2 / _WINDOW.sum())
    return 20 * np.log10(amplitudes + 1e-9)
