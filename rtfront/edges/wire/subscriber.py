"""Receives a publisher's events, and says when any are missing."""

import asyncio
import logging
import math
import time
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from contextlib import ExitStack
from typing import Any, Self
from uuid import uuid4

import zmq
import zmq.asyncio
from zmq.utils.monitor import recv_monitor_message

from rtfront.edges.wire import DEFAULT_ENDPOINT
from rtfront.edges.wire.continuity import Continuity, Notice
from rtfront.edges.wire.endpoints import host_and_port
from rtfront.edges.wire.keys import KeyPath, secure_subscriber
from rtfront.edges.wire.messages import Message, Status, decode
from rtfront.errors import WireError

QUIET_SECONDS = 2.0  # four heartbeats
_BACKLOG_SECONDS = 0.1  # past a timeout, for finding an event queued behind heartbeats
_REFUSED = zmq.EVENT_HANDSHAKE_FAILED_AUTH | zmq.EVENT_HANDSHAKE_FAILED_PROTOCOL
_KEY_ADVICE = "Check that the publisher uses keys only if you do, and that it allows yours."


class WireTimeout(WireError, TimeoutError):
    """No event came in time. The subscriber can still be used."""


def log_notice(notice: Notice) -> None:
    level = logging.INFO if notice.kind in ("end", "resumed") else logging.WARNING
    logging.getLogger("rtfront").log(level, notice.text)


