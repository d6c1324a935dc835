"""Cuts a stretch from a caller's recording, without reading the rest."""

import math
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from rtfront.analysis.sound.channels import to_speech
from rtfront.analysis.sound.samples import as_block
from rtfront.errors import InputError


def excerpt(
    samples: ArrayLike, rate: int, start: float, end: float, before: float = 0, after: float = 0
) -> tuple[np.ndarray, float]:
    """What there is of a stretch and its margins, as mono float32, and the time that it starts."""
    sound = samples if isinstance(samples, np.ndarray) and samples.ndim else as_block(samples)
    as_block(sound[:1])  # a wrong shape would pass for a short sound
    if not (all(isinstance(t, Real) and math.isfinite(t) for t in (start, end)) and start < end):
        raise InputError(
            f"the stretch is from {start!r} to {end!r}; give two times in seconds, the start first"
        )
    seconds = len(sound) / rate
    if not max(start, 0) < min(end, seconds):
        raise InputError(
            f"the stretch from {start:g} to {end:g} s is outside the sound, which lasts "
            f"{seconds:g} s; give times in seconds from its first sample"
        )
    first = min(round(max(start - before, 0) * rate), len(sound) - 1)
    last = max(round(min(end + after, seconds) * rate), first + 1)
    return to_speech(sound[first:last], rate), first / rate
