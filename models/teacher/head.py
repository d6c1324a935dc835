"""The small network that turns the encoder's rows into the states of phones, every 10 ms."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from models.phones import UNKNOWN
from models.teacher.boundaries import BANDS, SPECTRA_A_HOP
from models.teacher.encoder import WIDTH
from models.training import Learner, quick_type, quickly
from rtfront.analysis.phones.graphs import COLUMNS

_UNITS, _PIECES, _HOPS = 192, 48, 40


class Heard(NamedTuple):
    """A recording. The spectra show when things change more sharply than the encoder does."""

    encoded: np.ndarray
    spectra: np.ndarray

    def rows(self, span: slice = slice(None)) -> Tensor:
        spectra = self.spectra.reshape(-1, SPECTRA_A_HOP * BANDS)[span] / np.float32(15) + 1.5
        encoded = torch.from_numpy(self.encoded[span]).view(torch.bfloat16)
        return torch.cat([encoded, torch.from_numpy(spectra).bfloat16()], 1)


class Head(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.first = nn.Linear(WIDTH + SPECTRA_A_HOP * BANDS, _UNITS)
        self.mixers = nn.ModuleList(nn.Linear(3 * _UNITS, _UNITS) for _ in range(2))
        self.last = nn.Linear(_UNITS, 2 * COLUMNS)
        self.prior = np.zeros(COLUMNS)

    def forward(self, rows: Tensor) -> Tensor:
        """(recordings, hops, …) to (recordings, frames, COLUMNS)."""
        with quickly():
            x = self.first(rows.to(quick_type()))
            for reach, mixer in enumerate(self.mixers, 1):
                padded = functional.pad(x.relu(), (0, 0, reach, reach))
                near = [padded[:, k * reach :][:, : x.shape[1]] for k in range(3)]
                x = x + mixer(torch.cat(near, 2))
            return self.last(x.relu()).reshape(len(rows), -1, COLUMNS).float()

    @torch.no_grad()
    def posteriors(self, heard: Heard) -> np.ndarray:
        return self(heard.rows()[None])[0].softmax(1).numpy()


def train(lessons: Sequence[tuple[Heard, np.ndarray]], steps: int) -> Head:
    """Each lesson is a recording and each frame's column. It is too small to learn their errors."""
    torch.manual_seed(0)
    head, rng = Head(), np.random.default_rng(0)
    counts = np.bincount(np.concatenate([columns for _, columns in lessons]), minlength=COLUMNS)
    head.prior = counts / counts.sum()
    ends = np.cumsum([len(heard.encoded) for heard, _ in lessons])

    def loss() -> Tensor:
        rows = torch.zeros(_PIECES, _HOPS, head.first.in_features, dtype=torch.bfloat16)
        wanted = np.full((_PIECES, 2 * _HOPS), UNKNOWN)
        for piece, hop in enumerate(rng.integers(ends[-1], size=_PIECES)):
            heard, columns = lessons[number := int(np.searchsorted(ends, hop, "right"))]
            first = max(min(hop - ends[number] - _HOPS // 2, -_HOPS) + len(heard.encoded), 0)
            some = heard.rows(slice(first, first + _HOPS))
            rows[piece, : len(some)] = some
            wanted[piece, : 2 * len(some)] = columns[2 * first : 2 * (first + len(some))]
        logits, flat = head(rows).flatten(0, 1), torch.from_numpy(wanted).flatten()
        return functional.cross_entropy(logits, flat, ignore_index=UNKNOWN)

    hidden = [p for p in (head.first.weight, *head.mixers.parameters()) if p.ndim == 2]
    Learner(head, hidden, steps).learn(loss)
    return head
