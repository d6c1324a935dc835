"""The network that runs on every frame: a trunk, and a branch each for vowels and consonants."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from models.phones import CLASSES, CONSONANT_FEATURES
from rtfront._kernels.stream import BYTE_ONE, GROUP_SIZE, INPUT_COUNT
from rtfront.analysis.landmarks.detectors import CONSONANT_KINDS, QUALITIES
from rtfront.analysis.landmarks.layers import LARGEST_WEIGHT

STATES, HINDSIGHTS = 3, 2
KINDS, FEATURES = len(CONSONANT_KINDS), len(CONSONANT_FEATURES)
_INPUT_RANGE = 3  # the kernel's bytes hold inputs within this much of 0

Memory = list[tuple[Tensor, Tensor]]


class Logits(NamedTuple):
    """Each is (frames, scenes, …)."""

    nucleus: Tensor
    states: Tensor
    hindsights: Tensor
    qualities: Tensor
    phone: Tensor
    marks: Tensor
    features: Tensor
    later_phone: Tensor


class Branch(nn.Module):
    def __init__(self, inputs: int, units: int, heads: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(inputs, units)
        self.last = nn.Linear(units, units)
        self.heads = nn.Linear(units, heads)
        self.phone = nn.Linear(units, len(CLASSES))  # only helps it learn

    def forward(
        self, inputs: Tensor, state: tuple[Tensor, Tensor]
    ) -> tuple[Tensor, Tensor, tuple[Tensor, Tensor]]:
        hidden, state = self.lstm(inputs, state)
        return self.heads(_rectify(self.last(hidden))), self.phone(hidden), state


class Network(nn.Module):
    """cext/landmarks/cue_network.pxd and consonant_branch.pyx run the same layers."""

    def __init__(self) -> None:
        super().__init__()
        self.first = nn.Linear(INPUT_COUNT, 96)
        self.trunk = nn.LSTM(96, 96)
        self.vowel = Branch(96, 64, 1 + STATES + HINDSIGHTS + len(QUALITIES))
        self.consonant_first = nn.Linear(INPUT_COUNT, 64)
        self.consonant = Branch(64 + 96, 96, KINDS + KINDS * FEATURES)
        self.vowel.heads.bias.data[0] = self.consonant.heads.bias.data[:KINDS] = -3.5

    def blank(self, scenes: int) -> Memory:
        layers = self.trunk, self.vowel.lstm, self.consonant.lstm
        return [(torch.zeros(1, scenes, layer.hidden_size),) * 2 for layer in layers]

    def forward(self, inputs: Tensor, memory: Memory) -> tuple[Logits, Memory]:
        """`inputs` are the kernel's bytes, (frames, scenes, INPUT_COUNT)."""
        heard = (inputs.float() / BYTE_ONE - 1) * _INPUT_RANGE
        trunk, first = self.trunk(_rectify(self.first(heard)), memory[0])
        vowel, phone, second = self.vowel(trunk, memory[1])
        both = torch.cat([_rectify(self.consonant_first(heard)), trunk], 2)
        consonant, later_phone, third = self.consonant(both, memory[2])
        nucleus, states, past, qualities = vowel.split([1, STATES, HINDSIGHTS, len(QUALITIES)], 2)
        marks, features = consonant.split([KINDS, KINDS * FEATURES], 2)
        features = features.unflatten(2, (KINDS, FEATURES))
        logits = Logits(
            nucleus[..., 0], states, past, qualities, phone, marks, features, later_phone
        )
        return logits, [(hidden.detach(), cell.detach()) for hidden, cell in (first, second, third)]

    @torch.no_grad()
    def export(self) -> dict[str, np.ndarray]:
        """In the kernel, inputs and hidden states are 1 higher, so that a byte can hold them."""
        layers = {
            "first": _quantize(_INPUT_RANGE * self.first.weight, self.first.bias, 0),
            "trunk": _quantize(*_gates(self.trunk), 96),
            "consonant.first": _quantize(
                _INPUT_RANGE * self.consonant_first.weight, self.consonant_first.bias, 0
            ),
        }
        for name, branch, rectified in (
            ("vowel", self.vowel, 0),
            ("consonant", self.consonant, 64),
        ):
            last, heads = branch.last, branch.heads
            layers[f"{name}.lstm"] = _quantize(*_gates(branch.lstm), rectified)
            layers[f"{name}.last"] = _quantize(last.weight, last.bias, 0)
            layers[f"{name}.heads"] = _quantize(heads.weight, heads.bias, heads.in_features)
        return {
            name + suffix: array
            for name, arrays in layers.items()
            for suffix, array in zip(("", ".affine"), arrays, strict=True)
        }


def _rectify(x: Tensor) -> Tensor:
    return nn.functional.hardtanh(x, 0, 2)


def _gates(lstm: nn.LSTM) -> tuple[Tensor, Tensor]:
    [(inward, recurrent, bias, other_bias)] = lstm.all_weights
    return torch.cat([inward, recurrent], 1), bias + other_bias


def _quantize(weight: Tensor, bias: Tensor, raised_from: int) -> tuple[np.ndarray, np.ndarray]:
    """Whole weights, and each row's scale and bias. Inputs from `raised_from` on are 1 higher."""
    scale = weight.abs().amax(1) / LARGEST_WEIGHT
    whole = (weight / scale[:, None]).round()
    affine = torch.column_stack([scale, bias - scale * whole[:, raised_from:].sum(1)])
    rows = [(0, -len(whole) % GROUP_SIZE), (0, 0)]
    return np.pad(whole.numpy().astype(np.int8), rows), np.pad(affine.numpy(), rows)
