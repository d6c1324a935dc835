"""Finds the offset at which labels fit a sound: vowels on its vowels, and phones on its speech."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rtfront.analysis.sound.hearing import STEP, Hearing, totals

# Nearer than this, labels are where they belong, as far as labellers agree.
NEAR = 0.03
# A score counts the seconds that agree with their labels, less those that don't. This much of it
# can be chance.
_CHANCE = 0.03
# Other offsets are tried up to half a second from each that is proposed.
_AROUND = np.arange(-50, 51) * STEP


class Fit(NamedTuple):
    offset: float
    # Whether it is one of those proposed, and no other fits clearly better.
    holds: bool
    # The furthest from it that the labels fit about as well, in seconds.
    leeway: float


def best_fit(
    hearing: Hearing, vowels: np.ndarray, phones: np.ndarray, proposed: Sequence[float]
) -> Fit:
    """`vowels` and `phones` have a start and an end in each row. A tie goes to the first offset."""
    # A sample of a long recording's labels tells as much as all of them.
    vowels, phones = (spans[:: 1 + len(spans) // 2000] for spans in (vowels, phones))
    perfect = np.diff(vowels).sum() + np.diff(phones).sum()
    offsets = np.add.outer(_AROUND, proposed).ravel()
    scores = _agreement(hearing.vowel, vowels, offsets) + _agreement(
        hearing.speech, phones, offsets
    )
    own = scores.reshape(len(_AROUND), -1)[len(_AROUND) // 2]
    chosen = int(own.argmax()) if own.max() > own[0] + _CHANCE else 0
    distances = np.abs(offsets - proposed[chosen])
    near = scores[distances < NEAR + 1e-9].max()
    # Labels are moved only to where most of them agree.
    least = 0.4 * perfect if proposed[chosen] else 0
    if own[chosen] <= least or scores.max() > near + _CHANCE:
        return Fit(float(offsets[scores.argmax()]), holds=False, leeway=np.inf)
    return Fit(proposed[chosen], True, distances[scores >= near - _CHANCE].max())


def _agreement(probability: np.ndarray, spans: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    heard = np.diff(totals(probability.max(axis=1), spans + offsets[:, None, None]))
    return np.asarray((2 * heard - np.diff(spans)).sum(axis=(1, 2)))
