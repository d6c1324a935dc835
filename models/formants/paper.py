"""Dissen and Keshet's network as they describe it, for benchmarks/formants/paper.py."""

from collections.abc import Iterable

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import trange

from models.formants.examples import Examples
from models.formants.network import stack
from rtfront.analysis.formants.features_1 import PAPER_FEATURES

_BATCH, _STEPS = 256, 3000


class PaperNetwork(nn.Module):
    """Formants are in kHz. Each feature is standardised on the core's training set."""

    def __init__(self, features: np.ndarray) -> None:
        super().__init__()
        own = torch.from_numpy(features[:, :PAPER_FEATURES])
        self.mean, self.spread = own.mean(0), own.std(0)
        self.core = nn.Sequential(stack(PAPER_FEATURES, 1024, 512, 256), nn.Linear(256, 4))
        self.gate, self.mixing = nn.Linear(PAPER_FEATURES, 1), nn.Linear(4, 4)
        self.shift = nn.Parameter(torch.zeros(4))
        nn.init.eye_(self.mixing.weight)
        nn.init.zeros_(self.mixing.bias)

    def forward(self, features: np.ndarray) -> tuple[Tensor, Tensor, Tensor]:
        """The core's formants, the adapter's, and the gate."""
        c = (torch.from_numpy(features[:, :PAPER_FEATURES]) - self.mean) / self.spread
        f, s = self.core(c), torch.sigmoid(self.gate(c))
        return f, self.mixing(f) + self.shift * s, s

    def fit(self, domains: Iterable[Examples], name: str, adapted: bool) -> None:
        """Minimises the absolute error, with an equal share of each domain in a batch."""
        rng, domains = np.random.default_rng(0), list(domains)
        optimiser = torch.optim.Adam([p for p in self.parameters() if p.requires_grad], fused=True)
        for step in trange(_STEPS, desc=name, mininterval=1):
            draws = [
                (d, rng.integers(len(d["formants"]), size=_BATCH // len(domains))) for d in domains
            ]
            features = np.vstack([domain["features"][rows] for domain, rows in draws])
            truth = torch.from_numpy(
                np.vstack([domain["formants"][rows] for domain, rows in draws])
            )
            error = self(features)[adapted] - truth.nan_to_num() / 1000
            optimiser.zero_grad()
            (error.abs() * truth.isfinite()).mean().backward()
            optimiser.param_groups[0]["lr"] = 1e-3 * (1 - step / _STEPS)
            optimiser.step()


def experiment(
    reliable: str, train: dict[str, Examples], test: dict[str, Examples]
) -> tuple[dict[str, dict[str, np.ndarray]], dict[str, np.ndarray]]:
    """Each way of training's formants in Hz for each test domain, and the two-step gate there."""
    torch.manual_seed(0)
    torch.set_num_threads(1)
    two_step, joint = (PaperNetwork(train[reliable]["features"]) for _ in range(2))
    two_step.fit([train[reliable]], "core", adapted=False)
    two_step.core.requires_grad_(False)
    two_step.fit(train.values(), "adapter", adapted=True)
    joint.fit(train.values(), "joint", adapted=True)

    @torch.no_grad()
    def outputs(network: PaperNetwork, which: int, scale: float) -> dict[str, np.ndarray]:
        return {name: scale * network(d["features"])[which].numpy() for name, d in test.items()}

    formants = {
        "core alone": outputs(two_step, 0, 1000),
        "two steps": outputs(two_step, 1, 1000),
        "joint": outputs(joint, 1, 1000),
    }
    return formants, outputs(two_step, 2, 1)
