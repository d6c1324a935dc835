"""A live string of phones, with no transcript."""

from collections import deque
from functools import cache
from itertools import pairwise

import numpy as np

from rtfront._kernels.phone_branch import PHONE_LAG
from rtfront._kernels.search import Graph, Search
from rtfront._kernels.stream import FRAME_SAMPLES
from rtfront.analysis.events import Event, Phone
from rtfront.analysis.phones import network
from rtfront.analysis.phones.graphs import STATES, loop_phone, phone_loop
from rtfront.analysis.phones.table import SEGMENTS
from rtfront.analysis.stream.part import Part, Setup
from rtfront.analysis.stream.phone_measures import measures
from rtfront.analysis.stream.phone_scores import PhoneScores

# Chosen on the tune part: the weight of which phone follows which, and what each phone earns.
_ORDER_WEIGHT, _PHONE_BONUS, _BEAM = 1.0, 4.0, 14
# Rows after a phone's end that the search hears before the phone is given out.
_PATIENCE = 6
# Pairs of rows that are kept. A longer phone's confidence is that of its end.
_KEPT = 50


@cache
def _loop() -> Graph:
    return phone_loop(_ORDER_WEIGHT * network.shipped().follows + _PHONE_BONUS)


class Phones(Part):
    reads = (PhoneScores,)

    def __init__(self, setup: Setup, scores: PhoneScores) -> None:
        self._scores, self._search = scores, Search(_loop(), _BEAM)
        self._stream = setup.stream
        self._origin: int | None = None  # the row that is the search's first frame
        self._recent: deque[np.ndarray] = deque(maxlen=_KEPT)
        # The frame up to which all is told, and the last phone that was.
        self._told, self._last = 0, 0

    def advance(self) -> list[Event]:
        events: list[Event] = []
        rows, search = self._scores.rows, self._search
        if self._origin is None:
            self._origin = self._scores.first
        for at in range(0, len(rows), 2):
            self._recent.append(rows[at : at + 2])
            search.advance(self._recent[-1])
            if len(path := search.path(since=self._told)) > 1:
                events += self._tell(path, search.frames - _PATIENCE)
        return events

    def finish(self) -> list[Event]:
        frames = self._search.frames
        if frames < STATES:  # too few to pass through a phone
            return []
        return self._tell([*self._search.path(since=self._told), (0, frames, 0)], frames)

    def _tell(self, path: list[tuple[int, int, float]], until: int) -> list[Event]:
        """The best path may change its mind about what was told already. That stands."""
        events: list[Event] = []
        for (node, entered, _), (_, end, _) in pairwise(path):
            number, start = loop_phone(node), max(entered, self._told)
            if end > until:
                break
            if end <= self._told:
                continue
            if entered >= self._told or (number != self._last and 2 * start < entered + end):
                self._last = number
                events += [self._phone(number, start, end)] if number else []
            self._told = end
            self._search.forget(end)
        return events

    def _phone(self, number: int, start: int, end: int) -> Phone:
        scores, origin, frames = self._scores, self._origin or 0, self._search.frames
        pairs = list(self._recent)[-((frames - start) // 2 + 2) :]
        rows = np.concatenate(pairs)[::-1][frames - end : frames - start]
        chance = np.exp(rows[:, STATES * number : STATES * (number + 1)]).sum() / max(len(rows), 1)
        samples = (FRAME_SAMPLES * (origin + row) for row in (start, end, frames + PHONE_LAG - 4))
        return Phone(
            start=scores.time(origin + start),
            end=scores.time(origin + end),
            decided_at=scores.heard(origin + frames - 1),
            ipa=SEGMENTS[number].ipa,
            arpabet=SEGMENTS[number].arpabet,
            confidence=round(min(float(chance), 1), 4),
            **measures(self._stream, SEGMENTS[number].manner, *samples),  # type: ignore[arg-type]
        )
