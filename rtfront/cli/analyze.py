"""`rtfront analyze`"""

from pathlib import Path
from typing import Any

import click

from rtfront.cli.corpus_options import corpus_options
from rtfront.cli.options import analysis_options


@click.command("analyze")
@click.argument("paths", nargs=-1, required=True, type=click.Path(readable=False, path_type=Path))
@corpus_options(
    "jsonl",
    "csv",
    "textgrid",
    "lm",
    plot="Draw one recording's spectrogram, or the vowel chart of several (.png, .pdf or .svg).",
)
@click.option(
    "--summary",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write each recording's vowel count and speaking rate as CSV.",
)
@click.option("--features", is_flag=True, help="Add each vowel's LAFF features.")
@analysis_options
def command(settings: dict[str, Any], summary: Path | None, features: bool, **options: Any) -> int:
    """Finds and measures the vowels of sound files and folders."""
    from rtfront.cli.batch import Batch

    return 0 if Batch(**options).analyze(settings, summary, features) else 1
