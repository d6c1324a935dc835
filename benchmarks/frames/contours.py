"""Formants frame by frame, beside Praat told who speaks."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import parselmouth

import rtfront
from benchmarks.formants.scores import mean_error, slashed, within
from benchmarks.formants.tokens import CEILINGS
from benchmarks.tables import Rows, table
from models import acoustics, corpora
from models.corpora import NUCLEI, RATE, Part
from models.formants import synthetic
from models.formants.clips import frame_times

GLIDES = frozenset({"w", "y", "r", "l"})
_JUMP = 0.25  # from one frame to the next, as a share of the formant. No tongue is so fast


@dataclass(frozen=True)
class Contour:
    samples: np.ndarray
    times: np.ndarray
    truth: np.ndarray  # F1 to F3 at each time
    ceiling: float


def at_times(track: dict[str, np.ndarray], name: str, times: np.ndarray) -> np.ndarray:
    """Columns 1 to 3 of `name`, at the nearest frames."""
    rows = np.searchsorted(track["time"], times - 0.005).clip(max=len(track["time"]) - 1)
    return np.column_stack([track[name.format(n)][rows] for n in (1, 2, 3)])


def praat_track(samples: np.ndarray, ceiling: float) -> dict[str, np.ndarray]:
    found = parselmouth.Sound(samples.astype(float), RATE).to_formant_burg(0.01, 5, ceiling)
    columns = {f"f{n}": parselmouth.praat.call(found, "To Matrix", n).values[0] for n in (1, 2, 3)}
    return {"time": found.xs()} | {n: np.where(v > 0, v, np.nan) for n, v in columns.items()}


def conditions(part: Part) -> Iterator[tuple[str, list[Contour]]]:
    words, rng = [], np.random.default_rng([5, part == "test"])
    for word in corpora.hillenbrand(part):
        start, end, _ = word.phones[0]
        times = start + (end - start) * np.arange(1, 9) / 10
        words.append(Contour(corpora.read(word.path), times, word.contour, CEILINGS[word.group]))
    yield "words", words
    noises = corpora.noises(part)
    noisy = (acoustics.mix(w.samples, noises[n % len(noises)], 10) for n, w in enumerate(words))
    yield "words, noise at 10 dB", [replace(w, samples=next(noisy)) for w in words]
    rooms = (acoustics.reverberate(w.samples, acoustics.simulate_room(rng, 0.3, 6)) for w in words)
    yield "words, office", [replace(w, samples=next(rooms)) for w in words]
    moving = []
    for clip in (synthetic.synthetic_clip(rng, []) for _ in range(150)):
        times, scale = frame_times(clip.samples)[9:-9:2], clip.formants[:, 3].mean() / 3500
        samples = np.pad(clip.samples, RATE // 5)
        moving.append(Contour(samples, times + 0.2, clip.formants[9:-9:2, :3], 5000 * scale))
    yield "synthetic, moving", moving


@table("sound | % given | rtfront | Praat, told | ratio | % within the uncertainty")
def errors(part: Part = "test") -> Rows:
    """Both are scored on the frames where rtfront gives formants."""
    for name, contours in conditions(part):
        tracks = [(rtfront.track(contour.samples, RATE), contour.times) for contour in contours]
        hertz, uncertainty = (
            np.vstack([at_times(track, column, times) for track, times in tracks])
            for column in ("f{}", "f{}_uncertainty")
        )
        truth = np.vstack([contour.truth for contour in contours])
        theirs = [at_times(praat_track(c.samples, c.ceiling), "f{}", c.times) for c in contours]
        given = np.isfinite(hertz[:, :1])
        truth = np.where(given, truth, np.nan)
        ours, praat = mean_error(hertz, truth), mean_error(np.vstack(theirs), truth)
        held = slashed(within(hertz, truth, uncertainty))
        ratio = f"{np.mean(ours / praat):.2f}"
        yield [name, 100 * given.mean(), slashed(ours), slashed(praat), ratio, held]


@table("tracker | % with formants | % with a jump")
def in_sentences() -> Rows:
    """Of the vowels and glides in TIMIT: % with F1 to F3 at their middle, and % with a jump."""
    found: dict[str, list[tuple[bool, bool]]] = {"rtfront": [], "Praat, told": []}
    for sentence in corpora.timit():
        samples = corpora.read(sentence.path)
        ceiling = CEILINGS["men" if sentence.speaker[0] == "m" else "women"]
        tracks = rtfront.track(samples, RATE), praat_track(samples, ceiling)
        for start, end, label in sentence.phones:
            if label in NUCLEI | GLIDES:
                for track, rows in zip(tracks, found.values(), strict=True):
                    logs = np.log(at_times(track, "f{}", np.arange(start, end, 0.01)))
                    jumps = np.abs(np.diff(logs[1:], axis=0)) > _JUMP
                    rows.append((np.isfinite(logs[len(logs) // 2]).all(), jumps.any()))
    for name, rows in found.items():
        yield [name, *(100 * np.mean(rows, axis=0)).tolist()]
