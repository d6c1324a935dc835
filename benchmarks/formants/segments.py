"""Scores the formant estimator beside Praat and Fast Track."""

import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import soundfile
from matplotlib.figure import Figure

import rtfront
from benchmarks.formants import peers
from benchmarks.formants.scores import fields, mean_error, slashed, within
from benchmarks.formants.tokens import Token, conditions
from benchmarks.tables import IMAGES, Rows, table
from models.corpora import Part

FAST_TRACK_TOKENS = 100
Errors = dict[str, dict[str, np.ndarray]]  # by condition, then by estimator
token_sets = cache(conditions)


def ours(tokens: list[Token], model: str | Path | None) -> list[rtfront.Formants]:
    return [rtfront.estimate_formants(t.samples(), t.rate, model=model) for t in tokens]


def truth_of(tokens: list[Token]) -> np.ndarray:
    return np.array([token.truth for token in tokens])


@table(
    "vowels | count | rtfront | Praat, told | Praat, default | ratio to told | "
    "% of F1/F2 within 8% | % within the uncertainty"
)
def against_praat(part: Part = "test", model: str | None = None) -> Rows:
    errors = {}
    for name, tokens in token_sets(part).items():
        if not tokens:
            continue
        found, truth = ours(tokens, model), truth_of(tokens)
        hertz = fields(found, "f{}")
        errors[name] = these = {
            "rtfront": mean_error(hertz, truth),
            "Praat, told": mean_error(np.array([peers.praat(t) for t in tokens]), truth),
            "Praat, default": mean_error(np.array([peers.praat(t, 5500) for t in tokens]), truth),
        }
        ratio = f"{np.mean(these['rtfront'] / these['Praat, told']):.2f}"
        near = slashed(within(hertz, truth, 0.08 * truth)[:2])
        covered = slashed(within(hertz, truth, fields(found, "f{}_uncertainty")))
        yield [name, len(tokens), *map(slashed, these.values()), ratio, near, covered]
    if part == "test" and model is None:
        draw(errors, IMAGES / "formant-errors.png")


@table("vowels | rtfront | Fast Track")
def against_fast_track(part: Part = "test", model: str | None = None) -> Rows:
    """fasttrackpy with its defaults, on 100 of the words and 50 ms on each side. It is meant for
    whole vowels, and may do better on those.
    """
    sets = token_sets(part)
    for name in ("words", "words, noise at 10 dB"):
        picks = np.random.default_rng(0).permutation(len(sets[name]))[:FAST_TRACK_TOKENS]
        tokens = [sets[name][pick] for pick in picks]
        theirs = np.array([peers.fast_track(token) for token in tokens])
        estimates = (fields(ours(tokens, model), "f{}"), theirs)
        yield [name, *(slashed(mean_error(found, truth_of(tokens))) for found in estimates)]


@table("vowels | % of F0 within 5% of Praat's on the clean sound | % with no F4")
def other_fields(part: Part = "test", model: str | None = None) -> Rows:
    sets = token_sets(part)
    for name in ("words", "words, noise at 10 dB", "words, telephone", "sentences"):
        found = ours(sets[name], model)
        clean = sets[name.split(",")[0]]
        f0 = np.array([peers.praat_f0(token) for token in clean])
        near = within(np.array([f.f0 for f in found], float), f0, 0.05 * f0)
        yield [name, float(near), 100 * float(np.mean([f.f4 is None for f in found]))]


@table("rows | error")
def adapted(part: Part = "test", model: str | None = None) -> Rows:
    """A shifted domain, as if measured by another convention. Other tokens score each fit."""
    tokens = token_sets(part)["words"]
    shifted = truth_of(tokens) * [1.08, 0.95, 1] + [0, 0, 120]
    scored = len(tokens) // 2

    def error(path: str | Path | None) -> str:
        return slashed(mean_error(fields(ours(tokens[scored:], path), "f{}"), shifted[scored:]))

    yield [0, error(model)]
    with tempfile.TemporaryDirectory() as folder:
        lines, listing = ["file,start,end,f1,f2,f3"], Path(folder, "corrections.csv")
        for n in np.random.default_rng(0).permutation(scored)[:50]:
            soundfile.write(Path(folder, f"{n}.wav"), tokens[n].recording, tokens[n].rate)
            lines.append(
                ",".join(map(str, [f"{n}.wav", tokens[n].start, tokens[n].end, *shifted[n]]))
            )
        for count in (10, 50):
            listing.write_text("\n".join(lines[: count + 1]))
            yield [count, error(rtfront.adapt(listing, model=model).path)]


def draw(errors: Errors, path: Path) -> None:
    names = [name for name in errors if name.startswith(("words,", "synthetic"))]
    figure = Figure(figsize=(9, 5), layout="constrained")
    for n, axes in enumerate(figure.subplots(1, 3, sharey=True)):
        for offset, (who, colour) in enumerate(
            [("rtfront", "#1565c0"), ("Praat, told", "#b0b0b0")]
        ):
            values = [errors[name][who][n] for name in names]
            axes.barh(np.arange(len(names)) + 0.4 * offset, values, 0.4, color=colour, label=who)
        axes.set(xlabel=f"F{n + 1}: mean absolute error, Hz", ylim=(len(names), -0.6))
        axes.set_yticks(np.arange(len(names)) + 0.2, names)
        axes.spines[["top", "right"]].set_visible(False)
    figure.axes[-1].legend(frameon=False)
    figure.savefig(path, dpi=100)
