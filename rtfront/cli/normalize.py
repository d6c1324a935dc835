"""`rtfront normalize`"""

from pathlib import Path

import click

from rtfront.cli.options import overwrite_option
from rtfront.cli.table_options import METHODS, table_argument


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
@overwrite_option
def command(table: Path, methods: tuple[str, ...], output: Path | None, overwrite: bool) -> None:
    """Adds normalized formants to a table, without measuring again."""
    from rtfront.edges.study.normalize import write_normalized

    write_normalized(table, methods, output, overwrite)
