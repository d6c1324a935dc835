"""The weights of the small network that picks F0 among its candidates."""

from functools import cache
from pathlib import Path

import numpy as np

from rtfront._kernels.pitch import PitchFinder

# For the F0 of frames and tracks. models/pitch trains them.
SHIPPED = Path(__file__).parents[1] / "weights" / "pitch.npz"
# Part of version 2 of the formant features. Users' adapted models rely on them, so no recipe
# writes this file.
OF_FEATURES = SHIPPED.with_name("features-2-pitch.npz")


@cache
def pitch_weights(path: Path) -> np.ndarray:
    """Laid out as `Scorer` in cext/frames/candidates.pxd."""
    with np.load(path) as layers:
        return np.concatenate([layers[name].T.ravel() for name in ("first", "second", "last")])


@cache
def pitch_finder() -> PitchFinder:
    """For the formant features."""
    return PitchFinder(pitch_weights(OF_FEATURES))
