"""A display that serves the page on loopback, and hands the stream to its tabs."""

import asyncio
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence, Set
from contextlib import suppress
from pathlib import Path
from typing import Self
from uuid import uuid4

import msgspec
from websockets import ConnectionClosed
from websockets.asyncio.server import ServerConnection, broadcast

from rtfront.analysis.events import Event, Landmark, Spectrum
from rtfront.analysis.phones.inventories import Inventory
from rtfront.edges.audio.recent_sound import RecentSound
from rtfront.edges.displays.site.loopback import listen, run, serve_page
from rtfront.edges.displays.site.responses import Site
from rtfront.edges.displays.web import DEFAULT_PORT
from rtfront.edges.displays.web.messages import LARGEST_TABLE, Next, Request
from rtfront.edges.displays.web.reference import languages, reference_json
from rtfront.edges.displays.web.tab import Tab
from rtfront.edges.messages.topics import Status

_STATIC = Path(__file__).with_name("static")
# Waking costs more than the work that is then done. So the server sleeps until there is a vowel,
# or a batch of spectra, which come every 10 ms if a subscriber wants them too.
_BETWEEN_SPECTRA_SECONDS, _IDLE_SECONDS = 0.04, 0.5
_LOADING_SECONDS = 30
_FAREWELL_SECONDS = 1
_BLOCKS_KEPT = 10_000
_FOR_VOWELS = frozenset({"track"})
_FOR_DRAWING = _FOR_VOWELS | {"frame", "spectrum", "consonant"}


class WebServer:
    """Call it on a thread of its own, and let it `see` the stream until that has ended.

    Without a `port` it takes the default one, or any free port if that is busy. The page starts
    with `vowels`, if they are given.
    """

    def __init__(self, port: int | None, sound: RecentSound, vowels: Inventory | None) -> None:
        self._listener = listen(port, DEFAULT_PORT)
        made = {"reference.json": reference_json(vowels)}
        self._site = Site(self._listener.getsockname()[1], _STATIC, made)
        self.url = self._site.url
        self._watched = threading.Event()  # set once any page has begun to draw
        # What is only drawn is computed only while a tab draws.
        self.topics: Set[str] = _FOR_VOWELS
        self._languages, self._sound = languages(vowels), sound
        self._stream = uuid4().hex[:8]
        self._tabs: dict[ServerConnection, Tab] = {}
        self._status: Status | None = None
        # Each block's events and epoch, and how many vowels there were up to its end.
        self._inbox: deque[tuple[Sequence[Event | Status], float, int]] = deque(maxlen=_BLOCKS_KEPT)
        self._vowels_seen = self._vowels_handed_on = 0
        self._ended = asyncio.Event()
        self._spectra_due = 0.0
        self._wake: Callable[[], object] = lambda: None
        self._started = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if not self._started:  # or else it is its thread's to close
            self._listener.close()

    def __call__(self) -> None:
        self._started = True
        with self._listener:
            run(self._serve())

    def await_viewer(self, seconds: float | None) -> None:
        """Returns once a page draws, or if none has been opened in time."""
        if not self._watched.wait(seconds) and self._site.is_opened:
            self._watched.wait(_LOADING_SECONDS)

    def see(self, events: Sequence[Event | Status], epoch: float) -> None:
        """For the thread that analyzes. It never waits."""
        kinds = list(map(type, events))
        self._vowels_seen += kinds.count(Landmark)
        self._inbox.append((events, epoch, self._vowels_seen))
        ended = isinstance(events[-1], Status) and events[-1].state == "ended"
        if Status in kinds and self.topics is _FOR_DRAWING:
            self._watched.set()  # after a status, the analysis takes up `topics`
        drawn = Spectrum in kinds and time.monotonic() >= self._spectra_due
        if ended or (self._tabs and (drawn or Landmark in kinds)):
            self._spectra_due = time.monotonic() + _BETWEEN_SPECTRA_SECONDS
            with suppress(RuntimeError):  # the loop has closed
                self._wake()

    async def _serve(self) -> None:
        loop = asyncio.get_running_loop()
        self._wake = lambda: loop.call_soon_threadsafe(self._update)
        longest = 2 * LARGEST_TABLE  # in base 64
        server = await serve_page(self._listener, self._site, self._welcome, max_size=longest)
        while not self._ended.is_set():
            self._update()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._ended.wait(), _IDLE_SECONDS)
        self._send(list(self._tabs))
        with suppress(TimeoutError):
            async with asyncio.timeout(_FAREWELL_SECONDS):
                server.close()
                await server.wait_closed()

    async def _welcome(self, connection: ServerConnection) -> None:
        self._hand_on()  # what came before is no news to it
        tab = self._tabs[connection] = Tab(self._languages, self._sound)
        decoder = msgspec.json.Decoder(Request)
        try:
            with suppress(ConnectionClosed, msgspec.DecodeError):
                async for text in connection:
                    was_waiting = not tab.batches_owed
                    tab.obey(request := decoder.decode(text))
                    if self._follow_demand() or was_waiting or not isinstance(request, Next):
                        self._update()
        finally:
            del self._tabs[connection]

    def _update(self) -> None:
        self._hand_on()
        if self._status and self._status.state == "ended":
            self._ended.set()
        else:
            self._send([connection for connection, tab in self._tabs.items() if tab.batches_owed])
            self._follow_demand()

    def _hand_on(self) -> None:
        """Empties the inbox into the tabs."""
        for _ in range(len(self._inbox)):
            events, epoch, self._vowels_handed_on = self._inbox.popleft()
            if isinstance(events[-1], Status):
                self._status = events[-1]
                continue
            for tab in self._tabs.values():
                tab.hear(events, epoch)  # type: ignore[arg-type]

    def _send(self, connections: list[ServerConnection]) -> None:
        for connection in connections:
            batch = self._tabs[connection].batch(self._stream, self._vowels_handed_on, self._status)
            broadcast([connection], msgspec.json.encode(batch).decode())  # unlike `send`, at once

    def _follow_demand(self) -> bool:
        """Whether it has changed."""
        before = self.topics
        watching = any(tab.watching for tab in self._tabs.values())
        self.topics = _FOR_DRAWING if watching else _FOR_VOWELS
        return self.topics != before
