from typing import Any

import click

from rtfront.analysis.settings import Settings
from rtfront.cli.options import analysis_options
from rtfront.cli.output_options import Outputs, output_options
from rtfront.edges.wire import DEFAULT_ENDPOINT


@click.command("demo")
@output_options
@click.option(
    "--bind",
    metavar="ENDPOINT",
    help=f"Where to publish.  [default: {DEFAULT_ENDPOINT}, or a free port if that is busy]",
)
@analysis_options
def command(bind: str | None, settings: Settings, **outputs: Any) -> None:
    """Runs the whole pipeline on bundled speech."""
    from rtfront.cli.session import run_demo

    run_demo(bind, settings, Outputs(**outputs))
