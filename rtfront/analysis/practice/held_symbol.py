"""Names a vowel that is held, with the chart's help.

Length and movement tell much about a word's vowel, and nothing about a held one. What is left is
where it lies, and a speaker who has steered onto a reference vowel expects that one's symbol.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from rtfront.analysis.bark import bark
from rtfront.analysis.laff.features import Features
from rtfront.analysis.laff.inventories import Vowel
from rtfront.analysis.practice.readings import Measures

# How far F1, F2 and F3 stray from their reference, in Bark.
_SPREAD = np.array([0.4, 0.55, 0.55])
# The detector knows the speaker, but has seen the same formants. With this weight, the middles of
# Hillenbrand's training words are named as well as by the detector alone.
_DETECTOR_WEIGHT = 0.3
_LEAST_PROBABILITY = 0.003


def renamed(
    features: Features, measures: Measures, places: Mapping[Vowel, Sequence[float]]
) -> Features:
    """Chooses among the vowels that `places` has an F1, F2 and F3 for."""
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
    best = vowels[int(scores.argmax())]
    return replace(
        features,
        ipa=best.ipa,
        arpabet=best.arpabet,
        vowel_probability=probabilities[best.ipa],
        probabilities=probabilities,
    )
