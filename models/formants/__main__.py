"""Trains the formant network: the core, then the adapter with the core frozen."""

from pathlib import Path

import click
import numpy as np
import torch

from models.formants import examples, training, vtr
from models.formants.export import export
from models.formants.network import Core, to_hertz, whitening
from rtfront.analysis.formants import adapter
from rtfront.analysis.formants.model import SHIPPED, load_model

FIRST, SECOND = (208, 192, 160, 128), (128, 128)
_ADAPTER_WINDOWS = 15000  # of each domain


@click.command(help=__doc__)
@click.option("--rounds", default=7, show_default=True, help="Of examples, each about 320,000.")
@click.option("--scale", default=1.0, show_default=True, help="Of the steps.")
@click.option("--teacher", type=click.Path(path_type=Path), help="[default: the shipped model]")
@click.option("--output", type=click.Path(path_type=Path), help="[default: the shipped model]")
@click.option(
    "--vtr",
    "vtr_folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Also learn from your own copy of the VTR corpus.",
)
def main(
    rounds: int, scale: float, teacher: Path | None, output: Path | None, vtr_folder: Path | None
) -> None:
    if vtr_folder and not output:
        raise click.UsageError("What is made from VTR may not be shipped, so give an --output.")
    torch.set_num_threads(1)
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    corrected = vtr.clips(vtr_folder, held_out=False) if vtr_folder else []
    earlier = load_model(teacher)

    def one_round(seed: int) -> examples.Examples:
        cuts = examples.cached("train", seed)
        if corrected:
            cuts += examples.of_vtr(corrected, seed)
        return examples.described(examples.taught(one, earlier) for one in cuts)

    sample, tune = one_round(0), examples.described(examples.cached("tune", 0))
    core = Core(*whitening(sample["features"], FIRST[0]), FIRST[1:], SECOND)
    training.train(core, map(one_round, range(rounds)), scale)
    training.calibrate(core, tune)

    # The adapter sees every domain equally, and is never told which a window is from.
    domains = (np.flatnonzero(sample["domain"] == d) for d in np.unique(sample["domain"]))
    rows = np.concatenate([rng.choice(domain, _ADAPTER_WINDOWS) for domain in domains])
    sample = {name: values[rows] for name, values in sample.items()}
    formants = to_hertz(core.infer(sample)[0]).numpy()
    fitted = adapter.fit(
        adapter.identity(len(core.mean)), sample["features"], formants, sample["formants"]
    )

    formants = to_hertz(core.infer(tune)[0]).numpy()
    for step, found in (("core", formants), ("adapted", fitted.apply(tune["features"], formants))):
        for domain in np.unique(tune["domain"]):
            errors = np.nanmean(np.abs(found - tune["formants"])[tune["domain"] == domain], axis=0)
            print(f"{step}, {examples.DOMAINS[domain]}, tuning part: {errors.round(1)} Hz")
    (output or SHIPPED).write_bytes(export(core, fitted))


if __name__ == "__main__":
    main()
