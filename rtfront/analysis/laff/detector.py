"""Tells each vowel's features, and learns the speaker meanwhile. models/laff/ trains it."""

import math
from functools import cache
from pathlib import Path

import numpy as np

from rtfront.analysis.events import Landmark
from rtfront.analysis.laff.cues import cues, encode
from rtfront.analysis.laff.features import NAMES, VOWELS, Features, value
from rtfront.errors import InputError

WEIGHTS = Path(__file__).parents[1] / "weights" / "laff.npz"
# The most that the memory of a voice keeps from one vowel to the next, which bounds its weight.
RETENTION = 0.95
_ARPABET = tuple(VOWELS)


class FeatureDetector:
    """The LAFF feature detectors of one stream. Give it landmarks in order, from one thread."""

    def __init__(self) -> None:
        self._weights = _shipped()
        self._previous: Landmark | None = None
        # A weighted mean of what each vowel said about the voice, and the sum of the weights.
        self._voice = np.zeros_like(self._weights["voice.bias"])
        self._evidence = 0.0

    def detect(self, landmark: Landmark) -> Features:
        """Any of the landmark's measurements may be None. The answer is then less sure."""
        try:
            values = cues(landmark, self._previous)
        except (AttributeError, TypeError, ValueError) as error:
            raise InputError(
                f"features can't be read from this {type(landmark).__name__} ({error}); "
                "give a Landmark whose fields are numbers or None"
            ) from None
        self._previous = landmark
        inputs = encode(values, self._weights["mean"], self._weights["spread"])
        heard = np.maximum(self._layer("hear", inputs), 0)
        self._remember(self._layer("voice", heard))
        context = (heard, self._voice, (math.log(self._evidence),))
        hidden = np.maximum(self._layer("judge", np.concatenate(context, dtype=np.float32)), 0)
        logits = self._layer("verdict", hidden).tolist()
        return _features(landmark.time, logits[: len(NAMES)], logits[len(NAMES) :])

    def _remember(self, voice: np.ndarray) -> None:
        """The less this voice is like the one remembered, the more of that one is forgotten."""
        surprise = voice - self._voice
        same_speaker = _sigmoid(self._layer("same", np.abs(surprise)).item())
        self._evidence = 1 + RETENTION * same_speaker * self._evidence
        self._voice += surprise / self._evidence

    def _layer(self, name: str, inputs: np.ndarray) -> np.ndarray:
        return self._weights[name + ".weight"].dot(inputs) + self._weights[name + ".bias"]


def _features(time: float, feature_logits: list[float], vowel_logits: list[float]) -> Features:
    chances = [round(_sigmoid(logit), 4) for logit in feature_logits]
    high, low, back, rounded, tense, rhotic = chances
    best = max(vowel_logits)
    arpabet = _ARPABET[vowel_logits.index(best)]
    return Features(
        landmark_time=time,
        high=high,
        low=low,
        back=back,
        round=rounded,
        tense=tense,
        rhotic=rhotic,
        values=dict(zip(NAMES, map(value, chances), strict=True)),
        ipa=VOWELS[arpabet][0],
        arpabet=arpabet,
        vowel_probability=round(1 / sum([math.exp(logit - best) for logit in vowel_logits]), 4),
    )


def _sigmoid(logit: float) -> float:
    return 0.5 + 0.5 * math.tanh(logit / 2)


@cache
def _shipped() -> dict[str, np.ndarray]:
    with np.load(WEIGHTS) as weights:
        return dict(weights)
