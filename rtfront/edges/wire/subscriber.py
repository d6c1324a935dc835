"""Receives a publisher's events, and says when any are missing."""

import logging
import math
import time
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from typing import Generic, Literal, Self, TypedDict, TypeVar, Unpack, cast, overload

from rtfront.analysis.events import Consonant, Frame, Landmark, TrackPoint, VowelEnd
from rtfront.analysis.laff.features import Features
from rtfront.edges.messages.continuity import Continuity, Notice
from rtfront.edges.messages.topics import Message, Status, WireEvent, decode
from rtfront.edges.wire import DEFAULT_ENDPOINT
from rtfront.edges.wire.connection import KEY_ADVICE, Connection, Ready
from rtfront.edges.wire.keys import KeyPath
from rtfront.edges.wire.link import Link
from rtfront.errors import WireError

QUIET_SECONDS = 2.0  # four heartbeats
_CHECK_SECONDS = 1.0  # between looks at a silent connection. Windows sees Ctrl-C only then.
_CHECKS_UNTIL_GONE = 4
_BACKLOG_SECONDS = 0.1  # past a timeout, for finding an event queued behind heartbeats
_END = Notice("end", "The stream ended.")

E = TypeVar("E", covariant=True)


class Options(TypedDict, total=False):
    """The keywords of `Subscriber` other than `topics`."""

    timeout: float | None
    follow: bool
    key: KeyPath | None
    server_key: KeyPath | None
    on_notice: Callable[[Notice], None]


class WireTimeout(WireError, TimeoutError):
    """No event came in time. The subscriber can still be used."""


def log_notice(notice: Notice) -> None:
    level = logging.INFO if notice.kind == "resumed" or notice == _END else logging.WARNING
    logging.getLogger("rtfront").log(level, notice.text)


