"""Repeats Dissen and Keshet's experiment in domain adaptation, on the domains at hand."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from benchmarks.formants.scores import mean_error, slashed
from benchmarks.tables import IMAGES, Rows, table
from models import corpora
from models.formants import open_speech, synthetic, vtr
from models.formants.clips import word_clip
from models.formants.examples import DOMAINS, Examples, described, of_domain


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


# The paper's own errors, on VTR and on Hillenbrand's words.
_PUBLISHED = {
    "core alone": ("48/83/109", "71/160/131"),
    "two steps": ("50/86/104", "36/100/116"),
    "joint": ("96/279/283", "71/119/129"),
}


@table(
    "training | synthetic | the core's own speech | Hillenbrand | the paper: VTR"
    " | the paper: Hillenbrand",
    long=True,
)
def adaptation(vtr: str | None = None) -> Rows:
    """`vtr` is your own copy of VTR, on which the core is then trained, as in the paper."""
    from models.formants.paper import experiment  # needs torch

    folder = Path(vtr) if vtr else None
    reliable, test = "VTR" if vtr else "open speech", domains(True, folder)
    formants, gates = experiment(reliable, domains(False, folder), test)
    for way, found in formants.items():
        scored = DOMAINS[0], reliable, DOMAINS[2]
        errors = (slashed(mean_error(found[d], test[d]["formants"])[:3]) for d in scored)
        yield [way, *errors, *_PUBLISHED[way]]
    if not vtr:
        draw(gates, IMAGES / "formant-gate.png")


def draw(gates: dict[str, np.ndarray], plot: Path) -> None:
    figure = Figure(figsize=(6, 2.6), layout="constrained")
    axes = figure.subplots()
    for name, gate in gates.items():
        axes.hist(gate.ravel(), 40, range=(0, 1), density=True, histtype="step", lw=1.5, label=name)
    axes.set(xlabel="gate s after two-step training", ylabel="density")
    axes.legend(frameon=False)
    figure.savefig(plot, dpi=110)
