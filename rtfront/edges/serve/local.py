"""The server of `live --web` and `demo --web`, whose own stream can be watched too."""

import asyncio
import dataclasses
import secrets
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence, Set
from contextlib import suppress
from typing import Self

from rtfront.analysis.events import Event, Landmark
from rtfront.analysis.settings import Settings
from rtfront.edges.audio.recent_sound import RecentSound
from rtfront.edges.messages.topics import Status
from rtfront.edges.serve import PAGE_PORT
from rtfront.edges.serve.metrics import Tally
from rtfront.edges.serve.page import PageHook
from rtfront.edges.serve.server import Policy, Server
from rtfront.edges.serve.viewer import Viewer
from rtfront.edges.websocket.http import Request, Response
from rtfront.edges.websocket.listener import accept, address_of, listen, run
from rtfront.edges.websocket.web_socket import WebSocket

_LARGEST_MESSAGE = 24_000_000  # bytes. The user's own tables may be large.
# Waking costs more than the work that is then done, so all but vowels wait for this.
_BETWEEN_WAKINGS, _WITHOUT_VIEWERS = 0.04, 2
_LOADING_SECONDS = 30
_RELOADING_SECONDS = 3  # for a page that has left to come back
_FAREWELL_SECONDS = 1
_BLOCKS_KEPT = 10_000


class LocalServer:
    """A display and a watcher: call it on a thread of its own, and let it `see` the stream.

    Without a `port` it takes the default one, or any free port if that is busy. If it `stays`,
    it outlives the stream for as long as anyone is connected.
    """

    def __init__(
        self,
        port: int | None,
        page: PageHook,
        sound: RecentSound,
        settings: Settings,
        *,
        stays: bool = False,
    ) -> None:
        self._listener = listen(port, PAGE_PORT)
        self.url = address_of(self._listener)
        self.sound, self._stays = sound, stays
        self.topics: Set[str] = frozenset()
        self._policy = Policy()
        # The other settings are about the host's own input.
        defaults: Settings = {"model": settings.get("model")}
        self._server = Server(self._policy, defaults, page, Tally(1))
        self._viewers: set[Viewer] = set()
        # Each block's events and epoch, and how many vowels there were up to its end.
        self._inbox: deque[tuple[Sequence[Event] | Sequence[Status], float, int]]
        self._inbox = deque(maxlen=_BLOCKS_KEPT)
        self._stream, self._vowels_seen = secrets.token_hex(8), 0
        self._status, self._vowels = Status(state="waiting"), 0  # as far as they were handed on
        self._watched = threading.Event()  # set once any page has begun to draw
        self._is_opened = self._is_started = False
        self._changed = asyncio.Event()
        self._wake: Callable[[], object] = lambda: None
        self._wake_from = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if not self._is_started:  # or else it is its thread's to close
            self._listener.close()

    def __call__(self) -> None:
        self._is_started = True
        with self._listener:
            run(self._serve())

    def is_staying(self) -> bool:
        return self._stays and bool(self._viewers or self._server.rounds.callers)

    def await_viewer(self, seconds: float | None) -> None:
        """Returns once a page draws, or if none has been opened in time."""
        if not self._watched.wait(seconds) and self._is_opened:
            self._watched.wait(_LOADING_SECONDS)

    def see(self, events: Sequence[Event] | Sequence[Status], epoch: float) -> None:
        """For the thread that analyzes. It never waits."""
        vowels = [*map(type, events)].count(Landmark)
        self._vowels_seen += vowels
        self._inbox.append((events, epoch, self._vowels_seen))
        last, now = events[-1], time.monotonic()
        if isinstance(last, Status) and "spectrum" in self.topics:
            self._watched.set()
        has_ended = isinstance(last, Status) and last.state == "ended"
        if has_ended or now >= self._wake_from or (vowels and self._viewers):
            self._wake_from = now + (_BETWEEN_WAKINGS if self._viewers else _WITHOUT_VIEWERS)
            with suppress(RuntimeError):  # the loop has closed
                self._wake()

    def join(self, viewer: Viewer) -> None:
        self._hand_on()  # what came before is no news to it
        self._viewers.add(viewer)
        self._wake_from = 0
        self.follow_demand()
        viewer.encoder.take_over(self._stream, self._vowels)
        viewer.show([dataclasses.replace(self._status, notice=None)], 0)
        viewer.send_kept()

    def leave(self, viewer: Viewer) -> None:
        self._viewers.discard(viewer)
        self.follow_demand()
        self._changed.set()

    def follow_demand(self) -> None:
        self.topics = {topic for each in self._viewers for topic in (*each.asked, *each.topics)}

    async def _serve(self) -> None:
        loop = asyncio.get_running_loop()
        self._wake = lambda: loop.call_soon_threadsafe(self._hand_on)
        self._hand_on()
        async with asyncio.TaskGroup() as group:
            accepting = accept(self._listener, self._route, largest_message=_LARGEST_MESSAGE)
            tasks = [group.create_task(job) for job in (accepting, self._server.look_after_calls())]
            await self._until(lambda: self._status.state == "ended")
            while self.is_staying():
                await self._until(lambda: not self._viewers)
                await self._server.await_last_call()
                await asyncio.sleep(_RELOADING_SECONDS)
            await self._say_farewell()
            for task in tasks:
                task.cancel()
        self._server.services.helpers.close()

    async def _say_farewell(self) -> None:
        self._server.hang_up()
        for viewer in self._viewers:
            viewer.close()
        with suppress(TimeoutError):
            async with asyncio.timeout(_FAREWELL_SECONDS):
                await self._until(lambda: not self._viewers)
                await self._server.await_last_call()

    async def _until(self, condition: Callable[[], bool]) -> None:
        while not condition():
            self._changed.clear()
            await self._changed.wait()

    def _route(self, request: Request) -> Response | WebSocket:
        guard = self._policy.guard
        self._is_opened |= request.path == "/"
        if request.path != "/v1/watch":
            return self._server.route(request)
        refusal = guard.check_host(request) or guard.check_origin(request, only_pages=True)
        return refusal or Viewer(self._server.services, self, request.query)

    def _hand_on(self) -> None:
        for _ in range(len(self._inbox)):
            events, epoch, self._vowels = self._inbox.popleft()
            for viewer in self._viewers:
                viewer.show(events, epoch)
            if isinstance(last := events[-1], Status):
                self._status = last
                self._changed.set()
        for viewer in self._viewers:
            viewer.send_kept()
