"""The core: a coarse estimate from the features, then a weighing of the poles that lie near it.

A network knows which resonance is which, and poles know exactly where it is. Frequencies are
"places" here: the cells of the kernel's table of poles, which are evenly spaced in log frequency.
"""

from contextlib import nullcontext
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from models.training import quickly
from rtfront._kernels.readings import DETAILS
from rtfront._kernels.segment import CELLS, CELLS_A_NEPER, LOWEST_CELL, tabulate
from rtfront.analysis.formants.lanes import LANES

# What is looked up for each formant: each lane's nearest pole, then its bandwidth.
LOOKED_UP = 2 * len(LANES)
ZOOM, LIMIT = 0.5, 2.5  # the second stage sees distances to poles scaled, then clipped
COARSE_SCALE = 5.0
USUAL_PLACES = torch.tensor([30.0, 57, 71, 80])
USUAL_DETAILS = torch.tensor([-3.5] * 4 + [4.5, 4.8, 5.2, 5.5] + [0] * 3 + [3, -4, -3])
DETAIL_SCALES = torch.tensor([1.0] * 8 + [0.1] * 3 + [3] * 3)


def to_place(hertz: Tensor) -> Tensor:
    return CELLS_A_NEPER * torch.log(hertz / LOWEST_CELL)


def to_hertz(place: Tensor) -> Tensor:
    return LOWEST_CELL * torch.exp(place / CELLS_A_NEPER)


def whitening(features: np.ndarray, count: int, floor: float = 0.03) -> tuple[Tensor, Tensor]:
    """A mean and a projection onto `count` components. The floor keeps noise from growing."""
    values, vectors = np.linalg.eigh(np.corrcoef(features.T))
    projection = (vectors / np.sqrt(values + floor))[:, -count:] / features.std(
        axis=0, dtype=float
    )[:, None]
    return torch.tensor(features.mean(axis=0, dtype=float)).float(), torch.tensor(
        projection, dtype=torch.float32
    )


def stack(*widths: int) -> nn.Sequential:
    return nn.Sequential(*(m for a, b in pairwise(widths) for m in (nn.Linear(a, b), nn.ReLU())))


class Core(nn.Module):
    def __init__(
        self, mean: Tensor, projection: Tensor, first: tuple[int, ...], second: tuple[int, ...]
    ) -> None:
        """Takes what `whitening` gives, and the hidden widths of the two stages."""
        super().__init__()
        self.mean, self.projection = mean, projection
        self.first, self.coarse = stack(projection.shape[1], *first), nn.Linear(first[-1], 4)
        self.second = stack(first[-1] + 4 * LOOKED_UP, *second)
        self.trust = nn.Linear(second[-1], 4 * len(LANES))
        self.head = nn.Linear(second[-1], 4 + DETAILS)

    def whiten(self, features: np.ndarray) -> Tensor:
        return (torch.from_numpy(features) - self.mean) @ self.projection

    @torch.no_grad()
    def infer(self, examples: dict[str, np.ndarray]) -> tuple[Tensor, Tensor]:
        """The final places and the details."""
        return self(self.whiten(examples["features"]), examples["poles"])[1:3]

    def _through(self, stage: nn.Module, inputs: Tensor) -> Tensor:
        """Only training may round."""
        with quickly() if self.training else nullcontext():
            return stage(inputs).float()

    def forward(self, whitened: Tensor, poles: np.ndarray) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Coarse places, final places, details, and what was looked up (n, 4, LOOKED_UP)."""
        hidden = self._through(self.first, whitened)
        coarse = USUAL_PLACES + COARSE_SCALE * self.coarse(hidden)
        anchor = coarse.detach().clamp(0, CELLS - 1)
        near = torch.from_numpy(tabulate(poles, anchor.int().numpy()))
        near[..., : len(LANES)] -= anchor[..., None]
        near = near.mul_(ZOOM).clamp_(-LIMIT, LIMIT)
        hidden = self._through(self.second, torch.cat([hidden, near.flatten(1)], 1))
        trust = self.trust(hidden).unflatten(1, (4, -1)).softmax(2)
        head = self.head(hidden)
        fine = anchor + (trust * near[..., : len(LANES)]).sum(2) / ZOOM + head[:, :4]
        return coarse, fine, USUAL_DETAILS + DETAIL_SCALES * head[:, 4:], near
