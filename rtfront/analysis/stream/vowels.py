"""Measures the sound at each landmark that the stream kernel fires."""

from rtfront._kernels.records import RecordBuilder
from rtfront._kernels.stream import Fired, Stream
from rtfront.analysis.events import Landmark
from rtfront.analysis.formants.model import WINDOW, FormantModel, Row

_LANDMARK = RecordBuilder(Landmark)


class Vowels:
    def __init__(self, stream: Stream, model: FormantModel) -> None:
        self._stream, self._model = stream, model
        self._foreseen: dict[int, Row] = {}  # by frame

    def look_ahead(self) -> None:
        stream = self._stream
        likely = stream.likely_peaks()
        known = {frame: self._foreseen[frame] for frame in likely if frame in self._foreseen}
        if new := [frame for frame in likely if frame not in known]:
            rows = self._model.measure(stream.sound_around(new, WINDOW), stream.rate)
            known.update(zip(new, rows, strict=True))
        self._foreseen = known

    def landmarks(self, fired: list[Fired]) -> list[Landmark]:
        """For what the last `Stream.feed` returned."""
        stream = self._stream
        if len(fired) == 1 and fired[0].peak in self._foreseen:
            rows = [self._foreseen[fired[0].peak]]
        else:
            rows = self._model.measure(stream.windows[: len(fired)], stream.rate)
        return [
            _LANDMARK(
                *row,
                stream.frame_time(one.peak),
                stream.heard(one.settled),
                one.confidence,
                stream.time(max(stream.centre(one.onset), 0)),
                one.quality,
            )
            for one, row in zip(fired, rows, strict=True)
        ]
