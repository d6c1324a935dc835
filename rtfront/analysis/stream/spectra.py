"""A wide-band spectrogram with the detector's contours, for displays."""

from rtfront._kernels.records import RecordBuilder
from rtfront._kernels.spectra import COLUMN_SAMPLES, columns
from rtfront._kernels.stream import FRAMES_KEPT, Stream
from rtfront.analysis.events import Event, Spectrum

_SPECTRUM = RecordBuilder(Spectrum)


class Spectra:
    def __init__(self, stream: Stream) -> None:
        self._stream = stream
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

    def finish(self) -> list[Event]:
        return []
