"""Picks the vowel by which a word is judged."""

import math
from typing import NamedTuple

from rtfront.analysis.practice.readings import Reading
from rtfront.analysis.practice.verdict import Verdict

# More seconds than this from one vowel to the next part two words.
PAUSE = 0.5

# Of two vowels in a row that differ by less energy, each is an attempt.
_WEAKER_DB = 5
# A weak vowel that is shorter may be only the release of a consonant.
_SYLLABLE_SECONDS = 0.1


class _Vowel(NamedTuple):
    reading: Reading
    # Whether it misses the r, and by how many Bark. Less is better.
    miss: tuple[bool, float]


class Words:
    """A word's strong vowel counts, unless a weak one is nearer to an r, as in "teacher".

    That holds for no other target, since the slow release of a consonant could pass for it.
    """

    def __init__(self) -> None:
        self._main: _Vowel | None = None

    def minor(self, reading: Reading, as_r: Verdict | None) -> float | None:
        """Returns the landmark time of a vowel, this one or one before, that is no attempt.

        `reading` has ended, and `as_r` is its verdict if the target is rhotic.
        """
        miss = True, math.inf
        if as_r and as_r.distance is not None:
            miss = not as_r.on_target, as_r.distance
        earlier, self._main = self._main, _Vowel(reading, miss)
        if earlier is None or reading.onset - earlier.reading.until > PAUSE:
            return None
        weak, strong = sorted((earlier, self._main), key=lambda vowel: vowel.reading.energy)
        if strong.reading.energy - weak.reading.energy <= _WEAKER_DB:
            return None
        is_syllable = weak.reading.until - weak.reading.onset >= _SYLLABLE_SECONDS
        is_meant = is_syllable and weak.miss < strong.miss
        self._main, other = (weak, strong) if is_meant else (strong, weak)
        return other.reading.landmark.time
