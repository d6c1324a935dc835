"""The small networks that turn cues into probabilities. `python -m models words` fits them."""

from functools import cache
from pathlib import Path

import numpy as np

WEIGHTS = Path(__file__).parents[1] / "weights" / "words.npz"


def judge(name: str, cues: np.ndarray) -> np.ndarray:
    """A probability for each row."""
    return 1 / (1 + np.exp(-log_odds(name, cues)))


def log_odds(name: str, cues: np.ndarray) -> np.ndarray:
    hidden, bias, output, direct = (
        weights()[f"{name}.{layer}"] for layer in ("hidden", "bias", "output", "direct")
    )
    return (np.tanh(cues @ hidden + bias[1:]) @ output + cues @ direct + bias[0]).clip(-30, 30)


@cache
def weights() -> dict[str, np.ndarray]:
    with np.load(WEIGHTS) as file:
        return dict(file)
