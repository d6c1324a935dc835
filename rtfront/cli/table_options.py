"""The options of the commands that work on a table of measurements."""

from pathlib import Path

import click

METHODS = ("lobanov", "nearey", "bark")

table_argument = click.argument(
    "table", type=click.Path(exists=True, dir_okay=False, path_type=Path)
)

column_option = click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="NAME=COLUMN",
    help="Which column holds what, such as f1=F1_20 or speaker=child; may be repeated.",
)
speaker_option = click.option(
    "--speaker",
    metavar="folder|file|tier|REGEX",
    help="Who speaks, as for `measure`.  [default: the table's column]",
)
