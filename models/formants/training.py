"""The first of the two steps: trains the core."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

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
_DECAY = 0.015
# An error of 1% matters more in a higher formant, until F4, whose labels are poor.
_IMPORTANCE = torch.tensor([0.8, 1.2, 1.4, 0.6])
_IMITATED = torch.tensor([1.5, 1.2, 1.4, 0.4])
# Log odds added to "voiced", "F3 is out of band" and "F4 is": withhold F3 only when sure.
_LEANINGS = torch.tensor([0.0, -2.0, 0.5])
WITHIN = 2 / 3  # the share of errors that the uncertainty should hold


class Phase(NamedTuple):
    steps: int
    rate: float
    draws: tuple[int, ...]  # how often a window of each of DOMAINS is drawn
    precision: float  # the added weight of errors below 2%
    imitation: float  # the weight of the teacher's formants


# Noise and odd voices make the large errors, so the second phase attends to clear, real speech.
# That learns the labels' accidents too, which the third evens out against another network's view.
PHASES = (
    Phase(32000, 0.01, (1, 1, 2, 2), 0, 0),
    Phase(12000, 0.005, (1, 2, 5, 5), 6, 0),
    Phase(5000, 0.003, (1, 2, 6, 6), 2, 6),
)


def _known(error: Tensor, label: Tensor) -> Tensor:
    return (error * label.isfinite()).mean()


def loss(
    outputs: tuple[Tensor, Tensor, Tensor, Tensor], labels: dict[str, Tensor], phase: Phase
) -> Tensor:
    coarse, fine, details, near = outputs
    truth = to_place(labels["formants"])
    miss = (fine - truth.nan_to_num()).abs()
    # Gross errors count less than in proportion, since many of them are the label's.
    total = _known(_IMPORTANCE * 4 * torch.log1p(miss / 4), truth)
    total += phase.precision * _known(_IMPORTANCE * 0.5 * torch.log1p(miss / 0.5), truth)
    taught = to_place(labels["taught"])
    apart = torch.log1p((fine - taught.nan_to_num()).abs())
    total += phase.imitation * _known(_IMITATED * apart, taught)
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


def optimise(network: nn.Module, steps: int, rate: float) -> Iterator[None]:
    """Yields for each step, for the caller to compute gradients. Muon suits the wide matrices."""
    wide = [p for p in network.parameters() if p.ndim == 2 and min(p.shape) >= 64]
    rest = [p for p in network.parameters() if p.ndim != 2 or min(p.shape) < 64]
    muon, adam = Muon(wide, _DECAY), torch.optim.AdamW(rest, weight_decay=0, fused=True)
    for step in trange(steps, desc="core", mininterval=20):
        network.zero_grad()
        yield
        pace = min((step + 1) / 50, 1.001 - step / steps)
        adam.param_groups[0]["lr"] = 0.4 * rate * pace
        adam.step()
        muon.step(rate * pace)
    network.eval()


def train(core: Core, rounds: Iterable[Examples], scale: float) -> None:
    def compact(examples: Examples) -> Examples:
        return examples | {"features": core.whiten(examples["features"]).half().numpy()}

    examples, rng = join(map(compact, rounds)), np.random.default_rng(0)
    for phase in PHASES:
        domains = examples["domain"]
        draws = np.repeat(np.arange(len(domains)), np.take(phase.draws, domains))
        for _ in optimise(core, int(scale * phase.steps), phase.rate):
            rows = draws[rng.integers(len(draws), size=BATCH)]
            batch = {name: torch.from_numpy(kept.take(rows, 0)) for name, kept in examples.items()}
            outputs = core(batch["features"].float(), batch["poles"].numpy())
            loss(outputs, batch, phase).backward()


@torch.no_grad()
def calibrate(core: Core, tune: Examples) -> None:
    """Scales the uncertainties to fit corrected words of voices that training never heard."""
    places, details = core.infer(tune)
    miss = (places - to_place(torch.from_numpy(tune["formants"]))).abs() / CELLS_A_NEPER
    excess = (torch.log(miss + 1e-4) - details[:, UNCERTAINTY:BANDWIDTH]).numpy()
    corrected = excess[tune["domain"] == DOMAINS.index("Hillenbrand")]
    shifts = torch.zeros(DETAILS)
    shifts[UNCERTAINTY:BANDWIDTH] = torch.tensor(np.nanquantile(corrected, WITHIN, axis=0))
    shifts[VOICED:] = _LEANINGS
    core.head.bias[4:] += shifts / DETAIL_SCALES
