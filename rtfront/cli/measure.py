"""`rtfront measure`"""

from pathlib import Path
from typing import Any

import click

from rtfront.cli.corpus_options import corpus_options
from rtfront.cli.options import channel_option, model_option


@click.command("measure")
@click.argument(
    "paths",
    metavar="AUDIO...",
    nargs=-1,
    required=True,
    type=click.Path(readable=False, path_type=Path),
)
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
    help="The labels to measure.  [default: the vowels of ARPABET and IPA]",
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
    metavar="folder|file|REGEX",
    help="Who speaks, where the tier's name doesn't say.  [default: the subfolder, or the file]",
)
@click.option(
    "--normalize",
    type=click.Choice(["lobanov"], case_sensitive=False),
    help="Add F1 to F3 as z-scores within each speaker.",
)
@corpus_options("jsonl", "csv", plot="Draw the vowel chart (.png, .pdf or .svg).")
@channel_option
@model_option
def command(textgrid: Path | None, **options: Any) -> int:
    """Measures the vowels that TextGrids label, in sound files and folders."""
    from rtfront.cli.batch import Batch
    from rtfront.edges.corpus.measure import MeasureTask

    names = ("tier", "vowels", "points", "speaker", "normalize", "channel", "model")
    task = MeasureTask(**{name: options.pop(name) for name in names})
    return 0 if Batch(**options).measure(task, textgrid) else 1
