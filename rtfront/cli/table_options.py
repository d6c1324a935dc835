"""The options of the commands that work on a table of measurements."""

from pathlib import Path

import click

METHODS = ("lobanov", "nearey", "bark")

table_argument = click.argument(
    "table", type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
