"""Trains the network in rounds, on scenes that are made anew for each."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor
from tqdm import trange

from models.landmarks.losses import WEIGHTS, Losses, as_batch
from models.landmarks.network import Network

SCENES = 32  # side by side in a step
RATE, DECAY = 0.012, 0.04


@dataclass
class Learner:
    """Muon for the hidden layers, which needs far fewer steps than Adam, and Adam for the rest.

    torch's own Muon works in bfloat16, which most processors only emulate.
    """

    network: Network = field(default_factory=Network)

    def __post_init__(self) -> None:
        named = dict(self.network.named_parameters())
        hidden = [n for n, p in named.items() if p.ndim == 2 and not ("heads" in n or "phone" in n)]
        self._momenta = {named.pop(name): torch.zeros(()) for name in hidden}
        self._adam = torch.optim.AdamW(named.values(), betas=(0.9, 0.98), fused=True)

    @torch.no_grad()
    def _step(self, pace: float) -> None:
        self._adam.param_groups[0]["lr"] = 0.004 * pace
        self._adam.step()
        for weight, momentum in self._momenta.items():
            assert weight.grad is not None
            self._momenta[weight] = momentum = torch.lerp(weight.grad, momentum, 0.9)
            step = _orthogonal(torch.lerp(weight.grad, momentum, 0.9))
            step *= max(1, weight.shape[0] / weight.shape[1]) ** 0.5
            weight -= RATE * pace * (step + DECAY * weight)

    def train(self, examples: np.ndarray, steps: int, seed: int) -> None:
        paces = np.interp(np.arange(steps), [0, 100, 0.2 * steps, steps], [0.02, 1, 1, 0.01])
        rng, losses = np.random.default_rng(seed), Losses(examples)
        starts = np.flatnonzero(examples["first"][:, 0])
        lanes = [_chunks(starts, len(examples), rng) for _ in range(SCENES)]
        weights = torch.tensor(list(WEIGHTS.values()))
        memory, running = self.network.blank(SCENES), np.zeros(len(WEIGHTS))
        progress = trange(steps, desc="network", mininterval=20)
        for step in progress:
            batch = as_batch(examples[[next(lane) for lane in lanes]])
            # Some scenes begin with the memory of another, as if the stream had run for long.
            kept = (~batch["first"][0] | (torch.rand(SCENES) < 0.2))[:, None]
            memory = [(hidden * kept, cell.clamp(-100, 100) * kept) for hidden, cell in memory]
            logits, memory = self.network(batch["inputs"], memory)
            found = losses(logits, batch)
            self.network.zero_grad()
            (found @ weights).backward()
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), 2.0)
            self._step(paces[step])
            running += (found.detach().numpy() - running) / min(step + 1, 300)
            progress.set_postfix(dict(zip(WEIGHTS, running.round(4), strict=True)), refresh=False)


def _chunks(starts: np.ndarray, count: int, rng: np.random.Generator) -> Iterator[int]:
    """Whole scenes, one after another."""
    stops = np.r_[starts[1:], count]
    while True:
        scene = rng.integers(len(starts))
        yield from range(starts[scene], stops[scene])


def _orthogonal(matrix: Tensor) -> Tensor:
    """The same directions with singular values near 1, by Newton and Schulz's iteration."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-12)
    for _ in range(4):
        square = matrix @ matrix.T
        polynomial = torch.addmm(square, square, square, beta=-4.775, alpha=2.0315)
        matrix = torch.addmm(matrix, polynomial, matrix, beta=3.4445)
    return matrix
