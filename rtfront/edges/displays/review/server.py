"""Serves the review page on loopback."""

import asyncio
import os
import signal
import sys
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Self

from rtfront.edges.displays.review import DEFAULT_PORT
from rtfront.edges.displays.review.conversation import Conversation
from rtfront.edges.displays.site.files import site_files
from rtfront.edges.study.review import Review
from rtfront.edges.websocket.guard import Guard
from rtfront.edges.websocket.http import Request, Response, file_response
from rtfront.edges.websocket.listener import accept, address_of, listen, run
from rtfront.edges.websocket.web_socket import WebSocket


class _OpenPage(WebSocket):
    def __init__(self, conversation: Conversation) -> None:
        super().__init__()
        self._conversation = conversation

    def on_open(self) -> None:
        self._conversation.join(self.send)

    def on_text(self, data: bytes) -> None:
        self._conversation.hear(self.send, data)

    def on_gone(self) -> None:
        self._conversation.leave(self.send)


class ReviewServer:
    """Without a `port` it takes the default one, or any free port if that is busy."""

    def __init__(self, review: Review, port: int | None) -> None:
        self._conversation = Conversation(review)
        self._listener = listen(port, DEFAULT_PORT)
        self._files, self._guard = site_files(Path(__file__).with_name("static")), Guard()
        self.url = address_of(self._listener)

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
        await asyncio.gather(accept(self._listener, self._route), self._conversation.run())

    def _route(self, request: Request) -> Response | WebSocket:
        if refusal := self._guard.check_host(request):
            return refusal
        if request.path != "/stream":
            return file_response(self._files, request.path)
        return self._guard.check_origin(request, only_pages=True) or _OpenPage(self._conversation)
