"""Where in a vowel to measure, as a user gives it."""

import re
from collections.abc import Iterable

from rtfront.errors import InputError

_MOST = 1001


def percentages(points: float | str | Iterable[float]) -> tuple[float, ...]:
    """Each once, since a point that came twice would count twice in every mean."""
    try:
        if isinstance(points, str):
            words = re.findall(r"[^\s,]+", re.sub(r"\s*:\s*", ":", points.replace("%", "")))
            given = [number for word in words for number in _spelled_out(word)]
        else:
            given = list(map(float, points if isinstance(points, Iterable) else [points]))
    except (TypeError, ValueError):
        given = []
    numbers = tuple(dict.fromkeys(given))
    # Points that are all within 1 were meant as fractions.
    if not numbers or not all(0 <= n <= 100 for n in numbers) or 0 < max(numbers) <= 1:
        raise InputError(
            f"The points are {points!r}. Give percentages of the vowel (0 to 100), like 20,50,80, "
            "or first:last:step, like 10:90:10, with a step of 0.1 or more."
        )
    return numbers


def _spelled_out(word: str) -> list[float]:
    if ":" not in word:
        return [float(word)]
    first, last, step = map(float, word.split(":"))
    if not (step > 0 and 0 <= (last - first) / step < _MOST):
        raise ValueError(word)
    return [round(first + n * step, 9) for n in range(int((last - first) / step + 1e-9) + 1)]
