"""Trains the network in rounds, on scenes that are made anew for each."""

from collections.abc import Iterator

import numpy as np
import torch
from tqdm import trange

from models.landmarks.losses import WEIGHTS, Losses, as_batch
from models.landmarks.network import Network
from models.muon import Muon

SCENES = 32  # side by side in a step
RATE, DECAY = 0.012, 0.04


class Learner:
    """Muon for the hidden layers, and Adam for the rest."""

    def __init__(self, network: Network) -> None:
        self.network = network
        named = dict(network.named_parameters())
        hidden = [n for n, p in named.items() if p.ndim == 2 and not ("heads" in n or "phone" in n)]
        self._muon = Muon([named.pop(name) for name in hidden], DECAY)
        self._adam = torch.optim.AdamW(named.values(), betas=(0.9, 0.98), fused=True)

    def _step(self, pace: float) -> None:
        self._adam.param_groups[0]["lr"] = 0.004 * pace
        self._adam.step()
        self._muon.step(RATE * pace)

    def train(self, examples: np.ndarray, steps: int, seed: int, pace: float = 1) -> None:
        paces = pace * np.interp(np.arange(steps) / steps, [0, 0.02, 0.2, 1], [0.02, 1, 1, 0.01])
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
