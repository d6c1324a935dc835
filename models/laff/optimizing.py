"""The training loop of both networks."""

from collections.abc import Callable

import numpy as np
import torch

from models.muon import Muon

_MUON_RATE, _ADAM_RATE = 0.015, 0.006


def optimize(
    network: torch.nn.Module,
    hidden_layers: list[torch.nn.Linear],
    loss: Callable[[], torch.Tensor],
    steps: int,
    decay: float,
) -> dict[str, np.ndarray]:
    """Muon for the hidden layers' weights, and Adam for the rest."""
    hidden = {layer.weight for layer in hidden_layers}
    rest = [tensor for tensor in network.parameters() if tensor not in hidden]
    muon, adam = Muon(hidden, decay), torch.optim.AdamW(rest, weight_decay=decay, fused=True)
    for pace in np.interp(np.arange(steps) / steps, [0, 0.03, 0.2, 1], [0.05, 1, 1, 0.01]).tolist():
        network.zero_grad()
        loss().backward()
        adam.param_groups[0]["lr"] = _ADAM_RATE * pace
        adam.step()
        muon.step(_MUON_RATE * pace)
    return {name: tensor.numpy() for name, tensor in network.state_dict().items()}
