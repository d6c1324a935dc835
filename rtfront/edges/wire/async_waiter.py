"""Lets asyncio wait for ZeroMQ sockets.

pyzmq's own poller costs several times as much for each wait, and warns on Windows' default loop.
"""

import asyncio
import select
from collections.abc import Iterable
from contextlib import ExitStack

import zmq


class AsyncWaiter:
    def __init__(self) -> None:
        self._watching = ExitStack()

    async def wait(self, sockets: Iterable[zmq.Socket], seconds: float) -> None:
        """Returns when one may have input. ZeroMQ rings only once, so look at each just before."""
        loop, rung = asyncio.get_running_loop(), asyncio.Event()
        descriptors = [socket.fileno() for socket in sockets]
        with ExitStack() as self._watching:
            try:
                for descriptor in descriptors:
                    loop.add_reader(descriptor, rung.set)
                    self._watching.callback(loop.remove_reader, descriptor)
            except NotImplementedError:  # Windows' default loop
                await asyncio.to_thread(select.select, descriptors, [], [], seconds)
                return
            self._watching.callback(loop.call_later(seconds, rung.set).cancel)
            self._watching.callback(rung.set)
            await rung.wait()

    def stop(self) -> None:
        """Ends a wait. Call it before closing the sockets, whose descriptors may be used again."""
        self._watching.close()
