"""Follows a transcript through sound of any length, and gives its words once they are settled."""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from rtfront._kernels.search import Search
from rtfront.analysis.phones.graphs import COLUMNS
from rtfront.analysis.phones.table import PHONES
from rtfront.analysis.words.bearings import Bearings
from rtfront.analysis.words.cues import FLANK, Cues
from rtfront.analysis.words.evidence import by_phone, evidence_for
from rtfront.analysis.words.script import ScriptWord
from rtfront.analysis.words.text_graph import TextGraph

# In frames: what is searched at a time, what a word waits for in case the best path changes, and
# the longest word.
_STRIDE, _WAIT, _LONGEST = 300, 2000, 1500
_BEAM = 160.0
# A jump costs more than passing over some words, and more still if it goes back.
_FORWARD_COST, _BACKWARD_COST = 70.0, 110.0
# Words around the last one that are within reach without a jump.
_BEHIND, _AHEAD = 12, 4


class Walk:
    """It keeps only the last minute of the sound."""

    def __init__(self, script: Sequence[ScriptWord], all_told: bool = False) -> None:
        self._all_told = all_told
        self._text, self._evidence = TextGraph(script), evidence_for(script)
        self._search = Search(self._text.graph, _BEAM)
        self._bearings = Bearings(script) if len(script) > 2 * _BEHIND else None
        self._waiting = np.empty((0, COLUMNS), np.float32)
        # Each phone's probability in each frame from `_origin` on.
        self._chances, self._origin = np.empty((0, len(PHONES)), np.float32), 0
        # No word that is still to be given starts before this frame.
        self.settled = 0
        self.frames_of_speech = 0.0

    def hear(self, probabilities: np.ndarray) -> list[Cues]:
        """Takes the network's rows, and returns the words that are now settled, in groups."""
        self._waiting = np.concatenate([self._waiting, probabilities])
        groups = []
        while len(self._waiting) >= 2 * _STRIDE:
            self._advance(_STRIDE)
            until = self._search.frames - _WAIT
            if until >= self.settled + _LONGEST + _STRIDE:
                groups += self._settle(None, until)
        return groups

    def finish(self) -> list[Cues]:
        self._advance(len(self._waiting))
        last = self._text.last
        reached = self._search.score(last) > -np.inf
        return self._settle(last if reached else None, self._search.frames)

    def _advance(self, count: int) -> None:
        ahead = by_phone(self._waiting[: 2 * _STRIDE])
        if self._bearings:
            passing = self._text.passing
            here = max(bisect_left(passing, self._search.best) - 1, 0)
            places = self._bearings.places(ahead.argmax(axis=1), here)
            far = [place for place in places if not -_BEHIND <= place - here <= _AHEAD]
            costs = [-_FORWARD_COST if place > here else -_BACKWARD_COST for place in far]
            self._search.allow_jumps([passing[place] for place in far], costs)
        self._search.advance(self._evidence.scores(self._waiting[:count], self._all_told))
        self._chances = np.concatenate([self._chances, ahead[:count]])
        self._waiting = self._waiting[count:]
        self.frames_of_speech += float(count - ahead[:count, 0].sum())

    def _settle(self, node: int | None, until: int) -> list[Cues]:
        found = self._text.nodes.words(self._search.path(node, self.settled))
        words = [w for w in found if self.settled <= w.starts[0] and w.stops[-1] <= until]
        groups = [Cues(words, self._chances, self._origin, self._evidence)] if words else []
        self.settled = max([self.settled, until - _LONGEST, *(word.stops[-1] for word in words)])
        self._search.forget(self.settled)
        dropped = max(self.settled - FLANK - self._origin, 0)
        self._chances, self._origin = self._chances[dropped:], self._origin + dropped
        return groups


def in_order(numbers: Sequence[int]) -> list[int]:
    """The places of the most words that come in the order of the text, since a path may jump back.

    Of a passage that was read twice, that is the second reading.
    """
    ends: list[int] = []  # for each length, the place at which the lowest such series ends
    before = []
    for place, number in enumerate(numbers):
        length = bisect_left(ends, number, key=numbers.__getitem__)
        before.append(ends[length - 1] if length else -1)
        ends[length : length + 1] = [place]
    kept = ends[-1:]
    while kept and before[kept[-1]] >= 0:
        kept.append(before[kept[-1]])
    return kept[::-1]
