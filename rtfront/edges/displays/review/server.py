"""Serves the review page on loopback, and keeps the corrected table up to date meanwhile."""

import asyncio
import os
import signal
import sys
import time
import webbrowser
from contextlib import suppress
from pathlib import Path
from typing import Self

import msgspec
from websockets import ConnectionClosed
from websockets.asyncio.server import ServerConnection, broadcast

from rtfront.edges.displays.review import DEFAULT_PORT, messages
from rtfront.edges.displays.review.messages import Examine, Keep, Reject, Request
from rtfront.edges.displays.site.loopback import listen, run, serve_page
from rtfront.edges.displays.site.responses import Site
from rtfront.edges.study.evidence import Examiner
from rtfront.edges.study.review import Review
from rtfront.errors import Error, InputError

_LARGEST_REQUEST = 1 << 20
# A large table takes seconds to write, and may have only this share of the time.
_WRITING_SHARE = 0.1


class ReviewServer:
    """Without a `port` it takes the default one, or any free port if that is busy."""

    def __init__(self, review: Review, port: int | None) -> None:
        self._review, self._examiner = review, Examiner(review)
        self._listener = listen(port, DEFAULT_PORT)
        self._site = Site(self._listener.getsockname()[1], Path(__file__).with_name("static"))
        self.url = self._site.url
        self._pages: set[ServerConnection] = set()
        self._changed = asyncio.Event()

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
        if self._review.decisions:  # a crash, or a new measurement, may have left it behind
            self._changed.set()
        while await self._changed.wait():
            self._changed.clear()
            started, trouble = time.monotonic(), ""
            try:
                await asyncio.to_thread(self._review.write_corrected)
            except (Error, OSError) as error:
                trouble = f"Your decisions are saved, but the corrected table is behind. {error}"
            self._tell_all({"type": "written", "trouble": trouble})
            await asyncio.sleep((time.monotonic() - started) / _WRITING_SHARE)

    async def _attend(self, page: ServerConnection) -> None:
        self._pages.add(page)
        async with asyncio.TaskGroup() as replies:
            with suppress(ConnectionClosed, msgspec.DecodeError):
                await page.send(msgspec.json.encode(messages.study(self._review)), text=True)
                # Tasks start in order, so decisions keep theirs, and none waits for a sound file.
                async for message in page:
                    request = msgspec.json.decode(message, type=Request)
                    replies.create_task(self._reply(page, request))
            self._pages.remove(page)

    async def _reply(self, page: ServerConnection, request: Request) -> None:
        try:
            reply = await self._answer(request)
        except Error as error:
            reply = {"trouble": str(error)}
        with suppress(ConnectionClosed):
            await page.send(msgspec.json.encode({"id": request.id, **reply}), text=True)

    async def _answer(self, request: Request) -> dict[str, object]:
        review = self._review
        if not 0 <= getattr(request, "token", 0) < len(review.tokens):
            raise InputError("The table has no such token. Reload the page.")
        token: int | None
        match request:
            case Examine(token=token):
                return await self._examine(token)
            case Keep(token=token, reading=reading):
                review.keep(token, reading)
            case Reject(token=token):
                review.reject(token)
            case _:
                token = review.undo()
        if token is not None:
            self._changed.set()
            self._tell_all(messages.outcome(review, token))
        return {"token": token}

    async def _examine(self, token: int) -> dict[str, object]:
        found: dict[str, object]
        try:
            found = {"evidence": await asyncio.to_thread(self._examiner.examine, token)}
        except (Error, OSError) as error:
            found = {"missing": str(error)}
        return messages.details(self._review, token) | found

    def _tell_all(self, message: dict[str, object]) -> None:
        broadcast(self._pages, msgspec.json.encode(message).decode())
