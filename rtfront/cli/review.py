"""`rtfront review`"""

from pathlib import Path

import click

from rtfront.cli.options import overwrite_option
from rtfront.cli.table_options import column_option, table_argument


@click.command("review")
@table_argument
@click.option(
    "--sounds",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Where the recordings are, if they have moved.",
)
@click.option("--port", type=click.IntRange(0, 65535), help="[default: 8591, or any that is free]")
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
@click.option("--apply", is_flag=True, help="Only write the corrected table, and open no page.")
@column_option
@overwrite_option
def command(
    table: Path,
    sounds: Path | None,
    port: int | None,
    no_browser: bool,
    apply: bool,
    columns: tuple[str, ...],
    overwrite: bool,
) -> None:
    """Opens a page on which to check and correct a table of `measure` or `analyze`.

    TABLE is never changed. Decisions and the corrected table are kept beside it.
    """
    from rtfront.edges.study.review import open_review

    with open_review(table, sounds, overwrite, columns) as review:
        if not apply:
            from rtfront.edges.displays.review.server import ReviewServer

            with ReviewServer(review, port) as server:
                click.echo(f"Review {table} at {server.url} and end with Ctrl-C.", err=True)
                server.run(browser=not no_browser)
    click.echo(review.current().summary(), err=True)
