"""`rtfront measure`"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rtfront.cli.corpus_options import corpus_options, plot_option
from rtfront.cli.options import channel_option, model_option
from rtfront.edges.labels.alphabets import ALPHABETS

if TYPE_CHECKING:
    from rtfront.edges.corpus.batch import Batch


@click.command("measure")
@corpus_options("jsonl", "csv", metavar="AUDIO...")
@click.option(
    "--textgrid",
    type=click.Path(exists=True, path_type=Path),
    help="The TextGrid, or a folder of them.  [default: the one beside each sound]",
)
@click.option(
    "--tier", multiple=True, metavar="NAME", help="A phone tier; may be repeated.  [default: found]"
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
    help="Where to measure, in percent of each vowel.",
)
@click.option(
    "--speaker",
    metavar="folder|file|tier|REGEX",
    help="Who speaks.  [default: the tier's name, or else the subfolder, or else the file]",
)
@click.option(
    "--normalize",
    type=click.Choice(["lobanov"], case_sensitive=False),
    help="Add F1 to F3 as z-scores within each speaker.",
)
@plot_option("Draw the vowel chart (.png, .pdf or .svg).")
@channel_option
@model_option
def command(batch: "Batch", textgrid: Path | None, plot: Path | None, **settings: Any) -> None:
    """Measures the vowels that TextGrids label, in sound files and folders."""
    from rtfront.edges.corpus.measure import MeasureTask

    task = MeasureTask(**settings)
    chart = None
    if plot:
        from rtfront.edges.displays.plots import VowelChart

        chart = VowelChart()
    if summaries := batch.run(
        task, batch.find_pairs(textgrid), [plot], chart.add if chart else None
    ):
        batch.report.say(task.conclude(summaries))
        if chart and plot:
            chart.save(plot)
