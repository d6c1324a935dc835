"""A listening socket, and the loop that takes its connections."""

import asyncio
import socket
import ssl
import sys
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import partial

from rtfront.edges.websocket.opening import PATIENCE, Opening, Router
from rtfront.edges.websocket.web_socket import LARGEST_MESSAGE
from rtfront.errors import WireError

_BACKLOG = 4096
_AT_ONCE = 4  # so that a crowd that arrives together keeps nobody in a call waiting
_HEAD_START = 0.005  # s, that a busier process leaves to the others
_OUT_OF_DESCRIPTORS = 0.1  # s to wait


def listen(port: int | None, default: int, host: str = "127.0.0.1") -> socket.socket:
    """Without a `port` it takes the default one, or any free port if that is busy."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    address = (host, default if port is None else port)
    try:
        return socket.create_server(address, family=family, backlog=_BACKLOG)
    except OSError as error:
        if port is None:
            return listen(0, default, host)
        raise WireError(
            f"Can't serve on port {port} of {host}: it is in use or reserved, or the address is "
            "not this machine's. Choose another with --port."
        ) from error


def address_of(listener: socket.socket, *, is_secure: bool = False) -> str:
    host, port = listener.getsockname()[:2]
    host = f"[{host}]" if ":" in host else host
    return f"{'https' if is_secure else 'http'}://{host}:{port}/"


def run(main: Coroutine[object, object, None]) -> None:
    """As `asyncio.run`, on the fastest loop that can watch a socket."""
    if sys.platform == "win32":
        new_loop = asyncio.SelectorEventLoop
    else:
        from uvloop import new_event_loop as new_loop
    with asyncio.Runner(loop_factory=new_loop) as runner:
        runner.run(main)


async def accept(
    listener: socket.socket,
    route: Router,
    *,
    largest_message: int = LARGEST_MESSAGE,
    tls: ssl.SSLContext | None = None,
    is_busier: Callable[[], bool] = lambda: False,
) -> None:
    """Until it is cancelled. `is_busier` compares this process to others on the same `listener`."""
    loop, waiting = asyncio.get_running_loop(), asyncio.Event()
    opening = partial(Opening, route, largest_message)
    handshakes: set[asyncio.Task[None]] = set()  # the loop holds tasks only weakly

    async def attach(peer: socket.socket) -> None:
        with suppress(OSError):  # it has left, or doesn't speak TLS
            await loop.connect_accepted_socket(
                opening, peer, ssl=tls, ssl_handshake_timeout=PATIENCE if tls else None
            )

    listener.setblocking(False)
    while True:
        waiting.clear()
        loop.add_reader(listener, waiting.set)
        try:
            await waiting.wait()
        finally:
            loop.remove_reader(listener)
        if is_busier():
            await asyncio.sleep(_HEAD_START)
        try:
            for _ in range(_AT_ONCE):
                handshakes.add(task := asyncio.create_task(attach(listener.accept()[0])))
                task.add_done_callback(handshakes.discard)
        except (BlockingIOError, ConnectionError):  # there are no more, or it has left
            pass
        except OSError:
            await asyncio.sleep(_OUT_OF_DESCRIPTORS)
