"""Measures the sound at each landmark that the stream kernel fires."""

import numpy as np

from rtfront._kernels.readings import FIELDS
from rtfront._kernels.records import RecordBuilder
from rtfront._kernels.stream import Fired
from rtfront.analysis.events import Event, Landmark
from rtfront.analysis.formants.model import WINDOW, Question, Row, read
from rtfront.analysis.stream.part import Part, Setup

_LANDMARK = RecordBuilder(Landmark, *FIELDS, "time", "decided_at", "confidence", "onset", "quality")


class Vowels(Part):
    at_landmarks = True

    def __init__(self, setup: Setup) -> None:
        self._stream, self._model = setup.stream, setup.model
        self.fired: list[Fired] = []  # one for each landmark of this step
        self._rows: list[Row] = []
        self._foreseen: dict[int, Row] = {}  # by frame

    def look_ahead(self) -> None:
        stream = self._stream
        likely = stream.likely_peaks()
        known = {frame: self._foreseen[frame] for frame in likely if frame in self._foreseen}
        if new := [frame for frame in likely if frame not in known]:
            rows = self._model.measure(stream.sound_around(new, WINDOW), stream.rate)
            known.update(zip(new, rows, strict=True))
        self._foreseen = known

    def ask(self, fired: list[Fired]) -> Question | None:
        self.fired = fired
        if not fired:
            return None
        if len(fired) == 1 and fired[0].peak in self._foreseen:
            self._rows = [self._foreseen[fired[0].peak]]
            return None
        return self._model.describe(self._stream.windows[: len(fired)]), self._read

    def _read(self, formants: np.ndarray, details: np.ndarray, voice: np.ndarray) -> None:
        self._rows = read((formants, details, voice), WINDOW, self._stream.rate)

    def advance(self) -> list[Event]:
        if not self.fired:
            return []
        stream = self._stream
        return [
            _LANDMARK(
                *row,
                stream.frame_time(one.peak),
                stream.heard(one.settled),
                one.confidence,
                stream.time(max(stream.centre(one.onset), 0)),
                one.quality,
            )
            for one, row in zip(self.fired, self._rows, strict=True)
        ]
