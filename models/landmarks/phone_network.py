"""The phones' branch. cext/landmarks/phone_branch.pyx runs the same layers."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from models.landmarks.quantizing import INPUT_RANGE, Layers, exported, from_bytes, rectify
from models.phones import UNKNOWN
from models.training import quickly
from rtfront._kernels.phone_branch import PHONE_LAG, PHONE_SIZES
from rtfront._kernels.stream import INPUT_COUNT
from rtfront.analysis.phones.graphs import COLUMNS

# The share of a frame's target that the teacher's second choice may take.
_RIVALRY = 0.6


class PhoneNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        first, units, then, last, row = PHONE_SIZES.values()
        self.first, self.then = nn.Linear(2 * INPUT_COUNT, first), nn.Linear(2 * INPUT_COUNT, then)
        self.lstm = nn.ModuleList(nn.LSTM(size, units) for size in (first, units, units + then))
        self.last = nn.Linear(2 * units + then, last)
        self.heads = nn.Linear(last, 2 * row)

    def blank(self, scenes: int) -> list[Tensor]:
        """Each LSTM's state and cell, and the newest inputs."""
        states = [torch.zeros(1, scenes, PHONE_SIZES["units"])] * 6
        return [*states, torch.zeros(PHONE_LAG // 2, scenes, 2 * INPUT_COUNT)]

    def forward(self, inputs: Tensor, memory: list[Tensor]) -> tuple[Tensor, list[Tensor]]:
        """From the kernel's bytes to logits, both (frames, scenes, …)."""
        heard = from_bytes(inputs.unflatten(0, (-1, 2)).transpose(1, 2).flatten(2))
        earlier = torch.cat([memory[6], heard])
        with quickly():
            one, first = self.lstm[0](rectify(self.first(heard)), tuple(memory[:2]))
            two, second = self.lstm[1](one, tuple(memory[2:4]))
            both = torch.cat([two, rectify(self.then(earlier[: len(heard)]))], 2)
            three, third = self.lstm[2](both, tuple(memory[4:6]))
            logits = self.heads(rectify(self.last(torch.cat([both, three], 2))))
        rows = logits.unflatten(2, (2, -1))[..., :COLUMNS].transpose(1, 2).flatten(0, 1)
        kept = [*first, *second, *third, earlier[len(heard) :]]
        return rows.float(), [tensor.detach().float() for tensor in kept]

    def export(self) -> Layers:
        first, units, then, _, _ = PHONE_SIZES.values()
        return (
            exported("first", self.first, gain=INPUT_RANGE)
            | exported("then", self.then, gain=INPUT_RANGE)
            | exported("lstm.0", self.lstm[0], slice(first))
            | exported("lstm.1", self.lstm[1])
            | exported("lstm.2", self.lstm[2], slice(units, units + then))
            | exported("last", self.last, slice(units, units + then))
            | exported("heads", self.heads, slice(None))
        )


def phone_loss(logits: Tensor, batch: dict[str, Tensor]) -> Tensor:
    """Toward the label and the teacher's second choice, by the teacher's doubt."""
    columns, doubt = batch["targets"][..., :2].long(), batch["targets"][..., 2] * (_RIVALRY / 255)
    chances = functional.log_softmax(logits, 2).gather(2, columns.clamp(max=COLUMNS - 1))
    known = batch["known"] & (columns[..., 0] != UNKNOWN)
    return -(torch.lerp(chances[..., 0], chances[..., 1], doubt) * known).mean()


def log_prior(examples: np.ndarray) -> np.ndarray:
    counts = np.bincount(examples["targets"][..., 0].ravel(), minlength=COLUMNS)[:COLUMNS] + 1
    return np.log(counts / counts.sum()).astype(np.float32)
