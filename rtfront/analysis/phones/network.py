"""The weights of the phones' branch, and what training counted."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rtfront.analysis.landmarks.layers import Weights, packed

SHIPPED = Path(__file__).parents[1] / "weights" / "phones.npz"


class PhoneNetwork(NamedTuple):
    layers: np.ndarray
    # Logarithms: of each column's share of the training frames, and of each phone after each.
    prior: np.ndarray
    follows: np.ndarray


def phone_network(weights: Weights) -> PhoneNetwork:
    layers = packed(weights, "first", "lstm.0", "lstm.1", "then", "lstm.2", "last", "heads")
    return PhoneNetwork(layers, weights["prior"], weights["follows"])


@cache
def shipped() -> PhoneNetwork:
    with np.load(SHIPPED) as weights:
        return phone_network(weights)
