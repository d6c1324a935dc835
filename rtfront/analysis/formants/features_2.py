"""Version 2 of the features: those of version 1, with F0 and voicing from the pitch network."""

import numpy as np

from rtfront.analysis.formants import features_1
from rtfront.analysis.pitch import pitch_finder

FEATURES = features_1.FEATURES
DECIDES_VOICING = True
_LEAST_VOICED = 0.6  # the probability that an F0 is right, for it to be given

_find_pitches = pitch_finder().find


def describe(
    windows: np.ndarray, pitches: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`pitches` may come from more of the sound than the windows hold. An F0 of 0 is none."""
    features, poles, voice = features_1.describe(windows)
    if pitches is None:
        pitches = _find_pitches(windows)
    voice[:, 0] = pitches[:, 0] * (pitches[:, 1] >= _LEAST_VOICED)
    return features, poles, voice
