"""The first of the two steps: trains the core."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import trange

from models.formants.examples import Examples
from models.formants.network import ZOOM, Core, to_place
from rtfront._kernels.segment import (
    BANDWIDTH,
    CELLS_A_NEPER,
    CHANGE,
    UNCERTAINTY,
    VOICED,
)
from rtfront.analysis.formants.features import LANES

BATCH = 2048
# An error of 1% matters more in a higher formant, until F4, whose labels are poor.
_IMPORTANCE = torch.tensor([0.8, 1.2, 1.4, 0.6])
WITHIN = 2 / 3  # the share of errors that the uncertainty should hold


def _known(error: Tensor, label: Tensor) -> Tensor:
    return (error * label.isfinite()).mean()


def loss(outputs: tuple[Tensor, Tensor, Tensor, Tensor], labels: dict[str, Tensor]) -> Tensor:
    coarse, fine, details, near = outputs
    truth = to_place(labels["formants"])
    miss = (fine - truth.nan_to_num()).abs()
    # Gross errors count less than in proportion, since many of them are the label's.
    total = _known(_IMPORTANCE * 4 * torch.log1p(miss / 4), truth)
    total += 0.5 * _known(_IMPORTANCE * (coarse - truth.nan_to_num()).abs(), truth)

    excess = torch.log(miss.detach() / CELLS_A_NEPER + 1e-4) - details[:, UNCERTAINTY:BANDWIDTH]
    total += 0.2 * _known(torch.maximum(WITHIN * excess, (WITHIN - 1) * excess), truth)

    # Real speech has no true bandwidths. Those of its poles stand in.
    of_poles = near[..., len(LANES) :].mean(2) / (2 * ZOOM) + np.log(190)
    widths = torch.where(labels["bandwidths"].isnan(), of_poles, labels["bandwidths"].log())
    total += 0.1 * _known((details[:, BANDWIDTH:CHANGE] - widths).abs(), truth)

    change, flags = labels["change"], labels["flags"]
    total += _known((details[:, CHANGE:VOICED] - change.nan_to_num()).abs(), change)
    wrong = functional.binary_cross_entropy_with_logits(
        details[:, VOICED:], flags.nan_to_num(), reduction="none"
    )
    return total + 0.4 * _known(wrong, flags)


def optimise(network: nn.Module, steps: int, name: str) -> Iterator[None]:
    """Yields for each step, for the caller to compute gradients. Muon suits the wide matrices."""
    wide = [p for p in network.parameters() if p.ndim == 2 and min(p.shape) >= 64]
    rest = [p for p in network.parameters() if p.ndim != 2 or min(p.shape) < 64]
    optimisers = [
        torch.optim.Muon(wide, weight_decay=0.03, ns_steps=4, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(rest, weight_decay=0, fused=True),
    ]
    for step in trange(steps, desc=name, mininterval=5):
        network.zero_grad()
        yield
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = 4e-3 * min((step + 1) / 50, 1.001 - step / steps)
            optimiser.step()
    network.eval()


def train(core: Core, whitened: Tensor, examples: Examples, steps: int) -> None:
    rng = np.random.default_rng(0)
    names = ("formants", "bandwidths", "change", "flags")
    for _ in optimise(core, steps, "core"):
        rows = rng.integers(len(whitened), size=BATCH)
        labels = {name: torch.from_numpy(examples[name].take(rows, 0)) for name in names}
        inputs = whitened.index_select(0, torch.from_numpy(rows))
        loss(core(inputs, examples["poles"].take(rows, 0)), labels).backward()
