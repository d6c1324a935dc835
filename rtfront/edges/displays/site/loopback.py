"""Serves a `Site`, and its WebSocket at /stream, to this machine alone."""

import asyncio
import logging
import socket
from collections.abc import Awaitable, Callable, Coroutine

from websockets import http11
from websockets.asyncio.server import Server, ServerConnection, serve

from rtfront.edges.displays.site.responses import Site
from rtfront.errors import WireError

# Cookies ignore ports, so a browser sends those of every other program on localhost in one line.
# It keeps up to 180 of 4 kB for a host.
_LONGEST_HEADER = 2**20


def listen(port: int | None, default: int) -> socket.socket:
    """Without a `port` it takes the default one, or any free port if that is busy."""
    try:
        return socket.create_server(("127.0.0.1", default if port is None else port))
    except OSError as error:
        if port is None:
            return listen(0, default)
        raise WireError(
            f"Can't serve the page on port {port}: it is in use or reserved. "
            "Choose another with --port, or leave that out."
        ) from error


async def serve_page(
    listener: socket.socket,
    site: Site,
    handler: Callable[[ServerConnection], Awaitable[None]],
    *,
    max_size: int,
) -> Server:
    """`handler` gets each page's connection. `max_size` limits a page's messages, in bytes."""
    http11.MAX_LINE_LENGTH = max(http11.MAX_LINE_LENGTH, _LONGEST_HEADER)
    return await serve(
        handler,
        sock=listener,
        process_request=lambda _, request: site.answer(request),
        compression=None,
        max_size=max_size,
        ping_interval=None,  # on loopback, no peer vanishes unnoticed
        # Browsers open spare connections and drop them, and each would be logged as an error.
        logger=logging.Logger("rtfront.web", logging.CRITICAL),
    )


def run(main: Coroutine[object, object, None]) -> None:
    """As `asyncio.run`, but with one kind of loop on every system: Windows has two."""
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(main)
