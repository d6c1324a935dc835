"""How likely each measurement of a study is to be wrong, so that people check the right ones.

For each of F1 to F3, a logistic regression gives the chance of an error over 15% from three cues.
`python -m models doubt` fits it. All distances are differences of natural logarithms.
"""

from functools import cache
from pathlib import Path

import numpy as np

# In percent of a vowel: the two further points at which it is measured, to find jumps.
PROBES = (30.0, 70.0)

# A token counts half toward what is usual at this relative uncertainty, or at this distance.
_UNCERTAIN, _FAR = 0.06, 0.15
# How much evidence it takes to go half of the way toward a voice's, or a speaker's vowel's, mean.
_VOICE_PRIOR, _OWN_PRIOR = 0.5, 1.5
# The median distance in careful speech. Where a study's is larger, distances count for less.
_USUAL_DISTANCE = 0.04


@cache
def _regression() -> tuple[np.ndarray, np.ndarray]:
    """The weights of uncertainty, jump and distance, and the biases of F1, F2 and F3."""
    with np.load(Path(__file__).parents[1] / "weights" / "doubt.npz") as file:
        return file["weights"], file["biases"]


def jumps(hertz: np.ndarray, points: np.ndarray, probes: np.ndarray) -> np.ndarray:
    """How far (rows, 3) formants at `points` lie from the line through (rows, 2, 3) probes."""
    share = np.clip((points[:, None] - PROBES[0]) / (PROBES[1] - PROBES[0]), 0, 1)
    line = (1 - share) * np.log(probes[:, 0]) + share * np.log(probes[:, 1])
    return np.abs(np.log(hertz) - line)


def doubts(
    hertz: np.ndarray,
    uncertainty: np.ndarray,
    jump: np.ndarray,
    speakers: np.ndarray,
    vowels: np.ndarray,
) -> np.ndarray:
    """For each row, the chance that any of F1 to F3 is wrong. It is 1 without F1 or F2.

    The first three are (rows, 3), with NaN for what is unknown. `speakers` and `vowels` are whole
    numbers from 0, and each point of a vowel counts as a vowel of its own.
    """
    if not len(hertz):
        return np.empty(0)
    weights, biases = _regression()
    logits = cues(hertz, uncertainty, jump, speakers, vowels) @ weights + biases
    right = np.where(np.isfinite(hertz), 1 / (1 + np.exp(logits)), [0, 0, 1])
    return 1 - right.prod(axis=1)


def cues(
    hertz: np.ndarray,
    uncertainty: np.ndarray,
    jump: np.ndarray,
    speakers: np.ndarray,
    vowels: np.ndarray,
) -> np.ndarray:
    """(rows, formants, cues)"""
    relative = np.nan_to_num(uncertainty / hertz, nan=0.03)
    distance = np.abs(_departures(np.log(hertz), relative, speakers, vowels))
    distance /= max(float(np.median(distance)) / _USUAL_DISTANCE, 1)
    floored = (relative + 1e-4, np.nan_to_num(jump, nan=0.03) + 0.02, distance + 0.05)
    return np.log(np.stack(floored, axis=-1))


def _departures(
    logs: np.ndarray, uncertainty: np.ndarray, speakers: np.ndarray, vowels: np.ndarray
) -> np.ndarray:
    """From what the other rows lead one to expect.

    That is the speaker's other tokens of the vowel. Where those are few, it leans on how the other
    speakers say it, scaled to this voice.
    """
    known, logs = np.isfinite(logs), np.nan_to_num(logs)
    own = np.unique(speakers * (vowels.max() + 1) + vowels, return_inverse=True)[1]
    weights = sureness = known / (1 + (uncertainty / _UNCERTAIN) ** 2)
    known &= _sum_of_others(sureness, vowels) > 1e-6
    voice = np.zeros_like(logs)
    for _ in range(3):  # each round gives less weight to the outliers of the last
        departures = known * (logs - _mean_of_others(logs - voice, weights, vowels, 1e-12))
        voice = _mean_of_others(departures, weights * known, speakers, _VOICE_PRIOR)
        departures = known * (departures - voice)
        departures -= known * _mean_of_others(departures, weights, own, _OWN_PRIOR)
        weights = sureness / (1 + (departures / _FAR) ** 2)
    return departures


def _mean_of_others(
    values: np.ndarray, weights: np.ndarray, groups: np.ndarray, prior: float
) -> np.ndarray:
    """The weighted mean of the rest of each row's group, and of a zero with the weight `prior`."""
    return _sum_of_others(values * weights, groups) / (_sum_of_others(weights, groups) + prior)


def _sum_of_others(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    return np.column_stack([np.bincount(groups, column) for column in values.T])[groups] - values
