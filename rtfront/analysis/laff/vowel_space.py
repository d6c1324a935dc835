"""Learns how an inventory's vowels spread over one speaker's own space.

One speaker's [i] is as open as another's [ɛ], but it is still their closest vowel. So F1 and F2
each have many guesses at how this speaker's range lies against the reference formants. A guess
gains when it puts one of the inventory's vowels where each vowel was heard. That needs no labels:
two kinds of sound that differ are better explained by two vowels than by one.
"""

import math
from functools import lru_cache
from itertools import product

import numpy as np

# For F1 and F2. All else is in natural logarithms of their frequencies.
_KNOTS = np.log([(300, 480, 750), (850, 1500, 2200)])
# A guess moves each knot by some steps, and the formants between knots in proportion.
_STEPS = np.array([(0.165, 0.12, 0.12), (0.125, 0.07, 0.07)])
_GUESSES = np.array(list(product(np.arange(-2.5, 3), repeat=3)))
_USUAL_STEPS = 1.4
_PRIOR = np.exp(-0.5 * (_GUESSES**2).sum(axis=1) / _USUAL_STEPS**2)
_PRIOR = (_PRIOR / _PRIOR.sum()).astype(np.float32)
# How far a speaker's long vowels stray from their own place. One of _SHORT seconds counts half.
_SCATTER, _SHORT = np.array([0.08, 0.11], np.float32)[:, None, None], 0.18
# The likelihood that is left for a vowel far from its place, which may be a wrong measurement.
_STRAY = np.float32(0.01)
# Of what the guesses add to the network's scores, for a long vowel.
_WEIGHT = 3.2
# A drill on one vowel shows nothing of the space. It is shown when F1 has had this deviation.
_RANGE = 0.15


class VowelSpace:
    """`references` are each vowel's F1 and F2, for a voice of the size that the heard ones have."""

    def __init__(self, references: tuple[tuple[int, int], ...]) -> None:
        self._places = _places(references)
        self._evidence = np.zeros((2, len(_GUESSES), 1), np.float32)
        # By formant and guess: how likely it is by now, and beforehand.
        self._chances = np.tile(_PRIOR[:, None], (2, 1, 2))
        # Of the F1s that were heard: their count, their mean and their variance.
        self._count = self._mean = self._variance = 0.0

    def hear(
        self, scores: np.ndarray, formants: tuple[float, float], seconds: float, keep: float | None
    ) -> np.ndarray:
        """The network's `scores` of each vowel, in the light of the earlier vowels.

        It then keeps the share `keep` of what it knew, and adds this vowel, unless that is None.
        """
        off = self._places - np.log(formants, dtype=np.float32)[:, None, None]
        off *= off
        care = 1 / (1 + (_SHORT / seconds) ** 2)
        off *= -0.5 * care / _SCATTER**2
        likelihood = np.exp(np.maximum(off, -20)) + _STRAY  # by formant, vowel and guess
        expected = likelihood @ self._chances
        weight = _WEIGHT * care * min(self._variance / _RANGE**2, 1)
        if keep is not None:
            self._count = 1 + keep * self._count
            share, surprise = 1 / self._count, math.log(formants[0]) - self._mean
            self._mean += share * surprise
            self._variance = (1 - share) * (self._variance + share * surprise**2)
            # Each formant learns with the other's help in telling which vowel this was.
            self._evidence *= keep
            self._evidence += np.log(likelihood.transpose(0, 2, 1) @ expected[::-1, :, :1])
            self._evidence -= self._evidence.max(axis=1, keepdims=True)
            chances = np.exp(np.maximum(self._evidence[..., 0], -40)) * _PRIOR
            self._chances[..., 0] = chances / chances.sum(axis=1, keepdims=True)
        gain = expected[0] * expected[1]
        return scores + weight * np.log(gain[:, 0] / gain[:, 1])


@lru_cache(maxsize=64)
def _places(references: tuple[tuple[int, int], ...]) -> np.ndarray:
    """By formant, vowel and guess."""
    places = []
    for hertz, knots, steps in zip(np.log(references).T, _KNOTS, _STEPS, strict=True):
        shares = np.column_stack([np.interp(hertz, knots, one) for one in np.eye(len(knots))])
        places.append(hertz[:, None] + (shares * steps) @ _GUESSES.T)
    return np.array(places, np.float32)
