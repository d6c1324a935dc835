"""Tells each vowel's features, and learns the speaker meanwhile. models/laff/ trains it."""

import math
from functools import lru_cache

import numpy as np

from rtfront.analysis.events import Landmark, VowelEnd
from rtfront.analysis.laff import layers
from rtfront.analysis.laff.cues import cues, encode
from rtfront.analysis.laff.features import NAMES, WHOLE_NAMES, Features, value
from rtfront.analysis.laff.vowel_space import VowelSpace
from rtfront.analysis.phones.inventories import Inventory, Vowels, inventory
from rtfront.analysis.phones.vowel_chart import DIRECTIONS, VowelSound
from rtfront.errors import InputError

WEIGHTS = layers.FOLDER / "laff.npz"
# The most that the memory of a voice keeps from one vowel to the next, which bounds its weight.
RETENTION = 0.95
# The memory begins with guesses at the speaker's median F0 to F4, which tell voices apart.
# Each is the logarithm of its ratio to the typical one, in units of its spread.
TYPICAL_VOICE, VOICE_SPREAD = (160, 500, 1550, 2700, 3800), (0.35, 0.3, 0.3, 0.15, 0.12)
VOICE_SIZE = len(TYPICAL_VOICE)
# The median F3 of the men of the reference formants.
_MANS_F3 = 2500
# The vowel space takes more vowels to learn than the voice, so it is slower to forget.
_SPACE_RETENTION = 0.98
_OF_THE_WHOLE = NAMES + WHOLE_NAMES
_MOVES = slice(len(_OF_THE_WHOLE), len(_OF_THE_WHOLE) + len(DIRECTIONS))
_VOWELS = slice(_MOVES.stop, None)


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
        sounds = tuple([vowel.sound for vowel in self._inventory.vowels])
        self._heads, self._biases = _heads(self._layers, sounds)
        self._space = VowelSpace(tuple([vowel.men[:2] for vowel in self._inventory.vowels]))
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
        network, arrays = self._layers, self._layers.arrays
        heard = network.rectified("hear", encode(values, arrays["mean"], arrays["spread"]))
        voice, evidence, same_speaker = self._with_voice(network.apply("voice", heard))
        if isinstance(landmark, VowelEnd):
            learn = learn and self._previous is None  # or else its landmark has told of the voice
        elif learn:
            self._previous = landmark
        if learn:
            self._voice, self._evidence = voice, evidence
        context = np.concatenate((heard, voice, (math.log(evidence),)), dtype=np.float32)
        outputs = self._heads.dot(network.rectified("combine", context)) + self._biases
        f1, f2 = values[1:3].tolist()
        if 100 < f1 < f2 < 8000:
            size = TYPICAL_VOICE[3] * math.exp(VOICE_SPREAD[3] * voice[3]) / _MANS_F3
            keep = _SPACE_RETENTION * same_speaker**0.25 if learn else None
            formants = f1 / size, f2 / size
            outputs[_VOWELS] = self._space.hear(outputs[_VOWELS], formants, _length(landmark), keep)
        return self._features(landmark, outputs.tolist())

    def _with_voice(self, voice: np.ndarray) -> tuple[np.ndarray, float, float]:
        """The less this voice is like the one remembered, the more of that one is forgotten."""
        surprise = voice - self._voice
        same_speaker = _sigmoid(self._layers.apply("same", np.abs(surprise[:VOICE_SIZE])).item())
        evidence = 1 + RETENTION * same_speaker * self._evidence
        return self._voice + surprise / evidence, evidence, same_speaker

    def _features(self, vowel: Landmark | VowelEnd, outputs: list[float]) -> Features:
        whole = isinstance(vowel, VowelEnd)
        names, moves, scores = _OF_THE_WHOLE if whole else NAMES, outputs[_MOVES], outputs[_VOWELS]
        chances = {name: _rounded(_sigmoid(x)) for name, x in zip(names, outputs, strict=False)}
        top = max(scores)
        odds = [math.exp(score - top) for score in scores]
        total, best = sum(odds), scores.index(top)
        probabilities = [_rounded(each / total) for each in odds]
        return Features(
            landmark_time=vowel.landmark_time if isinstance(vowel, VowelEnd) else vowel.time,
            values={name: value(chance) for name, chance in chances.items()},
            ipa=self._symbols[best],
            arpabet=self._inventory.vowels[best].arpabet,
            vowel_probability=probabilities[best],
            probabilities=dict(zip(self._symbols, probabilities, strict=True)),
            direction=DIRECTIONS[moves.index(max(moves))] if whole else None,
            **chances,  # type: ignore[arg-type]
        )


@lru_cache(maxsize=64)
def _heads(network: layers.Layers, sounds: tuple[VowelSound, ...]) -> tuple[np.ndarray, ...]:
    """The weights and biases of one last layer: features, directions, and each vowel's score."""
    traits = layers.trait_table([sound.traits() for sound in sounds], network.traits)
    arrays = network.arrays
    return tuple(
        np.concatenate(
            [arrays[f"features.{x}"], arrays[f"direction.{x}"], traits @ arrays[f"naming.{x}"]]
        )
        for x in ("weight", "bias")
    )


def _length(vowel: Landmark | VowelEnd) -> float:
    """In seconds. A landmark comes a little before its vowel's middle."""
    seconds: float | None
    if isinstance(vowel, VowelEnd):
        seconds = vowel.duration
    else:
        seconds = None if vowel.onset is None else 2.5 * (vowel.time - vowel.onset)
    return seconds if seconds and seconds > 0.02 else 0.1


def _rounded(probability: float) -> float:
    """To four places, in half the time that `round` takes."""
    return (probability * 1e4 + 0.5) // 1 / 1e4


def _sigmoid(logit: float) -> float:
    return 0.5 + 0.5 * math.tanh(logit / 2)
