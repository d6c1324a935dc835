"""Serves the review page on loopback."""

import os
import signal
import sys
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Self

from websockets import ConnectionClosed
from websockets.asyncio.server import ServerConnection, broadcast

from rtfront.edges.displays.review import DEFAULT_PORT
from rtfront.edges.displays.review.conversation import Conversation
from rtfront.edges.displays.site.loopback import listen, run, serve_page
from rtfront.edges.displays.site.responses import Site
from rtfront.edges.study.review import Review

_LARGEST_REQUEST = 1 << 20


class ReviewServer:
    """Without a `port` it takes the default one, or any free port if that is busy."""

    def __init__(self, review: Review, port: int | None) -> None:
        self._conversation = Conversation(review)
        self._listener = listen(port, DEFAULT_PORT)
        self._site = Site(self._listener.getsockname()[1], Path(__file__).with_name("static"))
        self.url = self._site.url

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._listener.close()

    def run(self, *, browser: bool) -> None:
        """Until it is interrupted or terminated, or its terminal is closed."""
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
            signal.signal(signal.SIGHUP, signal.default_int_handler)
        # Without a desktop, a browser for terminals would take this one over.
        desktop = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
        if browser and desktop and sys.stderr.isatty():
            webbrowser.open(self.url)
        with suppress(KeyboardInterrupt):
            run(self._serve())

    async def _serve(self) -> None:
        await serve_page(self._listener, self._site, self._attend, max_size=_LARGEST_REQUEST)
        await self._conversation.run()

    async def _attend(self, page: ServerConnection) -> None:
        def send(text: str) -> None:
            broadcast([page], text)

        self._conversation.join(send)
        try:
            with suppress(ConnectionClosed):
                async for message in page:
                    self._conversation.hear(send, message)
        finally:
            self._conversation.leave(send)
