"""`rtfront plot`"""

from pathlib import Path
from typing import Any

import click

from rtfront.cli.options import overwrite_option
from rtfront.cli.table_options import METHODS, column_option, speaker_option, table_argument


@click.command("plot")
@table_argument
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="OUT",
    help="A .png, .pdf or .svg file.  [default: TABLE's name with .png]",
)
@click.option(
    "--scale",
    "--normalize",
    type=click.Choice(["hz", *METHODS], case_sensitive=False),
    help="[default: the table's last normalization, or hz]",
)
@click.option("--speakers", metavar="A,B,...", help="Draw only these speakers.")
@click.option("--vowels", metavar="A,B,...", help="Draw only these vowels.")
@click.option("--pool", is_flag=True, help="Draw all the speakers in one panel.")
@speaker_option
@column_option
@overwrite_option
def command(table: Path, output: Path | None, **options: Any) -> None:
    """Draws a table's vowel chart, with a panel for each speaker."""
    from rtfront.edges.displays.plots.plot_vowels import plot_vowels

    output = output or table.with_suffix(".png")
    plot_vowels(table, output, **options)
    click.echo(f"Wrote {output}", err=True)
