"""The weights of the small network that picks F0 among its candidates."""

from functools import cache
from pathlib import Path

import numpy as np

from rtfront._kernels.pitch import PitchFinder

SHIPPED = Path(__file__).parents[1] / "weights" / "pitch.npz"


@cache
def pitch_weights() -> np.ndarray:
    """Laid out as `Scorer` in cext/frames/candidates.pxd."""
    with np.load(SHIPPED) as layers:
        return np.concatenate([layers[name].T.ravel() for name in ("first", "second", "last")])


@cache
def pitch_finder() -> PitchFinder:
    return PitchFinder(pitch_weights())
