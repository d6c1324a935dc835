"""Traunmüller's Bark scale, on which equal steps sound about equally large."""

from typing import TypeVar

import numpy as np

_Values = TypeVar("_Values", float, np.ndarray)


def bark(hertz: _Values) -> _Values:
    return 26.81 * hertz / (1960 + hertz) - 0.53


def from_bark(barks: _Values) -> _Values:
    return 1960 * (barks + 0.53) / (26.28 - barks)
