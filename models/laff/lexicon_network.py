"""The network and the alignment that `Lexicon` runs, in the form that can be trained."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from rtfront.analysis.laff.heard_landmarks import COLUMNS, KINDS, WIDTH

HEARD, LANDMARK, GAP = 96, 80, 48
_DROPOUT = 0.1


class LexiconNetwork(nn.Module):
    def __init__(self, traits: list[str]) -> None:
        super().__init__()
        self.hear = nn.Linear(WIDTH, HEARD)
        self.context = nn.Linear(3 * HEARD, HEARD)
        self.landmark = nn.Linear(3 * HEARD, LANDMARK)
        self.gap = nn.Linear(2 * HEARD, GAP)
        # A row for each trait. Its last column is a bias.
        self.match = nn.Parameter(torch.zeros(len(traits), LANDMARK + len(KINDS) + 1))
        self.miss = nn.Parameter(torch.zeros(len(traits), GAP + 1))
        # It starts by counting the landmarks that are of the expected kind.
        for row, trait in enumerate(traits):
            if " " not in trait:
                signs = [1.0 if kind == trait else -1.0 for kind in KINDS]
                self.match.data[row, LANDMARK:-1] = torch.tensor(signs)
                self.miss.data[row, -1] = -1

    def hidden(self) -> list[Tensor]:
        return [layer.weight for layer in (self.hear, self.context, self.landmark, self.gap)]

    def forward(self, inputs: Tensor, counts: Tensor, expected: Tensor) -> Tensor:
        """The score of each candidate for each utterance, as (utterance, candidate).

        `inputs` is (landmark, utterance, WIDTH), of which `counts` are real, and `expected` is
        (step, candidate, n): the numbers of each step's traits, from 1. Both are padded with zeros.
        """
        real = (torch.arange(len(inputs))[:, None] < counts)[..., None]
        heard = self.hear(inputs).relu() * real
        heard = heard + self.context(_windows(heard, 3)).relu() * real
        if self.training:
            heard = heard * ((torch.rand(heard.shape[1:]) > _DROPOUT) / (1 - _DROPOUT))
        marks = torch.cat(
            [self.landmark(_windows(heard, 3)).relu(), inputs[..., COLUMNS["kind"]]], -1
        )
        gaps = self.gap(_windows(heard, 2)).relu()
        # Both are (step, candidate, landmark or gap, utterance).
        matched = _scores(expected, self.match, marks)
        missed = _scores(expected, self.miss, gaps).clamp(max=0)
        best = torch.zeros_like(missed[0])
        for match, miss in zip(matched, missed, strict=True):
            taken = functional.pad(best[:, :-1] + match, (0, 0, 1, 0), value=-torch.inf)
            best = torch.maximum(taken, best + miss).cummax(1).values
        return best[:, counts, torch.arange(len(counts))].T


def _windows(rows: Tensor, width: int) -> Tensor:
    padded = functional.pad(rows, (0, 0, 0, 0, 1, 1))
    return torch.cat([padded[n : len(padded) - width + 1 + n] for n in range(width)], -1)


def _scores(expected: Tensor, by_trait: Tensor, units: Tensor) -> Tensor:
    counts = expected.count_nonzero(-1).flatten()
    weights = functional.embedding_bag(
        expected[expected > 0] - 1, by_trait, counts.cumsum(0) - counts, mode="sum"
    ).unflatten(0, expected.shape[:2])
    return torch.tensordot(weights, functional.pad(units, (0, 1), value=1), ([2], [2]))


def trait_numbers(table: np.ndarray) -> np.ndarray:
    """The rows of a `trait_table`, as `forward` takes them."""
    numbers = np.sort(table.astype(int) * np.arange(1, table.shape[1] + 1))
    return numbers[:, numbers.any(axis=0)]
