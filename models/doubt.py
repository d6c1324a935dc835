"""Fits the regression of `rtfront/analysis/statistics/doubt.py`.

It learns from Hillenbrand's training talkers, clean and in the training noises, which of the
shipped formant model's values are wrong.
"""

import tempfile
from pathlib import Path

import numpy as np
import soundfile
from praatio import textgrid
from scipy.special import expit

import rtfront
from models import acoustics, corpora
from models.corpora import RATE, Part, Word
from models.provenance import Run
from rtfront.analysis.statistics.doubt import PROBES, cues, jumps
from rtfront.edges.tables.derived import Measurements
from rtfront.edges.tables.reading import load_table
from rtfront.edges.tables.table import Table

WRONG = 0.15  # of the true frequency
_POINTS = (20, 50, 80)


def write_words(
    words: list[Word], part: Part, snr_db: float | None, folder: Path, seed: int = 0
) -> list[Path]:
    """As a study: a subfolder for each talker, and a TextGrid beside each word."""
    rng, noises, paths = np.random.default_rng(seed), corpora.noises(part), []
    for word in words:
        samples = corpora.read(word.path)
        if snr_db is not None:
            samples = acoustics.mix(samples, noises[rng.integers(len(noises))], snr_db)
        paths.append(path := folder / word.speaker / word.path.name)
        path.parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(path, samples, RATE, "FLOAT")
        grid = textgrid.Textgrid()
        grid.addTier(textgrid.IntervalTier("phones", word.phones, 0, len(samples) / RATE))
        grid.save(str(path.with_suffix(".TextGrid")), "short_textgrid", includeBlankSpaces=True)
    return paths


def measure_words(
    words: list[Word], part: Part, snr_db: float | None, points: list[float], seed: int = 0
) -> Table:
    with tempfile.TemporaryDirectory() as folder:
        paths = write_words(words, part, snr_db, Path(folder), seed)
        return load_table(rtfront.measure(paths, points=points, speaker="folder"), ["f1"])


def examples(words: list[Word], snr_db: float | None, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The inputs of the regression for each formant of each point, and whether that is wrong."""
    points = sorted({*_POINTS, *PROBES})
    table = measure_words(words, "train", snr_db, points, seed)
    at_probes = table.formants().reshape(len(words), -1, 3)[:, list(map(points.index, PROBES))]
    rows = Measurements.of_table(
        table.only(np.flatnonzero(np.isin(table.numbers("point"), _POINTS)).tolist())
    )
    hertz = rows.hertz
    leaps = jumps(hertz, rows.points, at_probes.repeat(len(_POINTS), axis=0))
    found = cues(hertz, rows.uncertainty, leaps, rows.speakers, rows.targets)
    inputs = np.concatenate([found, np.broadcast_to(np.eye(3), found.shape)], axis=2)
    errors = hertz / [word.contour[point // 10 - 1] for word in words for point in _POINTS] - 1
    return inputs[np.isfinite(errors)], np.abs(errors[np.isfinite(errors)]) > WRONG


def doubt(run: Run) -> dict[str, np.ndarray]:
    words = corpora.hillenbrand("train")
    parts = [examples(words, snr_db, run.seed + n) for n, snr_db in enumerate((None, 10, 5, 0))]
    inputs, wrong = map(np.concatenate, zip(*parts, strict=True))
    weights = np.zeros(inputs.shape[1])
    for _ in range(20):  # Newton's method
        chances = expit(inputs @ weights)
        curvature = (inputs.T * chances * (1 - chances)) @ inputs
        weights += np.linalg.solve(curvature, inputs.T @ (wrong - chances))
    return {"weights": weights[:3], "biases": weights[3:]}
