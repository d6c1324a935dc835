"""The options of `live` and `demo` that fill their `Outputs`."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rtfront.cli.vowel_options import vowels_option
from rtfront.cli.wire_options import wait_option
from rtfront.edges.serve import PAGE_PORT

if TYPE_CHECKING:
    from rtfront.analysis.phones.inventories import Inventory


@dataclass(frozen=True)
class Outputs:
    subscribers: int  # to wait for
    features: bool
    web: bool
    port: int | None
    vowels: "Inventory | None" = None
    record: Path | None = None


_web_option = click.option("--web", is_flag=True, help="Also show the vowels on a local web page.")
_port_option = click.option(
    "--port",
    type=click.IntRange(1, 65535),
    metavar="N",
    help=f"The page's port; implies --web.  [default: {PAGE_PORT}, or a free one if it is busy]",
)
_features_option = click.option(
    "--features", is_flag=True, help="Also print each vowel's LAFF features."
)


def output_options(command: Callable[..., Any]) -> Callable[..., Any]:
    return _web_option(_port_option(_features_option(vowels_option(wait_option(command)))))
