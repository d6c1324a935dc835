"""How fast someone speaks, from the times of their vowels."""

from collections.abc import Sequence

import numpy as np

# More seconds than this from one vowel to the next hold a pause.
PAUSE = 0.5


def speaking_rate(times: Sequence[float], seconds: float) -> float:
    """Vowels a second, pauses included."""
    return len(times) / seconds if len(times) else 0.0


def articulation_rate(times: Sequence[float]) -> float | None:
    """Vowels a second between pauses, or None if every vowel stands alone."""
    steps = np.diff(times)
    spoken = steps[steps <= PAUSE]
    return float(1 / spoken.mean()) if spoken.any() else None
