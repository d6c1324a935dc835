"""The network and the alignment that `Lexicon` runs, in the form that can be trained."""

import torch
from torch import nn

from rtfront.analysis.laff.heard_landmarks import COLUMNS, KINDS, WIDTH

HEARD, LANDMARK, GAP = 96, 96, 32


class LexiconNetwork(nn.Module):
    def __init__(self, traits: list[str]) -> None:
        super().__init__()
        self.hear = nn.Linear(WIDTH, HEARD)
        self.landmark = nn.Linear(3 * HEARD, LANDMARK)
        self.gap = nn.Linear(2 * HEARD, GAP)
        self.match = nn.Linear(LANDMARK + len(KINDS), len(traits))
        self.miss = nn.Linear(GAP, len(traits))
        self.drop = nn.Dropout(0.1)
        # It starts by counting the landmarks that are of the expected kind.
        with torch.no_grad():
            for tensor in (*self.match.parameters(), *self.miss.parameters()):
                tensor.zero_()
            for row, trait in enumerate(traits):
                if " " not in trait:
                    own_kind = torch.tensor([kind == trait for kind in KINDS])
                    self.match.weight[row, LANDMARK:] = torch.where(own_kind, 1.0, -1.0)
                    self.miss.bias[row] = -1

    def forward(
        self, inputs: torch.Tensor, counts: torch.Tensor, expected: torch.Tensor
    ) -> torch.Tensor:
        """The score of each candidate for each utterance.

        `inputs` is (utterance, landmark, WIDTH), of which `counts` are real, and `expected` is
        (utterance, candidate, step, trait). Both are padded with zeros.
        """
        real = (torch.arange(inputs.shape[1]) < counts[:, None])[..., None]
        heard = nn.functional.pad(self.drop(self.hear(inputs).relu()) * real, (0, 0, 1, 1))
        marks = self.landmark(torch.cat([heard[:, :-2], heard[:, 1:-1], heard[:, 2:]], -1)).relu()
        gaps = self.gap(torch.cat([heard[:, :-1], heard[:, 1:]], -1)).relu()
        marks = torch.cat([self.drop(marks), inputs[..., COLUMNS["kind"]]], -1)
        scores = expected.flatten(1, 2) @ torch.cat([self.match(marks), self.miss(gaps)], 1).mT
        scores = scores.unflatten(1, expected.shape[1:3])
        matched, missed = scores.split([marks.shape[1], gaps.shape[1]], -1)
        best = torch.zeros_like(missed[:, :, 0])
        for match, miss in zip(matched.unbind(2), missed.clamp(max=0).unbind(2), strict=True):
            taken = nn.functional.pad(best[..., :-1] + match, (1, 0), value=-torch.inf)
            best = torch.maximum(taken, best + miss).cummax(-1).values
        return best[torch.arange(len(best)), :, counts]
