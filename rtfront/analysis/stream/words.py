"""Words and phrases that are listened for."""

from collections.abc import Iterable

import numpy as np

from rtfront.analysis.events import Event, Word
from rtfront.analysis.stream.part import Part, Setup
from rtfront.analysis.stream.phone_scores import PhoneScores
from rtfront.analysis.words.cues import Cues
from rtfront.analysis.words.judges import judge
from rtfront.analysis.words.keywords import Keywords, Spotter
from rtfront.analysis.words.records import phones_of
from rtfront.analysis.words.said import each_said


class Words(Part):
    reads = (PhoneScores,)

    def __init__(self, setup: Setup, scores: PhoneScores) -> None:
        self._keywords: Keywords = setup.settings["words"]
        self._scores, self._threshold = scores, setup.threshold
        self._spotter = Spotter(self._keywords)
        self._origin: int | None = None  # the row that is the spotter's first frame
        # By its number: the frame at which each word last ended.
        self._ended: dict[int, int] = {}

    def advance(self) -> list[Event]:
        if self._origin is None:
            self._origin = self._scores.first
        return self._judged(self._spotter.hear(np.exp(self._scores.rows)))

    def finish(self) -> list[Event]:
        return self._judged(self._spotter.finish())

    def _judged(self, candidates: Iterable[tuple[Cues, int]]) -> list[Event]:
        events: list[Event] = []
        for cues, frames in candidates:
            confidences = judge("spotted", cues.of_words()).round(4)
            for at in np.flatnonzero(confidences >= self._threshold).tolist():
                word = cues.words[at]
                # A word whose end is drawn out may peak twice.
                again = word.starts[0] + word.stops[-1] < 2 * self._ended.get(word.number, 0)
                if again or self._spotter.is_outdone(word):
                    continue
                alone = cues.alone(at)
                confidence = round(float(confidences[at]) * each_said(alone), 4)
                if confidence >= self._threshold:
                    self._ended[word.number] = word.stops[-1]
                    events.append(self._word(alone, confidence, frames))
        return events

    def _word(self, cues: Cues, confidence: float, frames: int) -> Word:
        scores, origin = self._scores, self._origin or 0
        starts, ends = (
            np.array([scores.time(origin + cues.origin + frame) for frame in each.tolist()])
            for each in (cues.starts, cues.stops)
        )
        decided_at = scores.heard(origin + frames - 1)
        [phones] = phones_of(cues, starts, ends, decided_at)
        word = self._keywords.words[cues.words[0].number]
        times = phones[0].start, phones[-1].end
        return Word(word.text, *times, confidence, phones, decided_at, word.guessed)
