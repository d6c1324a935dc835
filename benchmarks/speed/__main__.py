"""Measures cost and latency beside the peers. Run it on a quiet machine."""

import dataclasses
import json
from pathlib import Path
from typing import Any

import click
import numpy as np
from matplotlib.figure import Figure

from benchmarks import page
from benchmarks.landmarks.scores import score
from benchmarks.report import print_table
from benchmarks.speed import cost, latency
from models import corpora
from models.landmarks.speech import Speech, load

PLOTTED = ("`track`, 60", "`analyze`, 60", "`estimate", "vowels", "every event")


def spread(milliseconds: Any) -> list[float]:
    return [round(value, 3) for value in np.percentile(milliseconds, [50, 95, 99, 100])]


def measure_cost(speech: np.ndarray) -> list[cost.Result]:
    jobs = (
        cost.whole_sounds,
        cost.segments,
        cost.streaming,
        cost.networks,
        cost.many_streams,
        cost.commands,
    )
    results = [result for job in jobs for result in job(speech)]
    rows = (
        [r.job, r.unit, f"{r.ours:.3g}", r.peer]
        + ([f"{r.theirs:.4g}", f"{r.theirs / r.ours:.1f}x"] if r.peer else ["", ""])
        for r in results
    )
    print_table("Cost", "job | unit | rtfront | peer | its figure | ratio", rows)
    return results


def measure_latency(sentences: list[Speech], speech: np.ndarray) -> dict[str, Any]:
    runs = dict(latency.runs(speech))
    totals = {
        name: spread(run.milliseconds("sounded_at", "received_at")) for name, run in runs.items()
    }
    budget = {"look-ahead and decision": spread(score(sentences).tally.delays)}
    for road in ("stdin with stopwatches, idle", "microphone, idle", "microphone, all cores busy"):
        budget |= {f"{road}: {n}": spread(ms) for n, ms in latency.stages(runs[road]).items()}
    usage = {name: [run.cpu_percent, run.megabytes] for name, run in runs.items()}
    header = "p50, ms | p95 | p99 | most"
    rows = ([name, *map(str, totals[name]), *usage[name]] for name in runs)
    print_table("Deciding sound to subscriber", f"road | {header} | CPU % | MB", rows)
    print_table("Budget", f"stage | {header}", ([n, *map(str, ms)] for n, ms in budget.items()))
    return {"latency_ms": totals, "budget_ms": budget, "cpu_percent_and_megabytes": usage}


def draw(ratios: dict[str, float], path: Path) -> None:
    figure = Figure((7.5, 0.8 + 0.28 * len(ratios)), layout="constrained")
    axes = figure.subplots()
    axes.bar_label(axes.barh(list(ratios), list(ratios.values())), fmt="%.1fx", padding=3)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.invert_yaxis()
    axes.set_xlabel("the peer's time over rtfront's")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110)


@click.command(help=__doc__)
@click.option("--only", type=click.Choice(["cost", "latency", "page"]))
@click.option("--seconds", default=8, show_default=True, help="Of speech, in each latency run.")
@click.option("--out", default="build", type=Path, help="For speed.json and speed.png.")
def main(only: str | None, seconds: int, out: Path) -> None:
    sentences = [load(utterance) for utterance in corpora.timit()]
    speech = np.concatenate([sentence.samples for sentence in sentences[3::4]])
    results: dict[str, Any] = {}
    ratios = {}
    if only in (None, "cost"):
        costs = measure_cost(speech[: 60 * corpora.RATE])
        results["cost"] = [dataclasses.asdict(result) for result in costs]
        plotted = (r for r in costs if r.peer and r.job.startswith(PLOTTED))
        ratios = {f"{r.job.replace('`', '')} / {r.peer}": r.theirs / r.ours for r in plotted}
    if only in (None, "latency"):
        results |= measure_latency(sentences, speech[: seconds * corpora.RATE])
        ours, relay = (results["latency_ms"][f"{n}, idle"][0] for n in ("stdin", "Praat relay"))
        ratios["stdin to subscriber, median / Praat relay"] = relay / ours
    if only in (None, "page"):
        print("\n`rtfront live` from a microphone\n")
        page.main()
    out.mkdir(parents=True, exist_ok=True)
    (out / "speed.json").write_text(json.dumps(results, indent=1))
    if ratios:
        draw(ratios, out / "speed.png")


if __name__ == "__main__":
    main()
