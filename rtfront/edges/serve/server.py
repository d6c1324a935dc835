"""One process's server: answers requests, admits callers, and looks after them."""

import asyncio
import time
from http import HTTPStatus
from pathlib import Path
from typing import NamedTuple

from rtfront.analysis.settings import Settings
from rtfront.edges.messages.topics import HEARTBEAT
from rtfront.edges.serve import IDLE_SECONDS, STREAMS_A_WORKER
from rtfront.edges.serve.call import Call
from rtfront.edges.serve.helpers import Helpers
from rtfront.edges.serve.metrics import FULL_LOAD, Tally
from rtfront.edges.serve.mirror import Mirror
from rtfront.edges.serve.page import PageHook
from rtfront.edges.serve.peer import Services
from rtfront.edges.serve.requests import Refusal
from rtfront.edges.serve.rounds import Rounds
from rtfront.edges.websocket.guard import Guard
from rtfront.edges.websocket.http import Request, Response, file_response, read_files, text_response
from rtfront.edges.websocket.web_socket import Close, WebSocket

_CLIENT = read_files(Path(__file__).with_name("static"), "/v1/")
# The client's code is no secret, and the sites that may connect must be able to import it.
_FOR_ANY_SITE = {"Access-Control-Allow-Origin": "*", "Cross-Origin-Resource-Policy": "cross-origin"}
_NO_TOKEN = "This server needs a token, and that was missing or wrong."
_NO_ROOM = "The server has no room for so much sound. Send the text in parts, or later."
_MOST_TEXT_BYTES = 1 << 30  # of all callers' sound that waits to be aligned
_TICKS_A_HEARTBEAT = 5  # each for a part of the callers, so that none takes long
_MEMORY = 0.9  # of the load, from one tick to the next
_PRESUMED_LOAD = 0.0015  # of a new caller until it is measured, so that a crowd can't all slip in


class Policy(NamedTuple):
    guard: Guard = Guard()
    most_streams: int = STREAMS_A_WORKER  # of all workers together
    idle_seconds: float = IDLE_SECONDS


class Server:
    """`defaults` are the settings of a caller who gives none. It counts in the row `worker`."""

    def __init__(
        self,
        policy: Policy,
        defaults: Settings,
        page: PageHook | None,
        tally: Tally,
        worker: int = 0,
        mirror: Mirror | None = None,
    ) -> None:
        self.defaults, self.mirror, self.idle_seconds = defaults, mirror, policy.idle_seconds
        self.services, self.rounds = Services(page, Helpers()), Rounds()
        self.is_stopping = False
        self._policy, self._tally, self._worker = policy, tally, worker
        self._calls: set[Call] = set()
        self._is_empty = asyncio.Event()
        self._is_empty.set()
        self._load = 0.0

    def route(self, request: Request) -> Response | WebSocket:
        guard, path = self._policy.guard, request.path
        if self.is_stopping:
            return text_response("The server is stopping.", HTTPStatus.SERVICE_UNAVAILABLE)
        if path == "/healthz":
            return text_response("ok")
        if refusal := guard.check_host(request):
            return refusal
        if path == "/v1/listen":
            call = Call(self, request.query, has_token=guard.admits(request))
            return guard.check_origin(request) or call
        if path == "/metrics" and not guard.admits(request):
            return text_response(_NO_TOKEN, HTTPStatus.UNAUTHORIZED, {"WWW-Authenticate": "Bearer"})
        if path == "/metrics":
            version = {"Content-Type": "text/plain; version=0.0.4; charset=utf-8"}
            return text_response(self._tally.exposition(self._policy.most_streams), headers=version)
        if path in _CLIENT:
            return file_response(_CLIENT, path, _FOR_ANY_SITE)
        return file_response(self.services.page.files if self.services.page else {}, path)

    def admit(self, call: Call) -> None:
        if not call.has_token:
            raise Refusal(Close.POLICY, _NO_TOKEN)
        # It counts before it looks, so that two workers can't both take the last place.
        self._tally.set(self._worker, "streams", len(self._calls) + 1)
        if sum(self._tally.each("streams")) > self._policy.most_streams or self._load > FULL_LOAD:
            self._count_calls()
            raise Refusal(Close.TRY_LATER, "The server is full. Try again later.")
        self._calls.add(call)
        self._load += _PRESUMED_LOAD
        self._tally.add(self._worker, "streams_total")
        self._count_calls()
        self._follow_subscribers()

    def dismiss(self, call: Call) -> None:
        self._calls.discard(call)
        self._count_sound(call)
        self._tally.count_close(self._worker, call.close_code)
        self._count_calls()

    async def look_after_calls(self) -> None:
        """Until it is cancelled."""
        clocks, turn = self._clocks(), 0
        due: list[Call] = []
        while True:
            await asyncio.sleep(HEARTBEAT / _TICKS_A_HEARTBEAT)
            turn = (turn + 1) % _TICKS_A_HEARTBEAT
            due = due if turn else list(self._calls)
            before, clocks = clocks, self._clocks()
            for call in due[turn::_TICKS_A_HEARTBEAT]:
                self._count_sound(call)
                try:
                    call.tick(clocks[0])
                except Exception as error:
                    call.fail(error)
            if not turn:
                self._limit_memory()
            self._follow_subscribers()
            passed, *used = (now - then for now, then in zip(clocks, before, strict=True))
            self._load += (1 - _MEMORY) * (max(used) / passed - self._load)
            self._tally.set(self._worker, "load", self._load)

    async def await_last_call(self) -> None:
        await self._is_empty.wait()

    def hang_up(self) -> None:
        """Ends each call now, with its pending events."""
        self.is_stopping = True
        for call in list(self._calls):
            call.refuse(Close.GOING_AWAY, "The server is stopping. Call again.")

    def _clocks(self) -> tuple[float, float, float]:
        """The time, and two measures of how much of it the callers needed.

        Processor time takes in the transport too. Only the other shows that the core is shared.
        """
        rounds = self.rounds
        return time.monotonic(), time.thread_time() - rounds.spare_seconds, rounds.prompt_seconds

    def _limit_memory(self) -> None:
        """The longest give way, so that nobody can crowd out a caller who reads a sentence."""
        kept = 0
        for call in sorted(self._calls, key=Call.text_bytes):
            if (kept := kept + call.text_bytes()) > _MOST_TEXT_BYTES:
                call.refuse(Close.TRY_LATER, _NO_ROOM)

    def _follow_subscribers(self) -> None:
        if self.mirror and self.mirror.follow_demand():
            for call in self._calls:
                call.follow_demand()

    def _count_sound(self, call: Call) -> None:
        self._tally.add(self._worker, "audio_seconds_total", call.count_sound())

    def _count_calls(self) -> None:
        self.rounds.callers = len(self._calls)
        self._tally.set(self._worker, "streams", len(self._calls))
        (self._is_empty.clear if self._calls else self._is_empty.set)()
