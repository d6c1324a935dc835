"""Lays trained weights out as the kernels read them."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from rtfront._kernels.stream import BYTE_ONE, CUE_COUNT, GROUP_SIZE, TILE_SIZE

# Each layer is a matrix with a row for each output: its weights, then its bias.
Weights = Mapping[str, np.ndarray]
LARGEST_WEIGHT = 63


class Mlp(NamedTuple):
    """It gives a candidate peak its confidence, and says whether to wait."""

    hidden: np.ndarray
    output: np.ndarray


def mlp(weights: Weights) -> Mlp:
    """Pads a smaller MLP with zeros. It then reads the first cues only, and may never wait."""
    hidden, output = weights["mlp.hidden"], weights["mlp.output"]
    units, cues = len(hidden), hidden.shape[1] - 1
    rows, outputs = np.zeros((CUE_COUNT + 1, TILE_SIZE), "f4"), np.zeros((2, TILE_SIZE + 1), "f4")
    rows[[*range(cues), -1], :units] = hidden.T
    outputs[: len(output), [*range(units), -1]] = output
    return Mlp(rows, outputs)


def packed(weights: Weights, *names: str) -> np.ndarray:
    """As cext/landmarks/network.pxd reads them, from whole weights and rows' scales and biases."""
    parts = []
    for name in names:
        whole, affine = weights[name], weights[name + ".affine"] / [BYTE_ONE, 1]
        fours = whole.view("i4").reshape(len(whole) // GROUP_SIZE, GROUP_SIZE, -1)
        parts += [part.copy().view("i1") for part in (affine.T.astype("f4"), fours.swapaxes(1, 2))]
    # A vector load that straddles two cache lines costs two.
    size = sum(part.size for part in parts)
    room = np.empty(size + 64, np.int8)
    return np.concatenate(parts, axis=None, out=room[-room.ctypes.data % 64 :][:size])
