"""Sends messages to whoever subscribes, and waits for none of them unless it is told to."""

import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Self

import zmq

from rtfront.edges.messages.continuity import Notice
from rtfront.edges.messages.topics import HEARTBEAT, Message
from rtfront.edges.wire import DEFAULT_ENDPOINT
from rtfront.edges.wire.endpoints import bind
from rtfront.edges.wire.keys import secure_publisher
from rtfront.edges.wire.publisher_socket import PublisherSocket
from rtfront.edges.wire.subscriber_watch import LOOK_EVERY, SubscriberWatch
from rtfront.edges.wire.tap import Tap
from rtfront.errors import WireError

_LINGER_MS = 250  # how long closing waits for queued messages to leave
_LOOKS_BEFORE_DROPPING = 25  # in a row, which find no awaited subscriber behind


class Publisher:
    """Sends messages on `endpoint`. Any thread may call its methods.

    With `key`, the path of a secret key, the stream is encrypted, and only the clients whose
    public keys are in `allow` get in.
    """

    def __init__(
        self,
        endpoint: str = DEFAULT_ENDPOINT,
        *,
        key: Path | None = None,
        allow: Sequence[Path] = (),
    ) -> None:
        if bool(key) != bool(allow):
            raise WireError("Encryption needs both --key, your own, and --allow, a subscriber's.")
        self._taps: list[Tap] = []
        self._status, self._status_at = b"", 0.0  # the latest
        self._beat: Callable[[], None] = lambda: None
        self._lock = threading.RLock()
        with ExitStack() as stack:
            # Only the end of its context waits for a socket's last messages to leave.
            context: zmq.Context = zmq.Context()
            stack.callback(context.term)
            self._publishing = PublisherSocket(context)
            stack.callback(self._publishing.socket.close, linger=_LINGER_MS)
            if key:
                secure_publisher(self._publishing.socket, key, allow)
            self._watch = SubscriberWatch(self._publishing)
            stack.callback(self._watch.close)
            self.endpoint = bind(self._publishing.socket, endpoint)
            self._cleanup = stack.pop_all()

    def tap(
        self,
        *,
        topics: Iterable[str],
        on_notice: Callable[[Notice], None] = lambda notice: None,
        only_news: bool = False,
    ) -> Tap:
        """A subscription for a display in this process. It doesn't count as a subscriber."""
        with self._lock:
            self._taps.append(tap := Tap(topics, on_notice, only_news))
        return tap

    def await_taps(self) -> None:
        for tap in self._taps:
            tap.await_room()

    def send(self, message: Message) -> None:
        topic, json = message.topic, message.json
        with self._lock:
            if not self._publishing.offer(topic, json):  # other programs before our own displays
                self._send_when_there_is_room(topic, json)
            if topic == "status":
                self._status, self._status_at = json, time.monotonic()
            for tap in self._taps:
                if topic in tap.topics or topic == "status":
                    tap.offer(message)

    def pass_on(self, topic: str, json: bytes) -> None:
        """Sends a message that another process made. It waits for nobody, and no tap gets it."""
        with self._lock:
            self._publishing.send(topic, json)

    def finish(self, give_up: Callable[[], bool]) -> None:
        """After the last status, stays while subscribers are catching up with it."""
        with self._lock:
            self._watch.await_delivery(give_up)
            if self._publishing.has_dropped:  # it may have found some queue full
                self._publishing.send("status", self._status)

    def wanted(self) -> set[str]:
        """The topics that somebody subscribes to now.

        Call it now and then, since ZeroMQ's news of subscribers piles up until it is read.
        """
        with self._lock:
            self._watch.update()
            return self._publishing.wanted.union(*(tap.topics for tap in self._taps))

    def is_on_the_wire(self, topic: str) -> bool:
        """Whether another program subscribed to it, when last asked."""
        return topic in self._publishing.wanted

    def await_subscribers(self, count: int, timeout: float) -> bool:
        """Whether `count` connections have subscribed, waiting up to `timeout` seconds for them.

        Nothing can be published meanwhile.
        """
        deadline = time.monotonic() + timeout
        with self._lock:
            while True:
                self._watch.update()
                remaining = deadline - time.monotonic()
                enough = len(self._watch.subscribers) >= count
                if enough or remaining <= 0:
                    return enough
                self._watch.await_change(remaining)

    def lose_nothing_for_current_subscribers(
        self, until: Callable[[], bool], beat: Callable[[], None]
    ) -> None:
        """From now on, sending waits for any of them whose queue is full.

        Meanwhile it calls `beat` whenever a status is due.
        """
        with self._lock:
            self._beat = beat
            self._watch.await_those_here(until)

    def close(self) -> None:
        with self._lock:
            self._cleanup.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _send_when_there_is_room(self, topic: str, json: bytes) -> None:
        # Statuses have room of their own, so that the heartbeat goes on for the other subscribers.
        is_status = topic == "status"
        offer = self._publishing.squeeze_in if is_status else self._publishing.offer
        looks = 0
        while self._watch.awaited and looks < _LOOKS_BEFORE_DROPPING:
            if offer(topic, json):
                return
            if not is_status and time.monotonic() > self._status_at + HEARTBEAT:
                self._beat()
            time.sleep(LOOK_EVERY)
            looks = 0 if self._watch.may_await_room() else looks + 1
        self._publishing.send(topic, json)
