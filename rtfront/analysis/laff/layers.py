"""The shipped networks of this package, which NumPy runs."""

from collections.abc import Collection, Iterable, Sequence
from functools import cache
from pathlib import Path

import numpy as np

FOLDER = Path(__file__).parents[1] / "weights"
_ZERO = np.zeros((), np.float32)  # quicker than a number, which NumPy converts on every call


class Layers:
    """Linear layers by name. Those that score sounds have an output for each of `traits`."""

    def __init__(self, path: Path) -> None:
        with np.load(path) as file:
            self.arrays = dict(file)
        self.traits: list[str] = self.arrays["traits"].tolist()
        self._linear = {
            name: (np.ascontiguousarray(weight.T), self.arrays[f"{name}.bias"])
            for key, weight in self.arrays.items()
            if (name := key.removesuffix(".weight")) != key
        }

    def apply(self, name: str, inputs: np.ndarray) -> np.ndarray:
        weight, bias = self._linear[name]
        outputs = inputs.dot(weight)
        outputs += bias
        return outputs

    def rectified(self, name: str, inputs: np.ndarray) -> np.ndarray:
        return np.maximum(self.apply(name, inputs), _ZERO)


@cache
def load(path: Path) -> Layers:
    return Layers(path)


def trait_table(sounds: Collection[Iterable[str]], traits: Sequence[str]) -> np.ndarray:
    """A row for each sound, with 1 for each of `traits` that it has."""
    columns = {trait: column for column, trait in enumerate(traits)}
    table = np.zeros((len(sounds), len(traits)), np.float32)
    cells = [
        row * len(traits) + columns[trait]
        for row, own in enumerate(sounds)
        for trait in own
        if trait in columns
    ]
    table.put(cells, 1)
    return table
