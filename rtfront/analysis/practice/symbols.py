"""Names a vowel with what the detector doesn't know: the chart, and what the speaker aims for."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from rtfront.analysis.laff.features import SURE, Features
from rtfront.analysis.phones.inventories import ReferenceVowel
from rtfront.analysis.practice.readings import Measures
from rtfront.analysis.statistics.bark import bark

# How far F1, F2 and F3 stray from their reference, in Bark.
_SPREAD = np.array([0.4, 0.55, 0.55])
# The detector knows the speaker, but has seen the same formants. With this weight, the middles of
# Hillenbrand's training words are named as well as by the detector alone.
_DETECTOR_WEIGHT = 0.3
_LEAST_PROBABILITY = 0.003


def named_by_chart(
    features: Features, measures: Measures, places: Mapping[ReferenceVowel, Sequence[float]]
) -> Features:
    """Chooses among the vowels that `places` has an F1, F2 and F3 for.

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
    chances = zip(vowels, (odds / odds.sum()).round(4).tolist(), strict=True)
    probabilities = dict.fromkeys(features.probabilities, 0.0) | {v.ipa: p for v, p in chances}
    return _named(replace(features, probabilities=probabilities), vowels[int(scores.argmax())])


def with_benefit_of_doubt(features: Features, wanted: ReferenceVowel) -> Features:
    """Names it as `wanted`, unless another vowel beats that by the odds that make a feature sure.

    The probabilities stay as they are, so such a symbol shows as doubtful.
    """
    own, best = features.probabilities[wanted.ipa], features.vowel_probability
    return _named(features, wanted) if best < SURE * (best + own) else features


def _named(features: Features, vowel: ReferenceVowel) -> Features:
    probability = features.probabilities[vowel.ipa]
    return replace(features, ipa=vowel.ipa, arpabet=vowel.arpabet, vowel_probability=probability)
