"""How fast someone speaks, from the times of their vowels and their stretches of speech."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

# Seconds. A shorter silence, such as a stop's closure, is part of the speech.
SHORTEST_PAUSE = 0.25

Span = tuple[float, float]


class Pace(NamedTuple):
    # Vowels a second of `speaking_time`, or None without any.
    articulation_rate: float | None
    speaking_time: float
    # Those between the first speech and the last: their count, and their seconds in all.
    pauses: int
    pause_time: float


def speaking_rate(times: Sequence[float], seconds: float) -> float:
    """Vowels a second, pauses included."""
    return len(times) / seconds if len(times) else 0.0


def pace(times: Sequence[float], stretches: Iterable[Span]) -> Pace:
    """Both are in order. A stretch without a vowel, such as a breath, is part of a pause."""
    counts = {
        span: bisect_right(times, span[1]) - bisect_left(times, span[0]) for span in stretches
    }
    spoken = [span for span, vowels in counts.items() if vowels]
    seconds = sum(end - start for start, end in spoken)
    if not seconds:
        return Pace(None, 0.0, 0, 0.0)
    pause_time = max(spoken[-1][1] - spoken[0][0] - seconds, 0.0)
    return Pace(
        sum(counts.values()) / seconds, round(seconds, 6), len(spoken) - 1, round(pause_time, 6)
    )
