"""Tells where in a long text some speech may be, so that a search that is lost can find its way."""

from collections.abc import Sequence

import numpy as np

from rtfront.analysis.phones.table import SEGMENTS
from rtfront.analysis.words.script import ScriptWord

_RUN = 4  # phones that must be the same in the text and in the sound
_NEAREST = 8  # places that count on each side, of a run that the text has many times
_SLACK = 8  # phones by which the runs of one passage may be out of step
_MOST_PLACES, _FEWEST_VOTES, _NEARLY = 3, 3, 0.8
_SHORTEST = 3  # frames of a phone
# Sounds that a dictionary and a speaker often swap are taken as one.
_SAME = {"ih": "ah", "uh": "ah", "ao": "aa", "z": "s", "zh": "sh", "er": "r", "ng": "n"}
_CLASSES = np.unique([_SAME.get(s.arpabet, s.arpabet) for s in SEGMENTS], return_inverse=True)[1]


class Bearings:
    def __init__(self, script: Sequence[ScriptWord]) -> None:
        words = [[n for phone in word.variants[0] for n in phone.numbers] for word in script]
        self._starts = np.cumsum([0, *map(len, words)])
        runs = _runs(np.array([number for word in words for number in word]))
        self._size = len(runs) + _RUN
        self._index = np.sort(runs * self._size + np.arange(len(runs)))

    def places(self, likeliest: np.ndarray, near: int) -> list[int]:
        """Words a little before which the frames may start, given each one's likeliest phone."""
        edges = np.flatnonzero(np.diff(likeliest, prepend=-1, append=-1))
        heard = likeliest[edges[:-1][np.diff(edges) >= _SHORTEST]]
        runs, here = _runs(heard[heard > 0]), self._starts[near]
        around = self._index.searchsorted(runs * self._size + here)[:, None]
        around = around + np.arange(-_NEAREST, _NEAREST)
        inside = (around >= 0) & (around < len(self._index))
        found, places = np.divmod(self._index.take(around, mode="clip"), self._size)
        same = inside & (found == runs[:, None])
        voters = same.nonzero()[0]
        origins = places[same] - voters
        chosen: list[int] = []
        while len(origins) and len(chosen) < _MOST_PLACES:
            agreeing = np.abs(origins[:, None] - origins) <= _SLACK
            votes = agreeing.sum(axis=1)
            # Of a passage that the text has several times, only the nearest is offered.
            good = np.flatnonzero(votes >= max(_FEWEST_VOTES, _NEARLY * votes.max()))
            if not len(good):
                break
            best = good[np.abs(origins[good] - here).argmin()]
            chosen.append(origins[best])
            unexplained = ~np.isin(voters, voters[np.abs(origins - origins[best]) <= 2 * _SLACK])
            origins, voters = origins[unexplained], voters[unexplained]
        before = self._starts.searchsorted(np.array(chosen) - _SLACK, "right") - 1
        return before.clip(0).tolist()


def _runs(phones: np.ndarray) -> np.ndarray:
    """A number for each run of phones."""
    if len(phones) < _RUN:
        return np.empty(0, np.int64)
    digits = len(SEGMENTS) ** np.arange(_RUN, dtype=np.int64)
    return np.convolve(_CLASSES[phones], digits, "valid")
