"""A process that serves callers on the listener that all share, for as long as its parent says.

It tells its parent a line at a time: `ready`, `failed` and why, or a topic and a message.
The parent sends a byte when it should take no more callers, and hangs up when it should stop.
"""

import asyncio
import gc
import signal
import socket
import ssl
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rtfront.analysis.front_end import FrontEnd
from rtfront.analysis.laff.detector import FeatureDetector
from rtfront.analysis.settings import Settings
from rtfront.edges.serve.metrics import Tally
from rtfront.edges.serve.mirror import Mirror
from rtfront.edges.serve.page import PageHook
from rtfront.edges.serve.server import Policy, Server
from rtfront.edges.websocket.listener import accept, run
from rtfront.errors import Error, WireError

_FAREWELL_SECONDS = 3


class Plan(NamedTuple):
    """What each worker is started with."""

    policy: Policy
    defaults: Settings
    make_page: Callable[[], PageHook] | None = None
    # A certificate's chain, and its key if that is in a file of its own.
    tls: tuple[Path, Path | None] | None = None


def work(
    plan: Plan,
    listener: socket.socket,
    parent: socket.socket,
    tally: Tally,
    number: int,
    server_id: str | None,
) -> None:
    """With `server_id`, it passes every stream's messages to the parent."""
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):  # which may be sent to the parent's whole group
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.SIG_IGN)
    try:
        tls = _tls_context(*plan.tls) if plan.tls else None
        page = plan.make_page() if plan.make_page else None
        _warm_up(plan.defaults)
    except Error as error:
        parent.sendall(b"failed %b\n" % " ".join(str(error).split()).encode(errors="replace"))
        return

    async def serve() -> None:
        orders, reports = await asyncio.open_connection(sock=parent)
        mirror = Mirror(reports.transport, tally, server_id) if server_id else None
        server = Server(plan.policy, plan.defaults, page, tally, number, mirror)
        async with asyncio.TaskGroup() as tasks:
            caring = tasks.create_task(server.look_after_calls())
            accepting = tasks.create_task(
                accept(listener, server.route, tls=tls, is_busier=lambda: tally.is_busier(number))
            )
            reports.write(b"ready \n")
            await _next_order(orders)
            accepting.cancel()
            await asyncio.wait([accepting])
            listener.close()
            await _let_calls_finish(server, orders)
            caring.cancel()
        server.services.helpers.close()
        if mirror:
            mirror.flush()
        reports.close()
        with suppress(OSError):
            await reports.wait_closed()

    run(serve())


async def _let_calls_finish(server: Server, orders: asyncio.StreamReader) -> None:
    server.is_stopping = True
    ends = [asyncio.create_task(end) for end in (server.await_last_call(), _next_order(orders))]
    await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
    server.hang_up()
    await asyncio.wait(ends[:1], timeout=_FAREWELL_SECONDS)


async def _next_order(orders: asyncio.StreamReader) -> None:
    with suppress(OSError):
        await orders.read(1)


def _warm_up(defaults: Settings) -> None:
    """Loads what the first caller would keep the others waiting for, and checks the settings."""
    silence = np.zeros((1600, (defaults.get("channel") or 0) + 1), np.int16)
    for front_end in (FrontEnd(16000, **defaults), FrontEnd(16000, words={"ah": "aa"})):
        front_end.push_kinds(silence, front_end.can_give)
    FeatureDetector()
    gc.freeze()  # or else each full collection would go through the libraries' objects


def _tls_context(certificate: Path, key: Path | None) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        context.load_cert_chain(certificate, key, password="")
    except OSError:
        raise WireError(
            f"Can't use the certificate {certificate}. Give PEM files that belong together with "
            "--tls-cert and --tls-key, and a key that has no password."
        ) from None
    return context
