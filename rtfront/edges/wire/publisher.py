"""Sends events to whoever subscribes, and never waits for any of them."""

import dataclasses
import secrets
import threading
import time
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

import zmq
from zmq.utils.monitor import recv_monitor_message

from rtfront.edges.wire import DEFAULT_ENDPOINT
from rtfront.edges.wire.endpoints import bind
from rtfront.edges.wire.keys import secure_publisher
from rtfront.edges.wire.messages import BY_NAME_ONLY, ROUTES, TOPICS, Header, Status, encode
from rtfront.errors import WireError

QUEUE_LENGTH = 5000  # messages kept for each subscriber that falls behind
_LINGER_MS = 250  # how long closing waits for queued messages to leave
_MORE = int(zmq.SNDMORE)  # an enum costs microseconds on every send


class _Outlet:
    """An XPUB socket, and the topics that its subscribers want."""

    def __init__(self, context: zmq.Context) -> None:
        self.socket = context.socket(zmq.XPUB)
        self.socket.sndhwm = QUEUE_LENGTH
        self.socket.maxmsgsize = 4096  # subscribers send only handshakes and topics
        self.socket.xpub_verbose = True
        self.wanted: set[str] = set()
        self._prefixes: set[str] = set()

    def read_subscriptions(self) -> list[zmq.Frame]:
        """Updates `wanted`, and returns the new subscriptions."""
        new = []
        while self.socket.get(zmq.EVENTS) & zmq.POLLIN:
            frame = self.socket.recv(copy=False)
            action, prefix = frame.bytes[:1], frame.bytes[1:].decode(errors="replace")
            if action == b"\1":
                self._prefixes.add(prefix)
                new.append(frame)
            elif action == b"\0":
                self._prefixes.discard(prefix)
            self.wanted = {topic for topic in TOPICS if self._is_wanted(topic)}
        return new

    def _is_wanted(self, topic: str) -> bool:
        if topic in BY_NAME_ONLY:
            return topic in self._prefixes
        return topic.startswith(tuple(self._prefixes))


class Publisher:
    """One stream of messages on `endpoint`. Any thread may call its methods.

    With `key`, the path of a secret key, the stream is encrypted, and only the clients whose
    public keys are in `allow` get in. Displays in this process subscribe to `local_endpoint`,
    which needs no key.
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
        self.stream = secrets.token_hex(8)
        self.local_endpoint = f"inproc://rtfront-{self.stream}"
        self._sent = dict.fromkeys(TOPICS, 0)
        self._lock = threading.Lock()
        # Connections, by their file descriptors. A subscription may be read after its own has gone.
        self._connected: set[int] = set()
        self._subscribed: set[int] = set()
        with ExitStack() as stack:
            self._local = _Outlet(zmq.Context.instance())
            stack.callback(self._local.socket.close, linger=0)
            self._local.socket.bind(self.local_endpoint)
            # Only the end of its context waits for a socket's last messages to leave.
            context: zmq.Context = stack.enter_context(zmq.Context())
            self._public = _Outlet(context)
            try:
                if key:
                    stack.callback(secure_publisher(self._public.socket, key, allow).stop)
            finally:
                stack.callback(self._public.socket.close, linger=_LINGER_MS)
            self._visits = self._public.socket.get_monitor_socket(
                zmq.EVENT_ACCEPTED | zmq.EVENT_DISCONNECTED
            )
            stack.callback(self._stop_counting)
            self.endpoint = bind(self._public.socket, endpoint)
            self._cleanup = stack.pop_all()

    def publish(self, event: Any, *, heard_at: float | None = None) -> None:
        """Sends an event of one of the types in `TOPICS`."""
        topic, name = ROUTES[type(event)]
        with self._lock:
            if isinstance(event, Status):
                sent = {other: count for other, count in self._sent.items() if other != topic}
                event = dataclasses.replace(event, sent=sent)
            header = Header(1, self.stream, self._sent[topic], name, time.time(), heard_at)
            json = encode(header, event)
            self._sent[topic] += 1
            for outlet in (self._public, self._local):  # other programs before our own displays
                if topic not in BY_NAME_ONLY or topic in outlet.wanted:
                    outlet.socket.send(topic.encode(), _MORE)
                    outlet.socket.send(json)

    def wanted(self) -> set[str]:
        """The topics that somebody subscribes to now. Call it now and then: it also keeps house."""
        with self._lock:
            self._read_subscriptions()
            return self._public.wanted | self._local.wanted

    def await_subscribers(self, count: int, timeout: float) -> bool:
        """Whether `count` connections have subscribed, waiting up to `timeout` seconds for them.

        Those to `local_endpoint` don't count. Nothing can be published meanwhile.
        """
        deadline = time.monotonic() + timeout
        with self._lock:
            while True:
                self._read_subscriptions()
                remaining = deadline - time.monotonic()
                enough = len(self._connected & self._subscribed) >= count
                if enough or remaining <= 0:
                    return enough
                zmq.select([self._public.socket, self._visits], [], [], remaining)

    def close(self) -> None:
        with self._lock:
            self._cleanup.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _read_subscriptions(self) -> None:
        # The next connection may reuse a descriptor, so comings and goings are read first.
        while self._visits.get(zmq.EVENTS) & zmq.POLLIN:
            visit = recv_monitor_message(self._visits)
            if visit["event"] == zmq.EVENT_ACCEPTED:
                self._connected.add(visit["value"])
            else:
                self._connected.discard(visit["value"])
                self._subscribed.discard(visit["value"])
        self._subscribed.update(frame.get(zmq.SRCFD) for frame in self._public.read_subscriptions())
        self._local.read_subscriptions()

    def _stop_counting(self) -> None:
        self._public.socket.disable_monitor()
        self._visits.close(linger=0)
