"""Trains the network that picks F0 among its candidates."""

import numpy as np
import torch
from torch import Tensor, nn

from models.formants.network import stack
from models.pitch.examples import examples
from models.provenance import Run
from models.training import Learner
from rtfront._kernels.pitch import SCORER_WIDTHS

_STEPS, _BATCH = 5000, 768
_NEAR = 0.07  # a candidate within this share of the true F0 is right


def pitch(run: Run) -> dict[str, np.ndarray]:
    cues, f0 = map(torch.from_numpy, examples(run))
    torch.manual_seed(run.seed)
    network = nn.Sequential(stack(*SCORER_WIDTHS), nn.Linear(SCORER_WIDTHS[-1], 1))
    layers = [layer for layer in network.modules() if isinstance(layer, nn.Linear)]

    def loss() -> Tensor:
        """Of a softmax over the candidates and "none of them", whose score is 0."""
        rows = torch.randint(len(f0), (_BATCH,))
        periods = cues[rows, 0]
        scores = network(cues[rows, 1:].mT)[..., 0].masked_fill(periods == 0, -1e4)
        right = (periods * f0[rows, None] / 8000 - 1).abs() < _NEAR
        right = torch.cat([right, ~right.any(1, keepdim=True)], 1)
        chances = nn.functional.pad(scores, (0, 1)).log_softmax(1)
        return -chances.masked_fill(~right, -1e4).logsumexp(1).mean()

    hidden, steps = [layer.weight for layer in layers[:2]], round(run.scale * _STEPS)
    Learner(network, hidden, steps, muon_rate=0.03, adam_rate=0.01, decay=0.01).learn(loss)
    rows = (torch.column_stack([layer.weight, layer.bias]).detach().numpy() for layer in layers)
    return dict(zip(("first", "second", "last"), rows, strict=True))
