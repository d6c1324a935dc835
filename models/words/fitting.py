"""Fits a judge: a logistic regression with a few hidden units beside it."""

from dataclasses import dataclass, field

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch.nn import functional

_STEPS, _BATCH = 2500, 2048


@dataclass
class Examples:
    cues: list[np.ndarray] = field(default_factory=list)
    targets: list[np.ndarray] = field(default_factory=list)
    weights: list[np.ndarray] = field(default_factory=list)

    def add(self, cues: np.ndarray, targets: ArrayLike, weights: ArrayLike = 1) -> None:
        self.cues.append(cues)
        self.targets.append(np.broadcast_to(targets, len(cues)))
        self.weights.append(np.broadcast_to(weights, len(cues)))

    def arrays(self) -> tuple[np.ndarray, ...]:
        each = self.cues, self.targets, self.weights
        return tuple(np.concatenate(parts).astype(np.float32) for parts in each)


def fit(name: str, examples: Examples, units: int, decay: float) -> dict[str, np.ndarray]:
    """As `rtfront.analysis.words.judges` reads it."""
    cues, targets, weights = map(torch.from_numpy, examples.arrays())
    centre, weights = cues.mean(0), weights / weights.mean()
    torch.manual_seed(0)
    hidden, output = 0.2 * torch.randn(cues.shape[1], units), 0.2 * torch.randn(units)
    bias, direct = torch.zeros(units + 1), torch.zeros(cues.shape[1])
    layers = [layer.requires_grad_() for layer in (hidden, bias, output, direct)]
    optimizer = torch.optim.Adam(layers)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.03, _STEPS)
    for _ in range(_STEPS):
        rows = torch.randint(len(cues), (_BATCH,))
        inputs = cues[rows] - centre
        odds = torch.tanh(inputs @ hidden + bias[1:]) @ output + inputs @ direct + bias[0]
        loss = functional.binary_cross_entropy_with_logits(odds, targets[rows], weights[rows])
        size = sum(layer.square().sum() for layer in (hidden, output, direct))
        optimizer.zero_grad()
        (loss + decay * size / len(cues)).backward()
        optimizer.step()
        schedule.step()
    bias = bias - centre @ torch.column_stack([direct, hidden])
    found = {"hidden": hidden, "bias": bias, "output": output, "direct": direct}
    return {f"{name}.{key}": layer.detach().numpy() for key, layer in found.items()}
