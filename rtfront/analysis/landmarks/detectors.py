"""The two detectors: the learned one, and Howitt's on the band energy alone."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple, get_args

import numpy as np

from rtfront.analysis.events import ConsonantKind
from rtfront.analysis.landmarks import filters
from rtfront.analysis.landmarks.layers import Mlp, Weights, mlp, packed
from rtfront.errors import InputError

WEIGHTS = Path(__file__).parents[1] / "weights"


class TrackerSettings(NamedTuple):
    """In dB and frames; cext/landmarks/tracker.pxd says what each does."""

    rise: float
    fall: float
    creep: float
    plateau: int


@dataclass(frozen=True)
class Detector:
    """All that the stream kernel needs to know. Streams share it, and none writes to it."""

    network: np.ndarray | None
    mlp: Mlp
    tracker: TrackerSettings
    # Samples from the sound that a frame describes to that frame's end.
    delay: int
    # The band energy's share of the contour, and the frames that it waits for the network.
    band_weight: float
    band_lag: int
    # A frame this likely to be a landmark is a candidate at once, without waiting for its dip.
    sure: float = 0.96
    # For training: report every weighing of every candidate.
    survey: bool = False
    poles: np.ndarray = field(default_factory=filters.band_poles)
    high_pass: np.ndarray = field(default_factory=filters.high_pass)
    window: np.ndarray = field(default_factory=filters.energy_window)


# The cue network speaks of the sound 40 ms ago, which is its look-ahead.
LEARNED_DELAY = 640
# The consonants' branch looks as far ahead as it can and still fire within 80 ms.
CONSONANT_DELAY = 1008
# In the order of the network's outputs.
CONSONANT_KINDS: tuple[ConsonantKind, ...] = get_args(ConsonantKind)
# The vowel features whose logits it gives in each frame's `quality`.
QUALITIES = ("high", "low", "back", "round", "tense", "rhotic", "nasal", "reduced")


def learned(weights: Weights) -> Detector:
    network = packed(weights, "first", "trunk", "vowel.lstm", "vowel.last", "vowel.heads")
    tracker = TrackerSettings(rise=1.5, fall=0.5, creep=0.5, plateau=2)
    return Detector(network, mlp(weights), tracker, LEARNED_DELAY, band_weight=0.15, band_lag=3)


def paper(weights: Weights) -> Detector:
    tracker = TrackerSettings(rise=3.0, fall=2.5, creep=0.2, plateau=7)
    # The delay is half the energy window, a frame of smoothing, and 1 ms in the band-pass filter.
    return Detector(None, mlp(weights), tracker, delay=336, band_weight=1.0, band_lag=1)


DETECTORS = {"learned": learned, "paper": paper}


def weights_path(name: str) -> Path:
    return WEIGHTS / f"landmarks-{name}.npz"


@cache
def shipped(name: str) -> Detector:
    if name not in DETECTORS:
        raise InputError(f"there is no detector {name!r}; choose {' or '.join(DETECTORS)}")
    with np.load(weights_path(name)) as weights:
        return DETECTORS[name](weights)


def consonant_layers(weights: Weights) -> np.ndarray:
    return packed(weights, *(f"consonant.{name}" for name in ("first", "lstm", "last", "heads")))


@cache
def shipped_consonants() -> tuple[np.ndarray, np.ndarray]:
    """The branch's layers, and for each kind the line from a peak's height to its confidence."""
    with np.load(weights_path("learned")) as weights:
        return consonant_layers(weights), weights["consonant.calibration"]
