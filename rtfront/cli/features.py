"""`rtfront features`"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from rtfront.cli.vowel_options import vowels_option
from rtfront.cli.wire_options import KEY_FILE, allow_option, key_option, wait_option
from rtfront.edges.wire import DEFAULT_ENDPOINT

if TYPE_CHECKING:
    from rtfront.analysis.phones.inventories import Inventory


@click.command("features")
@click.argument("endpoint", default=DEFAULT_ENDPOINT)
@click.option(
    "--bind",
    default="tcp://127.0.0.1:5591",
    show_default=True,
    metavar="ENDPOINT",
    help="Where to publish. Beyond this machine, it needs --key and --allow.",
)
@click.option("--follow", is_flag=True, help="At the end of a stream, wait for the next one.")
@vowels_option
@click.option("--whole", is_flag=True, help="Also those of each whole vowel, on `whole_features`.")
@wait_option
@key_option
@click.option("--server-key", type=KEY_FILE, help="The public key of ENDPOINT's publisher.")
@allow_option
def command(
    endpoint: str,
    bind: str,
    follow: bool,
    vowels: "Inventory | None",
    whole: bool,
    subscribers: int,
    key: Path | None,
    server_key: Path | None,
    allow: tuple[Path, ...],
) -> None:
    """Publishes the LAFF features of a publisher's vowels."""
    if bool(key) != bool(server_key or allow):
        raise click.UsageError("--key goes with --server-key, --allow or both.")

    from rtfront.edges.displays.printing import Printer, notice_printer, report_gap, say_if_possible
    from rtfront.edges.live.features_relay import Relay
    from rtfront.edges.live.scheduling import take_short_turns
    from rtfront.edges.wire.publisher import Publisher

    take_short_turns()
    with Publisher(bind, key=key if allow else None, allow=allow) as publisher:
        own_key = key if server_key else None
        relay = Relay(
            endpoint,
            publisher,
            vowels=vowels,
            whole=whole,
            follow=follow,
            key=own_key,
            server_key=server_key,
        )
        printer = Printer(
            publisher.tap(topics=["features", "whole_features"], on_notice=report_gap)
        )
        greeting = f"Publishing the features of {endpoint} on {publisher.endpoint}"
        notices = notice_printer(publisher, greeting)
        if subscribers:
            say_if_possible(f"Waiting for {subscribers} to subscribe to {publisher.endpoint}")
        relay.run([printer, notices], printer.progress, subscribers)
    printer.exit_if_incomplete()
