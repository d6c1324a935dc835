"""The first of the two steps: trains the core."""

from collections.abc import Iterable, Iterator

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import trange

from models.formants.examples import DOMAINS, Examples, join
from models.formants.network import DETAIL_SCALES, ZOOM, Core, to_place
from models.muon import Muon
from rtfront._kernels.readings import BANDWIDTH, CHANGE, DETAILS, UNCERTAINTY, VOICED
from rtfront._kernels.segment import CELLS_A_NEPER
from rtfront.analysis.formants.lanes import LANES

BATCH = 2048
_RATE, _DECAY = 0.01, 0.015
# An error of 1% matters more in a higher formant, until F4, whose labels are poor.
_IMPORTANCE = torch.tensor([0.8, 1.2, 1.4, 0.6])
_DRAWS = np.array([1, 1, 2, 2])  # how often a window of each of DOMAINS is drawn
# Log odds added to "voiced", "F3 is out of band" and "F4 is": withhold F3 only when sure.
_LEANINGS = torch.tensor([0.0, -2.0, 0.5])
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
    total += 2.5 * _known((details[:, CHANGE:VOICED] - change.nan_to_num()).abs(), change)
    wrong = functional.binary_cross_entropy_with_logits(
        details[:, VOICED:], flags.nan_to_num(), reduction="none"
    )
    return total + 0.4 * _known(wrong, flags)


def optimise(network: nn.Module, steps: int) -> Iterator[None]:
    """Yields for each step, for the caller to compute gradients. Muon suits the wide matrices."""
    wide = [p for p in network.parameters() if p.ndim == 2 and min(p.shape) >= 64]
    rest = [p for p in network.parameters() if p.ndim != 2 or min(p.shape) < 64]
    muon, adam = Muon(wide, _DECAY), torch.optim.AdamW(rest, weight_decay=0, fused=True)
    for step in trange(steps, desc="core", mininterval=20):
        network.zero_grad()
        yield
        pace = min((step + 1) / 50, 1.001 - step / steps)
        adam.param_groups[0]["lr"] = 0.4 * _RATE * pace
        adam.step()
        muon.step(_RATE * pace)
    network.eval()


def train(core: Core, rounds: Iterable[Examples], steps: int) -> None:
    def compact(examples: Examples) -> Examples:
        return examples | {"features": core.whiten(examples["features"]).half().numpy()}

    examples, rng = join(map(compact, rounds)), np.random.default_rng(0)
    draws = np.repeat(np.arange(len(examples["domain"])), _DRAWS[examples["domain"]])
    for _ in optimise(core, steps):
        rows = draws[rng.integers(len(draws), size=BATCH)]
        batch = {name: torch.from_numpy(values.take(rows, 0)) for name, values in examples.items()}
        loss(core(batch["features"].float(), batch["poles"].numpy()), batch).backward()


@torch.no_grad()
def calibrate(core: Core, tune: Examples) -> None:
    """Scales the uncertainties to fit real voices that training never heard."""
    places, details = core.infer(tune)
    miss = (places - to_place(torch.from_numpy(tune["formants"]))).abs() / CELLS_A_NEPER
    excess = (torch.log(miss + 1e-4) - details[:, UNCERTAINTY:BANDWIDTH]).numpy()
    real = (tune["domain"] == DOMAINS.index(name) for name in ("open speech", "Hillenbrand"))
    shifts = torch.zeros(DETAILS)
    shifts[UNCERTAINTY:BANDWIDTH] = torch.tensor(
        np.mean([np.nanquantile(excess[rows], WITHIN, axis=0) for rows in real], axis=0)
    )
    shifts[VOICED:] = _LEANINGS
    core.head.bias[4:] += shifts / DETAIL_SCALES
