"""Tells a word's weak vowels, which are no attempts, from the vowel by which it is judged."""

import math
from typing import NamedTuple

from rtfront.analysis.practice.readings import Reading
from rtfront.analysis.practice.verdict import Verdict

# A weak vowel has this much less energy than the strong one, is short, and lies wholly within
# reach of it. Any other is an attempt of its own, however soft.
_WEAKER_DB, _SHORT_SECONDS, REACH_SECONDS = 5, 0.16, 0.6
# In a slow word it may be half as long as the strong one, up to this. In song, that is a note.
_SLOW_SECONDS = 0.3
# One that is shorter may be only the release of a consonant.
_SYLLABLE_SECONDS = 0.1


class _Vowel(NamedTuple):
    reading: Reading
    # Whether it misses the r, and by how many Bark. Less is better.
    miss: tuple[bool, float]


class WeakVowels:
    """A word's strong vowel counts, unless a weak one is nearer to an r, as in "teacher".

    That holds for no other target, since the slow release of a consonant could pass for it.
    """

    def __init__(self) -> None:
        self._main: _Vowel | None = None

    def minor(self, reading: Reading, as_r: Verdict | None, *, is_sung: bool) -> float | None:
        """Returns the `time` of a vowel, this one or one before, that is no attempt.

        `reading` has ended, and `as_r` is its verdict if the target is rhotic.
        """
        miss = True, math.inf
        if as_r and as_r.distance is not None:
            miss = as_r.outcome != "good", as_r.distance
        earlier, self._main = self._main, _Vowel(reading, miss)
        if earlier is None:
            return None
        weak, strong = sorted((earlier, self._main), key=lambda vowel: vowel.reading.energy)
        seconds, strong_seconds = (v.reading.until - v.reading.onset for v in (weak, strong))
        longest = min(max(strong_seconds / 2, _SHORT_SECONDS), _SLOW_SECONDS)
        is_short = seconds < (_SHORT_SECONDS if is_sung else longest)
        is_near = reading.onset - earlier.reading.until + seconds <= REACH_SECONDS
        is_weaker = strong.reading.energy - weak.reading.energy > _WEAKER_DB
        if not (is_short and is_near and is_weaker):
            return None
        is_meant = seconds >= _SYLLABLE_SECONDS and weak.miss < strong.miss
        self._main, other = (weak, strong) if is_meant else (strong, weak)
        return other.reading.time
