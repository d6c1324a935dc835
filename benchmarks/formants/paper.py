"""Repeats Dissen and Keshet's experiment in domain adaptation, on the domains at hand."""

from pathlib import Path

import click
import numpy as np
from matplotlib.figure import Figure

from benchmarks.formants.scores import mean_error, slashed
from benchmarks.report import print_table
from models import corpora
from models.formants import open_speech, synthetic, vtr
from models.formants.clips import word_clip
from models.formants.examples import DOMAINS, Examples, described, of_domain
from models.formants.paper import experiment


def domains(held_out: bool, vtr_folder: Path | None) -> dict[str, Examples]:
    """Windows of clean sound. What is held out has other speakers."""
    rng = np.random.default_rng([4, held_out])
    sources = [
        ([synthetic.synthetic_clip(rng, []) for _ in range(500 if held_out else 4000)], 0.1),
        (open_speech.labelled("librispeech-unlabelled", "tune" if held_out else "train"), 0.3),
        ([word_clip(w) for w in corpora.hillenbrand("test" if held_out else "train")], 0.5),
        *([(vtr.clips(vtr_folder, held_out), 0.5)] if vtr_folder else []),
    ]
    # Version 1 of the features starts with the paper's.
    return {DOMAINS[n]: described(of_domain(rng, n, *s), "1") for n, s in enumerate(sources)}


@click.command(help=__doc__)
@click.option(
    "--plot", type=click.Path(path_type=Path), default="formant-gate.png", show_default=True
)
@click.option(
    "--vtr",
    "vtr_folder",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Your own copy of VTR, on which the core is then trained, as in the paper.",
)
def main(plot: Path, vtr_folder: Path | None) -> None:
    reliable, test = "VTR" if vtr_folder else "open speech", domains(True, vtr_folder)
    formants, gates = experiment(reliable, domains(False, vtr_folder), test)
    print_table(
        f"Mean absolute error of F1/F2/F3 in Hz. The core learned from {reliable}.",
        " | ".join(["training", *test]),
        (
            [way, *(slashed(mean_error(found[d], test[d]["formants"])[:3]) for d in test)]
            for way, found in formants.items()
        ),
    )
    figure = Figure(figsize=(6, 2.6), layout="constrained")
    axes = figure.subplots()
    for name, gate in gates.items():
        axes.hist(gate.ravel(), 40, range=(0, 1), density=True, histtype="step", lw=1.5, label=name)
    axes.set(xlabel="gate s after two-step training", ylabel="density")
    axes.legend(frameon=False)
    figure.savefig(plot, dpi=110)


if __name__ == "__main__":
    main()
