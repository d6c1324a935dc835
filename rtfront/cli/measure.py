"""`rtfront measure`"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rtfront.cli.corpus_options import corpus_options, plot_option
from rtfront.cli.options import channel_option, model_option
from rtfront.cli.table_options import METHODS
from rtfront.cli.word_options import dictionary_option, language_option
from rtfront.edges.labels.alphabets import ALPHABETS

if TYPE_CHECKING:
    from rtfront.edges.jobs.batch import Batch


@click.command("measure")
@corpus_options("jsonl", "csv", metavar="AUDIO...")
@click.option(
    "--textgrid",
    "--transcript",
    type=click.Path(exists=True, path_type=Path),
    help="The TextGrid or transcript, or a folder of them.  [default: that beside each sound]",
)
@click.option(
    "--tier",
    multiple=True,
    metavar="NAME",
    help="A tier of phones, or of points to measure at; may be repeated.  [default: found]",
)
@language_option
@dictionary_option
@click.option(
    "--consonants",
    is_flag=True,
    help="Measure the consonants instead: voice onset time and spectral moments.",
)
@click.option(
    "--vowels",
    default="",
    metavar="A,B,...",
    help="The labels to measure.  [default: all the vowels]",
)
@click.option(
    "--alphabet",
    type=click.Choice(list(ALPHABETS), case_sensitive=False),
    help="What the labels are written in.  [default: the one that fits all the files]",
)
@click.option(
    "--points",
    default="50",
    show_default=True,
    metavar="P,Q,...",
    help="Where to measure, in percent of each vowel. 10:90:10 is from 10 to 90 in steps of 10.",
)
@click.option(
    "--speaker",
    metavar="folder|file|tier|REGEX",
    help="Who speaks.  [default: the tier's name, or else the subfolder, or else the file]",
)
@click.option(
    "--normalize",
    multiple=True,
    metavar="|".join(METHODS),
    help="Add F1 to F3 on this scale; may be repeated.",
)
@click.option(
    "--dct", default=0, metavar="N", help="Add N DCT coefficients of the tracks of F1 to F3."
)
@click.option(
    "--extra-tier",
    "extra_tiers",
    multiple=True,
    metavar="NAME",
    help="Add a column with this tier's labels; may be repeated.",
)
@click.option(
    "--formant-files",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Write the vowels' tracks there, as Praat Formant files.",
)
@plot_option("Draw the vowel chart (.png, .pdf or .svg).")
@click.option(
    "--offset",
    type=float,
    metavar="SECONDS",
    help="Add this to the labels' times to get the sound's.  [default: where the labels fit]",
)
@channel_option
@model_option
def command(batch: "Batch", textgrid: Path | None, plot: Path | None, **settings: Any) -> None:
    """Measures the vowels of sound files and folders, by their TextGrids or transcripts."""
    from rtfront.edges.corpus.label_source import SUFFIXES
    from rtfront.edges.corpus.measure import measure_task
    from rtfront.edges.corpus.points import percentages
    from rtfront.edges.tables.record import record_run

    task = measure_task(**settings, overwrite=batch.overwrite)
    chart = None
    if plot and settings["consonants"]:
        raise click.UsageError("--plot draws vowels. Leave it out with --consonants.")
    if plot:
        from rtfront.edges.displays.plots.vowels import VowelChart

        chart = VowelChart()
    recordings = batch.find_pairs(textgrid, SUFFIXES)
    if summaries := batch.run(task, recordings, [plot], chart.add if chart else None):
        settings["points"] = percentages(settings["points"])
        record_run(
            batch.output, "measure", settings, recordings, summaries, task.methods(summaries)
        )
        if guessed := [word for summary in summaries for word in summary["guessed"] or ()]:
            from rtfront.edges.corpus.align_task import guessed_words

            batch.report.say(guessed_words(guessed))
        batch.report.say(task.conclude(summaries))
        if chart and plot:
            chart.save(plot)
