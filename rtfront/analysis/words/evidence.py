"""Turns the phone network's probabilities into what a path through words earns in each frame."""

from collections.abc import Iterable
from functools import cache

import numpy as np

from rtfront.analysis.phones import network
from rtfront.analysis.phones.graphs import COLUMNS, STATES
from rtfront.analysis.phones.table import SEGMENTS, Segment
from rtfront.analysis.words.script import ScriptWord

# Two columns after the phones'. Speech of any kind earns 0, and the rest are relative to it.
SILENCE, ANY_SPEECH = COLUMNS, COLUMNS + 1
# How far speech of any kind lies from the best column, toward a column taken at random.
_ANY_SPEECH_SHARE = 0.36
_PRIOR_POWER = 0.5
_FLOOR = np.float32(1e-4)
_IS_ENGLISH = np.array([segment.is_english or segment.ipa == "ə" for segment in SEGMENTS])


class Evidence:
    """The network knows more phones than English has, so there each counts as its nearest."""

    def __init__(self, english: bool, prior: np.ndarray) -> None:
        nearest = nearest_in_english()
        # By the phone that is heard, then the one that is expected.
        self.pooling = (nearest if english else np.eye(len(nearest))).astype(np.float32)
        self.expected = _IS_ENGLISH if english else np.ones(len(nearest), bool)
        alike = np.maximum(np.maximum(self.pooling, 0.2 * nearest), likeness())
        mixing = np.kron(alike, np.eye(STATES))
        silence = np.repeat(alike[:, :1], STATES, axis=0)
        self._mixing = np.hstack([mixing, silence, silence]).astype(np.float32)
        shares = prior @ self._mixing
        self._bias = (-_PRIOR_POWER * np.log(shares + _FLOOR)).astype(np.float32)
        shares[:STATES] = shares[COLUMNS:] = 0
        self._at_random = (shares / shares.sum()).astype(np.float32)

    def scores(self, probabilities: np.ndarray, all_told: bool = False) -> np.ndarray:
        """With `all_told`, no speech can be put down to what the text leaves out."""
        scores = probabilities @ self._mixing
        scores += _FLOOR
        np.log(scores, out=scores)
        scores += self._bias
        best = scores.max(axis=1)
        any_speech = best + _ANY_SPEECH_SHARE * (scores @ self._at_random - best)
        scores[:, ANY_SPEECH] = any_speech = np.maximum(any_speech, scores[:, SILENCE])
        scores -= any_speech[:, None]
        if all_told:
            scores[:, ANY_SPEECH] = -np.inf
        return scores


def by_phone(probabilities: np.ndarray) -> np.ndarray:
    return probabilities[:, 0::STATES] + probabilities[:, 1::STATES] + probabilities[:, 2::STATES]


def evidence_for(words: Iterable[ScriptWord]) -> Evidence:
    numbers = {n for word in words for way in word.variants for phone in way for n in phone.numbers}
    return _evidence(english=bool(_IS_ENGLISH[list(numbers)].all()))


@cache
def _evidence(english: bool) -> Evidence:
    return Evidence(english, np.exp(network.shipped().prior))


def nearest_in_english() -> np.ndarray:
    """For each pair of phones, whether the same English phone is nearest to both."""
    names = np.array([segment.arpabet for segment in SEGMENTS])
    return names[:, None] == names


@cache
def likeness() -> np.ndarray:
    """A phone that is said wrongly is still more like itself than like its neighbours."""
    return np.exp([[-_distance(one, other) for one in SEGMENTS] for other in SEGMENTS])


def _distance(one: Segment, other: Segment) -> float:
    manners = {one.manner, other.manner}
    if manners in ({"vowel", "glide"}, {"pause", "stop"}):
        return 6.0
    if len(manners) == 2 and manners & {"vowel", "pause"}:
        return 9.0
    differing = sum(other.features.get(name, on) != on for name, on in one.features.items())
    return 3.0 + 0.6 * differing + 1.2 * (len(manners) - 1)
