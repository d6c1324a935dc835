from typing import Any

import click

from rtfront.edges.wire import DEFAULT_ENDPOINT

from .options import analysis_options
from .wire_options import wait_option


@click.command("demo")
@click.option(
    "--bind",
    metavar="ENDPOINT",
    help=f"Where to publish.  [default: {DEFAULT_ENDPOINT}, or a free port if that is busy]",
)
@wait_option
@analysis_options
def command(bind: str | None, subscribers: int, settings: dict[str, Any]) -> None:
    """Runs the whole pipeline on bundled speech."""
    from rtfront.edges.live.session import run_demo

    run_demo(bind, settings, subscribers)
