"""Names a vowel, and says when the name is in doubt."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from rtfront.analysis.laff.features import Features
from rtfront.analysis.phones.inventories import ReferenceVowel
from rtfront.analysis.practice.readings import Measures
from rtfront.analysis.statistics.bark import bark, from_bark

# A symbol that is less likely than this is in doubt.
SURE = 0.6
# How far F1, F2 and F3 stray from their reference, in Bark.
_SPREAD = np.array([0.4, 0.55, 0.55])
# The detector knows the speaker, but has seen the same formants. With this weight, the middles of
# Hillenbrand's training words are named as well as by the detector alone.
_DETECTOR_WEIGHT = 0.3
_LEAST_PROBABILITY = 0.003
_CLEAR_SPREADS = 1.8


class Symbol(NamedTuple):
    ipa: str
    probability: float
    # The next likeliest, if it is in doubt.
    rival: str | None


def likeliest(probabilities: Mapping[str, float]) -> Symbol:
    best, *others = sorted(probabilities, key=probabilities.__getitem__, reverse=True)
    is_in_doubt = others and probabilities[best] < SURE
    return Symbol(best, probabilities[best], others[0] if is_in_doubt else None)


def kept_off(place: Sequence[float], centre: Sequence[float]) -> Sequence[float]:
    """Moves a vowel's F1, F2 and F3 straight away from a target's, if they are too near.

    Or else a vowel that is held at the very centre of the ring would be in doubt.
    """
    origin = bark(np.array(centre, float))
    offsets = bark(np.array(place, float)) - origin
    spreads = math.hypot(*offsets / _SPREAD)
    if spreads >= _CLEAR_SPREADS:
        return place
    away = offsets / spreads if spreads else _SPREAD * (1, 0, 0)
    return list(from_bark(origin + _CLEAR_SPREADS * away))


def by_chart(
    features: Features, measures: Measures, places: Mapping[ReferenceVowel, Sequence[float]]
) -> dict[str, float]:
    """The probability of each vowel that `places` has an F1, F2 and F3 for.

    Length and movement tell much about a word's vowel, and nothing about a held one. What is left
    is where it lies, and a speaker who has steered onto a reference vowel expects its symbol.
    """
    vowels, references = list(places), np.array([*places.values()], float)
    offsets = bark(np.array(measures[1:4], float)) - bark(references)
    heard = np.array([features.probabilities[vowel.ipa] for vowel in vowels])
    nasal = features.nasal or 0  # which the chart can't show
    nasality = np.array([nasal if vowel.sound.nasal else 1 - nasal for vowel in vowels])
    scores = (
        _DETECTOR_WEIGHT * np.log(heard + _LEAST_PROBABILITY)
        + np.log(nasality + _LEAST_PROBABILITY)
        - np.nansum((offsets / _SPREAD) ** 2, axis=1) / 2
    )
    odds = np.exp(scores - scores.max())
    chances = (odds / odds.sum()).round(4).tolist()
    return {vowel.ipa: chance for vowel, chance in zip(vowels, chances, strict=True)}