class Subscriber(Generic[E]):
    """The events of `topics`, for `for` or `async for`, until the stream ends.

    It may start before the publisher. Use it from one thread at a time.

    timeout: raise `WireTimeout` after this many seconds without an event.
    follow: at the end of a stream, wait for the next one. Without it, a publisher that goes
        away before the end of its stream is a `WireError`.
    key, server_key: the paths of your secret key and of the publisher's public key.
    on_notice: called with each gap, restart, silence, bad message and end, and with the
        publisher's notices about its input. By default they go to the `rtfront` logger.
    """

    @overload
    def __init__(
        self: "Subscriber[Landmark]",
        endpoint: str = ...,
        *,
        topics: Literal["vowel"] = ...,
        **options: Unpack[Options],
    ) -> None: ...
    @overload
    def __init__(
        self: "Subscriber[Features]",
        endpoint: str = ...,
        *,
        topics: Literal["features", "whole_features"],
        **options: Unpack[Options],
    ) -> None: ...
    @overload
    def __init__(
        self: "Subscriber[Consonant]",
        endpoint: str = ...,
        *,
        topics: Literal["consonant"],
        **options: Unpack[Options],
    ) -> None: ...
    @overload
    def __init__(
        self: "Subscriber[Frame]",
        endpoint: str = ...,
        *,
        topics: Literal["frame"],
        **options: Unpack[Options],
    ) -> None: ...
    @overload
    def __init__(
        self: "Subscriber[TrackPoint | VowelEnd]",
        endpoint: str = ...,
        *,
        topics: Literal["track"],
        **options: Unpack[Options],
    ) -> None: ...
    @overload
    def __init__(
        self: "Subscriber[Status]",
        endpoint: str = ...,
        *,
        topics: Literal["status"],
        **options: Unpack[Options],
    ) -> None: ...
    @overload
    def __init__(
        self: "Subscriber[WireEvent]",
        endpoint: str = ...,
        *,
        topics: str | Iterable[str],
        **options: Unpack[Options],
    ) -> None: ...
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
        self._check_at = time.monotonic() + QUIET_SECONDS
        self._silent_checks = 0
        self._hung_up_on = False
        keys = (key, server_key) if key and server_key else None
        self._link = Link(lambda: Connection(endpoint, {*self.topics, "status"}, keys))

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
            connection = self._link.connection
            if not (ready := connection.ready()):
                connection.wait(self._patience(deadline))
            if message := self._take(ready or connection.ready(), deadline):
                return message
        return None

    async def receive_async(self, timeout: float | None = None) -> Message | None:
        """`receive` for asyncio. Cancelling it loses no message."""
        import asyncio  # only here, since it is slow to import

        deadline = self._deadline(timeout)
        while self._is_open():
            connection = self._link.connection
            if ready := connection.ready():
                await asyncio.sleep(0)  # a backlog must not starve other tasks
            else:
                await connection.wait_async(self._patience(deadline))
            if self._is_open() and (message := self._take(ready or connection.ready(), deadline)):
                return message
        return None

    def messages(self) -> Iterator[Message]:
        return iter(self.receive, None)

    def __iter__(self) -> Iterator[E]:
        return (cast("E", message.event) for message in self.messages())

    async def __aiter__(self) -> AsyncIterator[E]:
        while message := await self.receive_async():
            yield cast("E", message.event)

    def close(self) -> None:
        self._link.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        self.close()

    def _is_open(self) -> bool:
        return not self._link.connection.socket.closed and (self._follow or not self.ended)

    def _deadline(self, timeout: float | None) -> float:
        timeout = self.timeout if timeout is None else timeout
        if timeout is not None and math.isnan(timeout):
            raise WireError("The timeout is not a number. Give seconds, or none.")
        return math.inf if timeout is None else time.monotonic() + timeout

    def _patience(self, deadline: float) -> float:
        return max(0, min(deadline, self._check_at) - time.monotonic())

    def _take(self, ready: Ready, deadline: float) -> Message | None:
        """Deals with the outcome of one wait, and returns a message if it is for the caller."""
        if ready == "message":
            message = self._read()
            if message and message.topic in self.topics:
                return message
            if time.monotonic() < deadline + _BACKLOG_SECONDS:
                return None
        elif ready == "news":
            self._read_news()
        elif time.monotonic() >= self._check_at:
            self._check_silence()
        if time.monotonic() >= deadline:
            raise WireTimeout(f"No event came from {self.endpoint} in time.")
        return None

    def _read(self) -> Message | None:
        self._link.note_message()
        try:
            message = decode(self._link.connection.socket.recv_multipart())
        except WireError as error:
            self.malformed += 1
            if self.malformed.bit_count() == 1:  # the 1st, 2nd, 4th...: a flood stays readable
                text = f"Skipped a malformed message ({self.malformed} so far): {error}."
                self._report(Notice("malformed", text))
            return None
        self._check_at, self._silent_checks = time.monotonic() + QUIET_SECONDS, 0
        if self.quiet:
            self.quiet = False
            self._report(Notice("resumed", f"Receiving from {self.endpoint}."))
        if self.ended and message.header.run == self._continuity.run:
            return None  # the end again, for a subscriber that had no room for it
        if self.ended:  # the next stream has begun
            self.status = None
        self._continuity.follow(message)
        if isinstance(message.event, Status) and not message.header.server:  # not just a caller's
            self.status = message.event
            if self.status.notice:
                self._report(Notice("input", self.status.notice))
            if self.ended:
                why = self.status.error
                self._report(Notice("end", f"The stream ended: {why}") if why else _END)
        return message

    def _read_news(self) -> None:
        self._link.read_news()
        # It is no proof of a wrong key: a publisher that is just closing does the same.
        if self._link.connection.was_hung_up_on and not self._hung_up_on:
            self._hung_up_on = True
            self._report(Notice("handshake", f"{self.endpoint} hung up. {KEY_ADVICE}"))

    def _check_silence(self) -> None:
        self._check_at = time.monotonic() + _CHECK_SECONDS
        if not (self.quiet or self.ended):
            self.quiet = True
            text = f"Nothing is coming from {self.endpoint}. Is `rtfront live` running?"
            self._report(Notice("quiet", text))
        if self.endpoint.startswith("tcp://"):
            self._link.note_silence()
        self._silent_checks = self._silent_checks + 1 if self._link.is_cut else 0
        if self._silent_checks >= _CHECKS_UNTIL_GONE and self.status and not self._follow:
            raise WireError(
                f"The publisher at {self.endpoint} went away before the end of its stream, so its "
                "last messages may be missing. To wait for it, give --follow or follow=True."
            )
