"""A display that serves the page on loopback, and relays the stream to its tabs."""

import asyncio
import threading
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Self

import msgspec
from websockets.asyncio.server import ServerConnection

from rtfront.edges.displays.reference_vowels import REFERENCE_VOWELS, NearestGroup
from rtfront.edges.displays.site.loopback import listen, run, serve_page
from rtfront.edges.displays.site.responses import Site
from rtfront.edges.displays.web import DEFAULT_PORT
from rtfront.edges.displays.web.tab import DETAIL_KEPT, Tab
from rtfront.edges.wire.subscriber import Subscriber, WireTimeout

_STATIC = Path(__file__).with_name("static")
_FAREWELL_SECONDS = 1


class WebServer:
    """Without a `port` it takes the default one, or any free port if that is busy.

    `recorded` says that the source is a file, so that the page asks nobody to speak.
    """

    def __init__(self, endpoint: str, port: int | None, *, recorded: bool) -> None:
        self._listener = listen(port, DEFAULT_PORT)
        made = {"reference.json": msgspec.json.encode(REFERENCE_VOWELS)}
        self._site = Site(self._listener.getsockname()[1], _STATIC, made)
        self.url = self._site.url
        self.watched = threading.Event()  # set once any page has begun to draw
        self._recorded = recorded
        self._subscriber = _subscribe(endpoint, "status", "vowel", "features")
        self._tabs: set[Tab] = set()
        self._group = NearestGroup()
        self._detail: Subscriber | None = None
        self._started = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if not self._started:  # or else they are its thread's to close
            self._listener.close()
            self._subscriber.close()

    def __call__(self) -> None:
        self._started = True
        with self._listener, self._subscriber:
            try:
                run(self._serve())
            finally:
                self._drop_detail()

    async def _serve(self) -> None:
        server = await serve_page(self._listener, self._site, self._welcome, max_size=64)
        await self._relay()
        with suppress(TimeoutError):
            async with asyncio.timeout(_FAREWELL_SECONDS):
                await asyncio.gather(*(tab.send_batch() for tab in self._tabs))
                server.close()
                await server.wait_closed()

    async def _welcome(self, connection: ServerConnection) -> None:
        tab = Tab(connection, self._collect_detail)
        tab.offer("voice", self._voice())
        self._tabs.add(tab)
        try:
            await tab.serve()
        finally:
            self._tabs.remove(tab)

    async def _relay(self) -> None:
        while message := await self._subscriber.receive_async():
            self._offer(message.topic, message.json)
            if message.topic == "vowel":
                self._group.hear(message.event)
                self._offer("voice", self._voice())
            elif message.topic == "status":
                self._follow_demand()

    def _follow_demand(self) -> None:
        """Tracks and spectra are computed only while somebody subscribes to them."""
        watching = any(tab.watching for tab in self._tabs)
        if watching and not self._detail:
            self._detail = _subscribe(self._subscriber.endpoint, "track", "spectrum", timeout=0)
            self.watched.set()
        elif not watching:
            self._drop_detail()

    def _drop_detail(self) -> None:
        if self._detail:
            self._detail.close()
            self._detail = None

    def _collect_detail(self) -> None:
        """Once a batch, since waking for each message would cost more than computing it."""
        if self._detail:
            with suppress(WireTimeout):
                for message in islice(self._detail.messages(), DETAIL_KEPT):
                    self._offer(message.topic, message.json)

    def _offer(self, topic: str, json: bytes) -> None:
        for tab in self._tabs:
            tab.offer(topic, json)

    def _voice(self) -> bytes:
        voice = {"type": "voice", "group": self._group.name, "recorded": self._recorded}
        return msgspec.json.encode(voice)


def _subscribe(endpoint: str, *topics: str, timeout: float | None = None) -> Subscriber:
    return Subscriber(endpoint, topics=topics, timeout=timeout, on_notice=lambda notice: None)
