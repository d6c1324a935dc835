"""Howitt's detectors, trained again, on rtfront's tracker. Draws error against delay."""

import dataclasses
import itertools
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from benchmarks.landmarks import study
from benchmarks.landmarks.scores import COLUMNS, columns, score
from benchmarks.tables import ROOT, Rows, table
from models import corpora
from models.landmarks.listening import BAND_ONLY
from models.landmarks.scoring import Tally
from models.landmarks.speech import Speech, load
from models.teacher.pupil import aligned
from rtfront.analysis.landmarks import detectors

# A tracker that waits for a deeper fall, or through a longer plateau, is surer and later.
PATIENCE = [(0.5, 2), (1.0, 3), (2.5, 7), (4.0, 10), (6.0, 14)]


def with_thresholds(detector: detectors.Detector, train: list[Speech], test: list[Speech]) -> Tally:
    """A peak fires if its level, height and duration each pass a threshold, chosen on `train`."""
    from models.landmarks import mlp  # needs torch

    candidates = mlp.collect(train, detector)
    cues = candidates.cues[:, :3]
    choices = np.quantile(cues, np.linspace(0, 0.55, 12), axis=0).T
    best = min(
        itertools.product(*choices), key=lambda at: candidates.error(np.all(cues >= at, axis=1))
    )
    return study.tally_of(detector, test, lambda heard: np.all(heard.cues[:, :3] >= best, axis=1))


def draw(curve: list[Tally], points: dict[str, Tally], path: Path) -> None:
    figure = Figure((6.4, 3.8), layout="constrained")
    axes = figure.subplots()
    delays, errors = [np.median(t.delays) for t in curve], [t.strict for t in curve]
    axes.plot(delays, errors, "o-", color="grey", label="thresholds, as the tracker waits longer")
    for (name, tally), marker in zip(points.items(), "s*", strict=True):
        axes.plot(np.median(tally.delays), tally.strict, marker, markersize=11, label=name)
    axes.set(xlabel="median delay after the vowel's middle (ms)", ylabel="strict error (%)")
    axes.set(xlim=(0, None), ylim=(0, None), title="Landmark error against delay, TIMIT sample")
    axes.legend(loc="lower left", frameon=False)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110)


@table(f"detector | {COLUMNS}", long=True)
def retrained() -> Rows:
    from models.landmarks import mlp  # needs torch

    train = [load(u) for u in aligned("librispeech-unlabelled", "train")]
    test = [load(utterance) for utterance in corpora.timit()]
    candidates = mlp.collect(train, BAND_ONLY)
    trained = mlp.backpropagate_paper(candidates, seed=0)
    annealed = study.tally_of(detectors.paper(mlp.anneal(trained, candidates, seed=0)), test)
    shipped = score(test).tally
    tallies = {
        "band contour, three thresholds": with_thresholds(BAND_ONLY, train, test),
        "two hidden units, backpropagation": study.tally_of(detectors.paper(trained), test),
        "and annealing": annealed,
    }
    yield from ([name, *columns(tally)] for name, tally in tallies.items())

    trackers = (BAND_ONLY.tracker._replace(fall=fall, plateau=wait) for fall, wait in PATIENCE)
    curve = [
        with_thresholds(dataclasses.replace(BAND_ONLY, tracker=t), train, test) for t in trackers
    ]
    plot = ROOT / "build/error-against-delay.png"
    plot.parent.mkdir(exist_ok=True)
    draw(curve, {"two-unit MLP": annealed, "the default detector": shipped}, plot)
