"""The shipped networks of this package, which NumPy runs."""

from collections.abc import Collection, Iterable, Sequence
from functools import cache
from pathlib import Path

import numpy as np

FOLDER = Path(__file__).parents[1] / "weights"


class Layers:
    """Linear layers by name. Those that score sounds have an output for each of `traits`."""

    def __init__(self, path: Path) -> None:
        with np.load(path) as file:
            self.arrays = dict(file)
        self.traits: list[str] = self.arrays["traits"].tolist()

    def apply(self, name: str, inputs: np.ndarray) -> np.ndarray:
        return inputs.dot(self.arrays[name + ".weight"].T) + self.arrays[name + ".bias"]


@cache
def load(path: Path) -> Layers:
    return Layers(path)


def trait_table(sounds: Collection[Iterable[str]], traits: Sequence[str]) -> np.ndarray:
    """A row for each sound, with 1 for each of `traits` that it has."""
    columns = {trait: column for column, trait in enumerate(traits)}
    table = np.zeros((len(sounds), len(traits)), np.float32)
    for row, own in zip(table, sounds, strict=True):
        row[[columns[trait] for trait in own if trait in columns]] = 1
    return table
