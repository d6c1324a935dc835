"""The two detectors: the learned one, and Howitt's on the band energy alone."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rtfront._kernels.stream import CUE_COUNT, TILE_SIZE
from rtfront.analysis.landmarks import filters
from rtfront.errors import InputError

WEIGHTS = Path(__file__).parents[1] / "weights"
# Each layer is a matrix with a row for each output: its weights, then its bias.
Weights = Mapping[str, np.ndarray]


class TrackerSettings(NamedTuple):
    """In dB and frames; cext/landmarks/tracker.pxd says what each does."""

    rise: float
    fall: float
    creep: float
    plateau: int


class CueNetwork(NamedTuple):
    layers: np.ndarray
    heads: np.ndarray
    units: int
    depth: int


class Judge(NamedTuple):
    """The MLP that gives a candidate peak its confidence."""

    hidden: np.ndarray
    output: np.ndarray


@dataclass(frozen=True)
class Design:
    """All that the stream kernel needs to know. Streams share it, and none writes to it."""

    network: CueNetwork | None
    judge: Judge
    tracker: TrackerSettings
    # Samples from the sound that a frame describes to that frame's end.
    delay: int
    # The band energy's share of the contour, and the frames that it waits for the network.
    band_weight: float
    band_lag: int
    poles: np.ndarray = field(default_factory=filters.band_poles)
    high_pass: np.ndarray = field(default_factory=filters.high_pass)
    window: np.ndarray = field(default_factory=filters.energy_window)


# The cue network speaks of the sound 40 ms ago, which is its look-ahead.
LEARNED_DELAY = 640


def learned(weights: Weights) -> Design:
    recurrent = [weights[name] for name in sorted(weights) if name.startswith("lstm")]
    layers = _pack(weights["first"], *recurrent, weights["last"])
    heads = np.ascontiguousarray(weights["heads"], np.float32)
    network = CueNetwork(layers, heads, len(recurrent[0]) // 4, len(recurrent))
    tracker = TrackerSettings(rise=1.5, fall=0.5, creep=0.5, plateau=2)
    return Design(network, _judge(weights), tracker, LEARNED_DELAY, band_weight=0.15, band_lag=3)


def paper(weights: Weights) -> Design:
    tracker = TrackerSettings(rise=3.0, fall=2.5, creep=0.2, plateau=7)
    # The delay is half the energy window, a frame of smoothing, and 1 ms in the band-pass filter.
    return Design(None, _judge(weights), tracker, delay=336, band_weight=1.0, band_lag=1)


DETECTORS = {"learned": learned, "paper": paper}


def weights_path(name: str) -> Path:
    return WEIGHTS / f"landmarks-{name}.npz"


@cache
def shipped(name: str) -> Design:
    if name not in DETECTORS:
        raise InputError(f"there is no detector {name!r}; choose {' or '.join(DETECTORS)}")
    with np.load(weights_path(name)) as weights:
        return DETECTORS[name](weights)


def _judge(weights: Weights) -> Judge:
    """Pads a smaller MLP with zeros. It then reads the first cues only."""
    hidden, output = weights["judge"], weights["verdict"][0]
    units, cues = len(hidden), hidden.shape[1] - 1
    hidden = np.pad(
        np.insert(hidden, [cues] * (CUE_COUNT - cues), 0, 1), [(0, TILE_SIZE - units), (0, 0)]
    )
    output = np.insert(output, [units] * (TILE_SIZE - units), 0)
    return Judge(_pack(hidden), output.astype(np.float32))


def _pack(*layers: np.ndarray) -> np.ndarray:
    """Lays layers out as cext/landmarks/network.pxd describes."""
    tiles = []
    for layer in layers:
        bits = layer.astype(np.float32).view(np.uint32).T
        halves = (bits[:-1] + 0x8000) >> 16
        rows = np.vstack([bits[-1], halves[0::2] << 16 | halves[1::2]])
        tiles += [tile.ravel() for tile in np.hsplit(rows, len(layer) // TILE_SIZE)]
    words = np.concatenate(tiles)
    # A vector load that straddles two cache lines costs two.
    room = np.empty(len(words) + 16, np.uint32)
    aligned = room[-room.ctypes.data % 64 // 4 :][: len(words)]
    aligned[:] = words
    return aligned
