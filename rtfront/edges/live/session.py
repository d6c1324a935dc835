"""Puts together what `rtfront live` and `rtfront demo` run: a source, a publisher and displays."""

import sys
from contextlib import closing
from pathlib import Path
from typing import Any

from rtfront.edges.wire import DEFAULT_ENDPOINT
from rtfront.edges.wire.endpoints import EndpointInUse
from rtfront.edges.wire.printing import notice_printer, say_if_possible, vowel_printer
from rtfront.edges.wire.publisher import Publisher

from .broadcast import Broadcast
from .devices import hide_library_chatter
from .microphone import Microphone
from .paced_file import DEMO_SPEECH, PacedFile
from .pipe import Pipe
from .source import Source


def open_source(
    path: Path | None, rate: int | None, device: str | None, channel: int | None
) -> Source:
    """Standard input if there is a `rate`, or else the file, or else the microphone."""
    if rate:
        return Pipe(sys.stdin.fileno(), rate)
    if path:
        return PacedFile(path)
    hide_library_chatter()
    return Microphone(device, channel=channel, rescan=True)


def run_live(
    source: Source, publisher: Publisher, settings: dict[str, Any], subscribers: int
) -> None:
    _run(source, publisher, settings, subscribers, print_from=publisher.local_endpoint)


def run_demo(endpoint: str | None, settings: dict[str, Any], subscribers: int) -> None:
    """Without an `endpoint` it takes the default one, or any free port if that is busy."""
    try:
        publisher = Publisher(endpoint or DEFAULT_ENDPOINT)
    except EndpointInUse:
        if endpoint:
            raise
        publisher = Publisher("tcp://127.0.0.1:*")
    with publisher, closing(PacedFile(DEMO_SPEECH)) as source:
        # What it prints has been through the real socket, as for any other subscriber.
        _run(source, publisher, settings, subscribers, print_from=publisher.endpoint)


def _run(
    source: Source,
    publisher: Publisher,
    settings: dict[str, Any],
    subscribers: int,
    print_from: str,
) -> None:
    broadcast = Broadcast(source, publisher, settings)
    if subscribers:
        say_if_possible(f"Waiting for {subscribers} to subscribe to {publisher.endpoint}")
    greeting = f"Publishing {source.name} ({source.sample_rate} Hz) on {publisher.endpoint}"
    displays = [vowel_printer(print_from), notice_printer(publisher.local_endpoint, greeting)]
    own_subscribers = int(print_from == publisher.endpoint)
    if not broadcast.run(displays, subscribers=subscribers + own_subscribers):
        say_if_possible("Nothing is reading the output, so its last lines were not printed.")
