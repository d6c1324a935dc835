"""A wide-band spectrogram with the detector's contours, for displays."""

from rtfront._kernels.records import RecordBuilder
from rtfront._kernels.spectra import COLUMN_SAMPLES, columns
from rtfront._kernels.stream import FRAMES_KEPT
from rtfront.analysis.events import Event, Spectrum
from rtfront.analysis.stream.part import Part, Setup

_SPECTRUM = RecordBuilder(Spectrum, "time", "band", "contour", "bins")


class Spectra(Part):
    def __init__(self, setup: Setup) -> None:
        stream = self._stream = setup.stream
        self._band, self._contour = stream.frames["band"], stream.frames["contour"]
        self._next = max(stream.first_frame, stream.frame_count)

    def advance(self) -> list[Event]:
        stream = self._stream
        frames = range(self._next, min(stream.frame_count, stream.stop_frame))
        self._next += len(frames)
        return [
            _SPECTRUM(
                stream.frame_time(frame),
                round(10 * self._band.item(frame % FRAMES_KEPT)) / 10,
                round(100 * self._contour.item(frame % FRAMES_KEPT)) / 100,
                bins,
            )
            for frame, bins in enumerate(
                columns(stream.sound_around(frames, COLUMN_SAMPLES)), frames.start
            )
        ]
