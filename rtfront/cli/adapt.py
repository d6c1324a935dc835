"""`rtfront adapt`"""

from pathlib import Path
from typing import Any

import click

from rtfront.cli.options import channel_option, model_option, overwrite_option
from rtfront.cli.table_options import column_option


@click.command("adapt")
@click.argument("corrections", type=click.Path(readable=False, path_type=Path))
@click.option(
    "-o",
    "--output",
    type=click.Path(readable=False, path_type=Path),
    help="The model to write.  [default: the table's name, with .onnx]",
)
@column_option
@overwrite_option
@model_option
@channel_option
def command(corrections: Path, **options: Any) -> None:
    """Fits the formant model to your own corrected measurements.

    CORRECTIONS is a CSV file with the columns file, start, end (seconds), f1, f2 and optionally
    f3 and f4 (Hz). Other commands load the result with --model.
    """
    from rtfront.edges.adapt.adapt import adapt

    click.echo(adapt(corrections, **options))
