"""Tells which sounds are whose, in a recording with a speaker on each channel.

A microphone hears the other speakers too, but less. So the difference between two channels' levels
swings widely from vowel to vowel if each has a speaker, and stays put if they share one, whatever
their gains.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rtfront.analysis.statistics.pace import Span

_SWING = 15  # dB. Less is surely one speaker
_FEWEST = 4  # vowels of a speaker
_ABOVE_BLEED = 12  # dB. A vowel so much louder than the other speaker's bleed is an overlap.
_NEAR = 0.3  # s. Only a channel that has a vowel so near can be what another one hears.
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

    def at(self, times: Sequence[float]) -> np.ndarray:
        """(channels, times) in dB, of the 50 ms around each."""
        powers = np.hstack(self._powers)
        frames = (np.asarray(times) / self._seconds).astype(int)[:, None] + np.arange(-2, 3)
        return 10 * np.log10(powers.take(frames, axis=1, mode="clip").mean(axis=2) + 1e-12)

    def swing(self, times: Sequence[float]) -> bool:
        """A quick test, at the vowels that were found on any channel, that most recordings fail."""
        if not self._powers or len(times) < 2 * _FEWEST:
            return False
        levels = self.at(times)
        quiet = 10 * np.log10(np.quantile(np.hstack(self._powers), 0.05, axis=1) + 1e-12)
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


def speakers(levels: Levels, vowels: Mapping[int, Sequence[float]]) -> dict[int, Turns]:
    """By channel, from the vowels of each microphone. Empty unless there are several."""
    times = {c: np.array(found) for c, found in vowels.items() if len(found) >= _FEWEST}
    heard = {c: levels.at(vowels[c]) for c in times}

    def lead(c: int, d: int) -> float:
        """Of channel c over d, when its own speaker speaks."""
        return _high(heard[c][c] - heard[c][d])

    turns = {}
    for c in times:
        own = np.ones(len(times[c]), bool)
        for d in set(times) - {c}:
            bleed = min((lead(c, d) + lead(d, c)) / 2, _ABOVE_BLEED) - lead(d, c)
            first, stop = times[d].searchsorted([times[c] - _NEAR, times[c] + _NEAR])
            own &= (heard[c][c] - heard[c][d] > bleed) | (first == stop)
        if own.sum() >= _FEWEST:
            turns[c] = Turns(times[c], own)
    return turns if len(turns) > 1 else {}


def _high(values: np.ndarray) -> float:
    """What a speaker who says a twentieth of the vowels would reach, and no stray one."""
    return float(np.sort(values)[-max(_FEWEST, len(values) // 20)])
