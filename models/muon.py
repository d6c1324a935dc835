"""Muon, which trains hidden layers in far fewer steps than Adam.

torch's own works in bfloat16, which most processors only emulate.
"""

from collections.abc import Iterable

import torch
from torch import Tensor


class Muon:
    def __init__(self, matrices: Iterable[Tensor], decay: float) -> None:
        self._momenta = {matrix: torch.zeros(()) for matrix in matrices}
        self._decay = decay

    @torch.no_grad()
    def step(self, rate: float) -> None:
        for weight, momentum in self._momenta.items():
            assert weight.grad is not None
            self._momenta[weight] = momentum = torch.lerp(weight.grad, momentum, 0.9)
            step = _orthogonal(torch.lerp(weight.grad, momentum, 0.9))
            step *= max(1, weight.shape[0] / weight.shape[1]) ** 0.5
            weight -= rate * (step + self._decay * weight)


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