class Subscriber:
    """The events of `topics`, for `for` or `async for`, until the stream ends.

    It may start before the publisher. Use it from one thread at a time.

    timeout: raise `WireTimeout` after this many seconds without an event.
    follow: at the end of a stream, wait for the next one.
    key, server_key: the paths of your secret key and of the publisher's public key.
    on_notice: called with each gap, restart, silence, bad message and end, and with the
        publisher's notices about its input. By default they go to the `rtfront` logger.
    """

    def __init__(
        self,
        endpoint: str = DEFAULT_ENDPOINT,
        *,
        topics: str | Iterable[str] = "vowel",
        timeout: float | None = None,
        follow: bool = False,
        key: KeyPath | None = None,
        server_key: KeyPath | None = None,
        on_notice: Callable[[Notice], None] = log_notice,
    ) -> None:
        if bool(key) != bool(server_key):
            raise WireError("Encryption needs both your secret key and the publisher's public key.")
        self.endpoint = endpoint
        self.topics = frozenset([topics] if isinstance(topics, str) else topics)
        if not self.topics or "" in self.topics:
            raise WireError("Name each topic that you want, such as `vowel`.")
        self.timeout = timeout
        self.status: Status | None = None  # the latest
        self.malformed = 0  # messages skipped
        self.quiet = False  # not even a heartbeat for QUIET_SECONDS
        self._follow = follow
        self._report = on_notice
        self._continuity = Continuity(self.topics, on_notice)
        self._quiet_at = time.monotonic() + QUIET_SECONDS
        self._hung_up_on = False
        with ExitStack() as stack:
            self._socket: zmq.Socket = zmq.Context.instance().socket(zmq.SUB)
            stack.callback(self._socket.close, linger=0)
            if key and server_key:
                secure_subscriber(self._socket, key, server_key)
            self._handshakes: zmq.Socket = self._socket.get_monitor_socket(
                _REFUSED | zmq.EVENT_HANDSHAKE_FAILED_NO_DETAIL, f"inproc://handshakes-{uuid4()}"
            )
            stack.callback(self._handshakes.close, linger=0)
            stack.callback(self._socket.disable_monitor)
            self._connect()
            self._cleanup = stack.pop_all()
        self._poller = self._watching(zmq.Poller())

    @property
    def lost(self) -> int:
        """How many messages on `topics` were published but not received."""
        return self._continuity.lost

    @property
    def restarts(self) -> int:
        return self._continuity.restarts

    @property
    def ended(self) -> bool:
        return self.status is not None and self.status.state == "ended"

    def receive(self, timeout: float | None = None) -> Message | None:
        """The next event with its topic, header and JSON, or None at the end of the stream."""
        deadline = self._deadline(timeout)
        while self._is_open():
            if message := self._take(self._poller.poll(self._patience(deadline)), deadline):
                return message
        return None

    async def receive_async(self, timeout: float | None = None) -> Message | None:
        """`receive` for asyncio. Cancelling it loses no message."""
        deadline = self._deadline(timeout)
        poller = self._watching(zmq.asyncio.Poller())
        while self._is_open():
            await asyncio.sleep(0)  # a backlog must not starve other tasks
            if message := self._take(await poller.poll(self._patience(deadline)), deadline):
                return message
        return None

    def messages(self) -> Iterator[Message]:
        return iter(self.receive, None)

    def __iter__(self) -> Iterator[Any]:
        return (message.event for message in self.messages())

    async def __aiter__(self) -> AsyncIterator[Any]:
        while message := await self.receive_async():
            yield message.event

    def close(self) -> None:
        self._cleanup.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        self.close()

    def _connect(self) -> None:
        if self.endpoint.startswith("tcp://"):
            host_and_port(self.endpoint.removeprefix("tcp://"))  # refuses a bad port
        self._socket.ipv6 = self.endpoint.startswith("tcp://[")
        self._socket.tcp_keepalive = 1  # finds a peer that vanished, so that we connect again
        for topic in {*self.topics, "status"}:
            self._socket.subscribe(topic)
        try:
            self._socket.connect(self.endpoint)
        except zmq.ZMQError as error:
            raise WireError(
                f"Can't subscribe to {self.endpoint!r}. Use the form {DEFAULT_ENDPOINT}."
            ) from error

    def _watching(self, poller: Any) -> Any:
        poller.register(self._socket, zmq.POLLIN)
        poller.register(self._handshakes, zmq.POLLIN)
        return poller

    def _is_open(self) -> bool:
        return not self._socket.closed and (self._follow or not self.ended)

    def _deadline(self, timeout: float | None) -> float:
        timeout = self.timeout if timeout is None else timeout
        if timeout is not None and math.isnan(timeout):
            raise WireError("The timeout is not a number. Give seconds, or none.")
        return math.inf if timeout is None else time.monotonic() + timeout

    def _patience(self, deadline: float) -> int:
        """Milliseconds to wait. Windows sees Ctrl-C only between waits, so none is endless."""
        now = time.monotonic()
        wake_at = now + 1 if self.quiet or self.ended else self._quiet_at
        return max(0, math.ceil(1000 * (min(deadline, wake_at) - now)))

    def _take(self, ready: list[tuple[zmq.Socket, int]], deadline: float) -> Message | None:
        """Deals with the outcome of one wait, and returns a message if it is for the caller."""
        sockets = dict(ready)
        if self._socket in sockets:
            message = self._read()
            if message and message.topic in self.topics:
                return message
            if time.monotonic() < deadline + _BACKLOG_SECONDS:
                return None
        elif self._handshakes in sockets:
            self._explain_failed_handshake()
        elif time.monotonic() >= self._quiet_at and not (self.quiet or self.ended):
            self.quiet = True
            text = f"Nothing is coming from {self.endpoint}. Is `rtfront live` running?"
            self._report(Notice("quiet", text))
        if time.monotonic() >= deadline:
            raise WireTimeout(f"No event came from {self.endpoint} in time.")
        return None

    def _read(self) -> Message | None:
        try:
            message = decode(self._socket.recv_multipart())
        except WireError as error:
            self.malformed += 1
            if self.malformed.bit_count() == 1:  # the 1st, 2nd, 4th...: a flood stays readable
                text = f"Skipped a malformed message ({self.malformed} so far): {error}."
                self._report(Notice("malformed", text))
            return None
        self._quiet_at = time.monotonic() + QUIET_SECONDS
        if self.quiet:
            self.quiet = False
            self._report(Notice("resumed", f"Receiving from {self.endpoint}."))
        self._continuity.follow(message)
        if isinstance(message.event, Status):
            self.status = message.event
            if self.status.notice:
                self._report(Notice("input", self.status.notice))
            if self.ended:
                why = f": {self.status.error}" if self.status.error else "."
                self._report(Notice("end", f"The stream ended{why}"))
        return message

    def _explain_failed_handshake(self) -> None:
        if recv_monitor_message(self._handshakes)["event"] & _REFUSED:
            raise WireError(f"{self.endpoint} refused the connection. {_KEY_ADVICE}")
        if not self._hung_up_on:  # no proof: a publisher that is just closing does the same
            self._hung_up_on = True
            self._report(Notice("handshake", f"{self.endpoint} hung up. {_KEY_ADVICE}"))
