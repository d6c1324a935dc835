"""The network that runs on every frame: a trunk, and a branch each for vowels and consonants."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from models.landmarks.quantizing import INPUT_RANGE, Layers, exported, from_bytes, rectify
from models.training import quickly
from rtfront._kernels.consonant_branch import CONSONANT_SIZES
from rtfront._kernels.stream import HINDSIGHT_COUNT, INPUT_COUNT, VOWEL_SIZES
from rtfront.analysis.landmarks.detectors import CONSONANT_KINDS, QUALITIES
from rtfront.analysis.phones.table import CONSONANT_FEATURES, PHONES

KINDS, FEATURES = len(CONSONANT_KINDS), len(CONSONANT_FEATURES)
_VOWEL_HEADS, _CONSONANT_HEADS = [1, 3, HINDSIGHT_COUNT, len(QUALITIES)], [KINDS, KINDS * FEATURES]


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
    def __init__(self, inputs: int, sizes: dict[str, int], heads: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(inputs, sizes["units"])
        self.last = nn.Linear(sizes["units"], sizes["last"])
        self.heads = nn.Linear(sizes["last"], heads)
        self.phone = nn.Linear(sizes["units"], len(PHONES))  # only helps it learn

    def forward(self, inputs: Tensor, memory: list[Tensor]) -> tuple[Tensor, Tensor, list[Tensor]]:
        hidden, state = self.lstm(inputs, tuple(memory))
        # Neighbouring frames teach the same of phones, so every other one is enough.
        phone = self.phone(hidden[::2])
        return self.heads(rectify(self.last(hidden))).float(), phone.float(), list(state)

    def export(self, name: str, rectified: int) -> Layers:
        return (
            exported(f"{name}.lstm", self.lstm, slice(rectified))
            | exported(f"{name}.last", self.last)
            | exported(f"{name}.heads", self.heads, slice(None))
        )


class Network(nn.Module):
    """cext/landmarks/cue_network.pxd and consonant_branch.pyx run these layers, and size them."""

    def __init__(self) -> None:
        super().__init__()
        first, trunk, own = VOWEL_SIZES["first"], VOWEL_SIZES["trunk"], CONSONANT_SIZES["first"]
        self.first = nn.Linear(INPUT_COUNT, first)
        self.trunk = nn.LSTM(first, trunk)
        self.vowel = Branch(trunk, VOWEL_SIZES, sum(_VOWEL_HEADS))
        self.consonant_first = nn.Linear(INPUT_COUNT, own)
        self.consonant = Branch(own + trunk, CONSONANT_SIZES, sum(_CONSONANT_HEADS))
        self.vowel.heads.bias.data[0] = self.consonant.heads.bias.data[:KINDS] = -3.5

    def blank(self, scenes: int) -> list[Tensor]:
        """Each LSTM's state and cell."""
        layers = self.trunk, self.vowel.lstm, self.consonant.lstm
        return [torch.zeros(1, scenes, layer.hidden_size) for layer in layers for _ in range(2)]

    def forward(self, inputs: Tensor, memory: list[Tensor]) -> tuple[Logits, list[Tensor]]:
        """`inputs` are the kernel's bytes, (frames, scenes, INPUT_COUNT)."""
        heard = from_bytes(inputs)
        with quickly():
            trunk, first = self.trunk(rectify(self.first(heard)), tuple(memory[:2]))
            vowel, phone, second = self.vowel(trunk, memory[2:4])
            both = torch.cat([rectify(self.consonant_first(heard)), trunk], 2)
            consonant, later_phone, third = self.consonant(both, memory[4:])
        nucleus, states, past, qualities = vowel.split(_VOWEL_HEADS, 2)
        marks, features = consonant.split(_CONSONANT_HEADS, 2)
        features = features.unflatten(2, (KINDS, FEATURES))
        logits = Logits(
            nucleus[..., 0], states, past, qualities, phone, marks, features, later_phone
        )
        return logits, [tensor.detach().float() for tensor in (*first, *second, *third)]

    def export(self) -> Layers:
        return (
            exported("first", self.first, gain=INPUT_RANGE)
            | exported("trunk", self.trunk, slice(self.first.out_features))
            | self.vowel.export("vowel", 0)
            | exported("consonant.first", self.consonant_first, gain=INPUT_RANGE)
            | self.consonant.export("consonant", self.consonant_first.out_features)
        )
