"""Tells which sounds are whose, in a recording with a speaker on each channel.

A microphone hears the other speakers too, but less. So the difference between two channels' levels
swings widely from vowel to vowel if each has a speaker, and stays put if they share one, whatever
their gains.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rtfront.analysis.statistics.pace import Span

_SWING = 15  # dB. Less is surely one speaker
FEWEST = 4  # vowels of a speaker
_POINTS = 40  # that a level is taken from, in about 10 ms


class Levels:
    """Of each channel, through a recording."""

    def __init__(self, sample_rate: int) -> None:
        self._step = sample_rate // (100 * _POINTS)
        self._seconds = _POINTS * self._step / sample_rate
        self._powers: list[np.ndarray] = []

    def of(self, blocks: Iterable[ArrayLike]) -> Iterator[ArrayLike]:
        """Passes on blocks of (frames, channels), and notes their levels."""
        rest, skip = None, 0
        for block in blocks:
            yield block
            samples = np.asarray(block)
            if samples.ndim == 2 and samples.shape[1] > 1:
                points = samples[skip :: self._step].T.astype(np.float32, order="C")
                points = points if rest is None else np.hstack([rest, points])
                whole, skip = points.shape[1] // _POINTS, (skip - len(samples)) % self._step
                frames, rest = np.hsplit(points, [whole * _POINTS])
                self._powers.append(frames.reshape(len(points), whole, _POINTS).var(axis=2))

    def swing(self, times: Sequence[float]) -> bool:
        """A quick test, at the vowels that were found on any channel, that most recordings fail."""
        if not self._powers or len(times) < 2 * FEWEST:
            return False
        powers = np.hstack(self._powers)
        frames = (np.asarray(times) / self._seconds).astype(int)[:, None] + np.arange(-2, 3)
        levels = 10 * np.log10(powers.take(frames, axis=1, mode="clip").mean(axis=2) + 1e-12)
        quiet = 10 * np.log10(np.quantile(powers, 0.05, axis=1) + 1e-12)
        sounding = [c for c, level in enumerate(levels) if _high(level) > quiet[c] + 10]
        balances = (levels[c] - levels[d] for c, d in combinations(sounding, 2))
        return any(_high(balance) + _high(-balance) >= _SWING for balance in balances)


class Turns(NamedTuple):
    """The vowels on a speaker's channel. Any other moment goes with the nearest of them."""

    times: np.ndarray
    own: np.ndarray  # or else another speaker's

    def owns(self, time: float) -> bool:
        after = min(int(self.times.searchsorted(time)), len(self.times) - 1)
        before = max(after - 1, 0)
        return bool(self.own[min(before, after, key=lambda n: abs(self.times[n] - time))])

    def own_parts(self, stretch: Span) -> Iterator[Span]:
        """Of a stretch of speech on this channel."""
        first, stop = self.times.searchsorted(stretch)
        inside = self.times[first:stop]
        edges = [stretch[0], *((inside[1:] + inside[:-1]) / 2).tolist(), stretch[1]]
        at = 0
        for own, vowels in groupby(self.own[first:stop]):
            start, at = at, at + len(list(vowels))
            if own:
                yield edges[start], edges[at]


def _high(values: np.ndarray) -> float:
    """What any speaker would reach, however little they say, and no stray vowel."""
    return float(np.sort(values)[-FEWEST])
