from typing import Any

import click

from rtfront.cli.wire_options import KEY_FILE, key_option
from rtfront.edges.wire import DEFAULT_ENDPOINT


@click.command("subscribe")
@click.argument("endpoint", default=DEFAULT_ENDPOINT)
@click.option(
    "--topic",
    "topics",
    multiple=True,
    default=["vowel"],
    show_default=True,
    metavar="NAME",
    help="Such as vowel, consonant, frame, track or status. May be repeated.",
)
@click.option("--follow", is_flag=True, help="At the end of a stream, wait for the next one.")
@click.option(
    "--timeout",
    type=click.FloatRange(min=0, min_open=True),
    metavar="SECONDS",
    help="Fail after this long without an event.",
)
@key_option
@click.option("--server-key", type=KEY_FILE, help="The publisher's public key.")
def command(endpoint: str, **options: Any) -> None:
    """Prints a publisher's events as JSON lines."""
    from rtfront.edges.displays.printing import print_stream

    print_stream(endpoint, **options)
