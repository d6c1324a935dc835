"""The first of the two steps: trains the core."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from models.formants.examples import DOMAINS, Examples
from models.formants.network import DETAIL_SCALES, ZOOM, Core, to_place
from models.training import Learner
from rtfront._kernels.readings import BANDWIDTH, CHANGE, DETAILS, UNCERTAINTY, VOICED
from rtfront._kernels.segment import CELLS_A_NEPER
from rtfront.analysis.formants.lanes import LANES

BATCH = 2048
# An error of 1% matters more in a higher formant, until F4, whose labels are poor.
_IMPORTANCE = torch.tensor([0.8, 1.2, 1.4, 0.6])
# Log odds added to "voiced", "F3 is out of band" and "F4 is": withhold F3 only when sure.
_LEANINGS = torch.tensor([0.0, -2.0, 0.5])
WITHIN = 2 / 3  # the share of errors that the uncertainty should hold


class Lesson(NamedTuple):
    steps: int
    rate: float
    draws: tuple[int, ...]  # how often a window of each of DOMAINS is drawn
    precision: float  # the added weight of errors below 2%
    # The most noise on each domain's features. Without it, corrected words are learned by heart.
    blur: tuple[float, ...]


def _known(error: Tensor, label: Tensor) -> Tensor:
    return (error * label.isfinite()).mean()


def loss(
    outputs: tuple[Tensor, Tensor, Tensor, Tensor], labels: dict[str, Tensor], precision: float
) -> Tensor:
    coarse, fine, details, near = outputs
    truth = to_place(labels["formants"])
    miss = (fine - truth.nan_to_num()).abs()
    # Gross errors count less than in proportion, since many of them are the label's.
    total = _known(_IMPORTANCE * 4 * torch.log1p(miss / 4), truth)
    total += precision * _known(_IMPORTANCE * 0.5 * torch.log1p(miss / 0.5), truth)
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


def train(core: Core, examples: Examples, lesson: Lesson, scale: float, seed: list[int]) -> None:
    """The features are whitened."""
    domains, rng = examples["domain"], np.random.default_rng(seed)
    draws = np.repeat(np.arange(len(domains)), np.take(lesson.draws, domains))

    def of_a_batch() -> Tensor:
        rows = draws[rng.integers(len(draws), size=BATCH)]
        batch = {name: torch.from_numpy(kept.take(rows, 0)) for name, kept in examples.items()}
        spread = np.take(lesson.blur, domains[rows]) * rng.random(BATCH)
        noise = rng.standard_normal(batch["features"].shape, "f4") * spread[:, None].astype("f4")
        outputs = core(batch["features"] + torch.from_numpy(noise), batch["poles"].numpy())
        return loss(outputs, batch, lesson.precision)

    wide = [p for p in core.parameters() if p.ndim == 2 and min(p.shape) >= 64]
    steps = max(round(scale * lesson.steps), 1)
    Learner(
        core, wide, steps, muon_rate=lesson.rate, adam_rate=0.4 * lesson.rate, decay=0.015
    ).learn(of_a_batch)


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
