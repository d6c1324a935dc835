"""The training loop of every network."""

from collections.abc import Callable, Iterable

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import trange


def quick_type() -> torch.dtype:
    """bfloat16 takes half the time or less, but most processors only emulate it."""
    return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32


def quickly() -> torch.autocast:
    """Runs the layers inside it in `quick_type`."""
    return torch.autocast("cpu", enabled=quick_type() == torch.bfloat16)


class Learner:
    """Muon for the `hidden` matrices, where it needs far fewer steps, and Adam for the rest.

    The rates rise, hold, and fall to nothing over `steps`. It can be pickled between lessons.
    """

    def __init__(
        self,
        network: nn.Module,
        hidden: Iterable[Tensor],
        steps: int,
        *,
        muon_rate: float = 0.012,
        adam_rate: float = 0.004,
        decay: float = 0.04,
    ) -> None:
        self.network, self.steps, self.done = network, steps, 0
        self._momenta = {matrix: torch.zeros_like(matrix) for matrix in hidden}
        rest = [tensor for tensor in network.parameters() if tensor not in self._momenta]
        self._adam = torch.optim.AdamW(rest, betas=(0.9, 0.98), fused=True)
        self._muon_rate, self._adam_rate, self._decay = muon_rate, adam_rate, decay

    def learn(self, loss: Callable[[], Tensor], until: float = 1) -> None:
        """Goes on to this share of the steps. `loss` gives one term or several, for a new batch."""
        self.network.train()
        name, mean = type(self.network).__name__, torch.zeros(())
        progress = trange(self.done, round(until * self.steps), desc=name, mininterval=20)
        for count, step in enumerate(progress, 1):
            terms = loss()
            self.network.zero_grad()
            terms.sum().backward()
            nn.utils.clip_grad_norm_(self.network.parameters(), 2.0)
            self._step(float(np.interp(step / self.steps, [0, 0.01, 0.15, 1], [0.02, 1, 1, 0.01])))
            mean = torch.lerp(mean, terms.detach(), 1 / min(count, 300))
            progress.set_postfix_str(str(mean.numpy().round(4)), refresh=False)
        self.network.zero_grad()
        self.network.eval()

    @torch.no_grad()
    def _step(self, pace: float) -> None:
        self._adam.param_groups[0]["lr"] = self._adam_rate * pace
        self._adam.step()
        for weight, momentum in self._momenta.items():
            assert weight.grad is not None
            momentum.lerp_(weight.grad, 0.1)
            step = _orthogonal(torch.lerp(weight.grad, momentum, 0.9).flatten(1).to(quick_type()))
            tall = max(1, step.shape[0] / step.shape[1]) ** 0.5
            weight *= 1 - self._muon_rate * pace * self._decay
            weight.add_(step.view_as(weight), alpha=-self._muon_rate * pace * tall)
        self.done += 1


def _orthogonal(matrix: Tensor) -> Tensor:
    """The same directions with singular values near 1, by Newton and Schulz's iteration."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T.contiguous()).T
    matrix = matrix / (matrix.norm() + 1e-12)
    for _ in range(4):
        square = matrix @ matrix.T
        polynomial = torch.addmm(square, square, square, beta=-4.775, alpha=2.0315)
        matrix = torch.addmm(matrix, polynomial, matrix, beta=3.4445)
    return matrix
