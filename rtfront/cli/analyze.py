"""`rtfront analyze`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from rtfront.cli.corpus_options import corpus_options, plot_option
from rtfront.cli.options import analysis_options, kind_options
from rtfront.cli.vowel_options import vowels_option

if TYPE_CHECKING:
    from rtfront.analysis.kinds import Kinds
    from rtfront.analysis.phones.inventories import Inventory
    from rtfront.analysis.settings import Settings
    from rtfront.edges.jobs.batch import Batch


@click.command("analyze")
@corpus_options("jsonl", "csv", "textgrid", "lm")
@kind_options
@click.option(
    "--whole-vowels", is_flag=True, help="Add each vowel's end, duration and middle's formants."
)
@click.option("--features", is_flag=True, help="Add each vowel's LAFF features.")
@vowels_option
@plot_option(
    "Draw one recording's spectrogram, or the vowel chart of several (.png, .pdf or .svg)."
)
@click.option(
    "--summary",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write each recording's vowel count, rates and pauses as CSV.",
)
@analysis_options
def command(
    batch: "Batch",
    settings: "Settings",
    kinds: "Kinds",
    whole_vowels: bool,
    features: bool,
    vowels: "Inventory | None",
    plot: Path | None,
    summary: Path | None,
) -> None:
    """Finds and measures the vowels of sound files and folders."""
    from rtfront.edges.corpus.analyze_corpus import SUMMARY_COLUMNS, AnalyzeTask

    task = AnalyzeTask(settings, kinds, whole_vowels, features, vowels)
    task.check_format(batch.format)
    recordings = batch.find_sounds()
    chart = None
    if plot:
        from rtfront.edges.displays.plots.recording import plot_recording
        from rtfront.edges.displays.plots.vowels import VowelChart

        chart = VowelChart() if len(recordings) > 1 else None
    summaries = batch.run(task, recordings, [plot, summary], chart.add if chart else None)
    if summaries and batch.output and batch.format in ("jsonl", "csv"):
        task.record(batch.output, recordings, summaries)
    if summary and summaries:
        rows = [row for recording in summaries for row in recording["speakers"]]
        batch.write_summaries(summary, SUMMARY_COLUMNS, rows)
    if plot and summaries:
        if chart:
            chart.save(plot)
        else:
            plot_recording(recordings[0], dict(settings), plot, consonants="consonants" in kinds)
