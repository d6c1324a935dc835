"""`rtfront normalize`"""

from pathlib import Path
from typing import Any

import click

from rtfront.cli.options import overwrite_option
from rtfront.cli.table_options import METHODS, column_option, speaker_option, table_argument


@click.command("normalize")
@table_argument
@click.option(
    "--method",
    "--normalize",
    "methods",
    multiple=True,
    default=["lobanov"],
    show_default=True,
    metavar="|".join(METHODS),
    help="May be repeated.",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="OUT",
    help="A .csv or .jsonl file.  [default: stdout]",
)
@speaker_option
@column_option
@overwrite_option
def command(table: Path, **options: Any) -> None:
    """Adds normalized formants to a table, without measuring again."""
    from rtfront.edges.study.normalize import write_normalized

    if write_normalized(table, **options):
        note = f"{table} has changed since its record was written, so that is not carried on."
        click.echo(note, err=True)
