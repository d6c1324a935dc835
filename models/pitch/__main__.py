"""Trains the network that picks F0 among its candidates."""

from pathlib import Path

import click
import numpy as np
import torch
from torch import Tensor, nn
from tqdm import trange

from models.cache import cached
from models.formants.network import stack
from models.pitch import examples
from rtfront._kernels.pitch import SCORER_WIDTHS
from rtfront.analysis.formants.pitch import SHIPPED

_BATCH = 512
_NEAR = 0.07  # a candidate within this share of the true F0 is right


def choices(network: nn.Module, cues: np.ndarray, f0: np.ndarray) -> tuple[Tensor, Tensor]:
    """The log probability of each candidate and then of none, and which of those are right."""
    periods = torch.from_numpy(cues[:, 0])
    scores = network(torch.from_numpy(cues[:, 1:]).mT)[..., 0].masked_fill(periods == 0, -1e4)
    right = (periods * torch.from_numpy(f0)[:, None] / 8000 - 1).abs() < _NEAR
    right = torch.cat([right, ~right.any(1, keepdim=True)], 1)
    return nn.functional.pad(scores, (0, 1)).log_softmax(1), right


def train(data: dict[str, np.ndarray], steps: int) -> nn.Module:
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    network = nn.Sequential(stack(*SCORER_WIDTHS), nn.Linear(SCORER_WIDTHS[-1], 1))
    optimiser = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.99), fused=True)
    for step in trange(steps, mininterval=5):
        rows = rng.integers(len(data["f0"]), size=_BATCH)
        chances, right = choices(network, data["cues"][rows], data["f0"][rows])
        optimiser.zero_grad()
        (-chances.masked_fill(~right, -1e4).logsumexp(1).mean()).backward()
        optimiser.param_groups[0]["lr"] = 0.015 * min((step + 1) / 100, 1 - step / steps)
        optimiser.step()
    return network


@torch.no_grad()
def report(network: nn.Module, tune: dict[str, np.ndarray]) -> None:
    chances, right = choices(network, tune["cues"], tune["f0"])
    chance, best = chances[:, :-1].exp().max(1)
    is_right, voiced = right.gather(1, best[:, None])[:, 0].numpy(), tune["f0"] > 0
    findable = (tune["f0"] >= 45) & (tune["f0"] <= 1050)
    print("tuning part, % at each least probability: right / wrong / given though unvoiced")
    for source, name in enumerate(examples.SOURCES):
        for degraded in (0, 1):
            rows = (tune["source"] == source) & (tune["degraded"] == degraded)
            cells = []
            for least in (0.5, 0.7, 0.9):
                given = chance.numpy() >= least
                groups = [(is_right, findable), (~is_right, findable), (~voiced, ~voiced)]
                shares = (100 * (given & a)[rows & among].mean() for a, among in groups)
                cells.append(f"{least}: " + " / ".join(f"{share:.1f}" for share in shares))
            print(f"{name}{', degraded' * degraded}:", *cells, sep="   ")


@click.command(help=__doc__)
@click.option("--steps", default=16000, show_default=True)
@click.option("--output", type=click.Path(path_type=Path), help="[default: the shipped weights]")
def main(steps: int, output: Path | None) -> None:
    torch.set_num_threads(1)
    network = train(cached("pitch-examples-train", lambda: examples.make("train")), steps)
    report(network, cached("pitch-examples-tune", lambda: examples.make("tune")))
    layers = (layer for layer in network.modules() if isinstance(layer, nn.Linear))
    first, second, last = (torch.column_stack([n.weight, n.bias]).detach().numpy() for n in layers)
    np.savez(output or SHIPPED, first=first, second=second, last=last)


if __name__ == "__main__":
    main()
