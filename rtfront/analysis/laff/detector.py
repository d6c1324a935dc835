"""Tells each vowel's features, and learns the speaker meanwhile. models/laff/ trains it."""

import math

import numpy as np

from rtfront.analysis.events import Landmark, VowelEnd
from rtfront.analysis.laff import layers
from rtfront.analysis.laff.cues import cues, encode
from rtfront.analysis.laff.features import NAMES, WHOLE_NAMES, Features, value
from rtfront.analysis.laff.inventories import Inventory, Vowels, inventory
from rtfront.analysis.laff.vowel_chart import DIRECTIONS
from rtfront.errors import InputError

WEIGHTS = layers.FOLDER / "laff.npz"
# The most that the memory of a voice keeps from one vowel to the next, which bounds its weight.
RETENTION = 0.95


class FeatureDetector:
    """The LAFF feature detectors of one stream. Give it vowels in order, from one thread.

    Args:
        vowels: what to name each vowel among: a language's code such as "fr", or a list of IPA
            vowels. By default, twelve vowels of American English.
    """

    def __init__(self, vowels: Vowels = None) -> None:
        self._inventory = inventory(vowels)
        self._layers = layers.load(WEIGHTS)
        self._symbols = [vowel.ipa for vowel in self._inventory.vowels]
        traits = [vowel.sound.traits() for vowel in self._inventory.vowels]
        self._traits = layers.trait_table(traits, self._layers.traits)
        self._previous: Landmark | None = None
        # A weighted mean of what each vowel said about the voice, and the sum of the weights.
        self._voice = np.zeros_like(self._layers.arrays["voice.bias"])
        self._evidence = 0.0

    @property
    def inventory(self) -> Inventory:
        return self._inventory

    def detect(self, landmark: Landmark | VowelEnd, *, learn: bool = True) -> Features:
        """The features of a vowel at its landmark or, more surely, as a whole.

        Any measurement may be None. The answer is then less sure. With `learn=False` the detector
        is left as it was, which suits a vowel that is asked about again while it sounds.
        """
        try:
            values = cues(landmark, self._previous)
        except (AttributeError, TypeError, ValueError) as error:
            raise InputError(
                f"features can't be read from this {type(landmark).__name__} ({error}); "
                "give a Landmark or a VowelEnd whose fields are numbers or None"
            ) from None
        apply, arrays = self._layers.apply, self._layers.arrays
        heard = np.maximum(apply("hear", encode(values, arrays["mean"], arrays["spread"])), 0)
        voice, evidence = self._with_voice(apply("voice", heard))
        if learn and not isinstance(landmark, VowelEnd):
            self._voice, self._evidence, self._previous = voice, evidence, landmark
        elif learn and self._previous is None:  # or else its landmark has told of the voice
            self._voice, self._evidence = voice, evidence
        context = np.concatenate((heard, voice, (math.log(evidence),)), dtype=np.float32)
        return self._features(landmark, np.maximum(apply("combine", context), 0))

    def _with_voice(self, voice: np.ndarray) -> tuple[np.ndarray, float]:
        """The less this voice is like the one remembered, the more of that one is forgotten."""
        surprise = voice - self._voice
        same_speaker = _sigmoid(self._layers.apply("same", np.abs(surprise)).item())
        evidence = 1 + RETENTION * same_speaker * self._evidence
        return self._voice + surprise / evidence, evidence

    def _features(self, vowel: Landmark | VowelEnd, hidden: np.ndarray) -> Features:
        apply, whole = self._layers.apply, isinstance(vowel, VowelEnd)
        names = NAMES + WHOLE_NAMES if whole else NAMES
        logits = apply("features", hidden).tolist()
        chances = {name: round(_sigmoid(x), 4) for name, x in zip(names, logits, strict=False)}
        scores = self._traits.dot(apply("naming", hidden)).astype(float)
        best = int(scores.argmax())
        odds = np.exp(scores - scores[best])
        probabilities = (odds / odds.sum()).round(4).tolist()
        return Features(
            landmark_time=vowel.landmark_time if isinstance(vowel, VowelEnd) else vowel.time,
            values={name: value(chance) for name, chance in chances.items()},
            ipa=self._symbols[best],
            arpabet=self._inventory.vowels[best].arpabet,
            vowel_probability=probabilities[best],
            probabilities=dict(zip(self._symbols, probabilities, strict=True)),
            direction=DIRECTIONS[apply("direction", hidden).argmax()] if whole else None,
            **chances,  # type: ignore[arg-type]
        )


def _sigmoid(logit: float) -> float:
    return 0.5 + 0.5 * math.tanh(logit / 2)
