"""Measures the sound at each landmark that the stream kernel fires."""

from rtfront._kernels.stream import Fired, Stream
from rtfront.analysis.events import Landmark
from rtfront.analysis.formants.model import WINDOW, FormantModel, Row
from rtfront.analysis.intake import Intake


class Vowels:
    def __init__(self, stream: Stream, intake: Intake, model: FormantModel) -> None:
        self._stream, self._intake, self._model = stream, intake, model
        self._likely_peak = -1
        self._likely_row: Row = []

    def look_ahead(self) -> None:
        """Measuring a peak while the tracker waits for its dip takes that out of the latency."""
        peak = self._stream.likely_peak()
        if peak >= 0 and peak != self._likely_peak:
            window = self._stream.sound_around([peak], WINDOW)
            self._likely_peak = peak
            [self._likely_row] = self._model.measure(window, self._intake.rate)

    def landmarks(self, fired: list[Fired]) -> list[Landmark]:
        """For what the last `Stream.feed` returned."""
        stream, intake = self._stream, self._intake
        rows = [self._likely_row] if fired[0].peak == self._likely_peak else []
        if len(rows) < len(fired):
            rows += self._model.measure(stream.windows[len(rows) : len(fired)], intake.rate)
        return [
            Landmark(
                *row,
                time=intake.time(stream.centre(one.peak)),
                decided_at=intake.heard(one.received),
                confidence=one.confidence,
                onset=intake.time(max(stream.centre(one.onset), 0)),
                quality=one.quality,
            )
            for one, row in zip(fired, rows, strict=True)
        ]
