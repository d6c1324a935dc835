"""A SUB socket, and what ZeroMQ has told of its connection."""

import math
from collections.abc import Iterable
from contextlib import ExitStack
from typing import TYPE_CHECKING, Literal
from uuid import uuid4

import zmq
from zmq.utils.monitor import recv_monitor_message

from rtfront.edges.wire import DEFAULT_ENDPOINT
from rtfront.edges.wire.endpoints import host_and_port
from rtfront.edges.wire.keys import KeyPath, secure_subscriber
from rtfront.edges.wire.publisher_socket import has_input
from rtfront.errors import WireError

if TYPE_CHECKING:
    from rtfront.edges.wire.async_waiter import AsyncWaiter

Ready = Literal["message", "news"] | None

KEY_ADVICE = "Check that the publisher uses keys only if you do, and that it allows yours."

_REFUSED = zmq.EVENT_HANDSHAKE_FAILED_AUTH | zmq.EVENT_HANDSHAKE_FAILED_PROTOCOL
_HUNG_UP = zmq.EVENT_HANDSHAKE_FAILED_NO_DETAIL
_CHANGES = zmq.EVENT_CONNECTED | zmq.EVENT_HANDSHAKE_SUCCEEDED | zmq.EVENT_DISCONNECTED
# ZeroMQ refills it by halves. Small steps let the publisher see that a slow reader is getting on.
_QUEUE_LENGTH = 200
_CONNECT_TIMEOUT_MS = 2000  # the system's own tries grow a minute apart
_HANDSHAKE_TIMEOUT_MS = 5000


class Connection:
    """`keys` are the paths of our secret key and of the publisher's public one."""

    def __init__(
        self, endpoint: str, topics: Iterable[str], keys: tuple[KeyPath, KeyPath] | None
    ) -> None:
        self._endpoint = endpoint
        self.is_up = False
        self.was_accepted = False  # by the other system, even if its publisher is suspended
        self.was_hung_up_on = False
        self._waiter: AsyncWaiter | None = None
        with ExitStack() as stack:
            self.socket: zmq.Socket = zmq.Context.instance().socket(zmq.SUB)
            stack.callback(self.socket.close, linger=0)
            if keys:
                secure_subscriber(self.socket, *keys)
            self._news: zmq.Socket = self.socket.get_monitor_socket(
                _CHANGES | _REFUSED | _HUNG_UP, f"inproc://connection-{uuid4()}"
            )
            stack.callback(self._news.close, linger=0)
            stack.callback(self.socket.disable_monitor)
            self._connect(topics)
            self._cleanup = stack.pop_all()

    def ready(self) -> Ready:
        return "message" if has_input(self.socket) else "news" if has_input(self._news) else None

    def wait(self, seconds: float) -> None:
        zmq.zmq_poll(
            [(self.socket, zmq.POLLIN), (self._news, zmq.POLLIN)], math.ceil(1e3 * seconds)
        )

    async def wait_async(self, seconds: float) -> None:
        """Call it straight after `ready` has found nothing."""
        if self._waiter is None:
            from rtfront.edges.wire.async_waiter import AsyncWaiter

            self._waiter = AsyncWaiter()
        await self._waiter.wait([self.socket, self._news], seconds)

    def read_news(self) -> None:
        while has_input(self._news):
            event = recv_monitor_message(self._news)["event"]
            if event & _REFUSED:
                raise WireError(f"{self._endpoint} refused the connection. {KEY_ADVICE}")
            self.is_up = event == zmq.EVENT_HANDSHAKE_SUCCEEDED
            self.was_accepted |= event == zmq.EVENT_CONNECTED
            self.was_hung_up_on |= event == _HUNG_UP

    def close(self) -> None:
        if self._waiter:
            self._waiter.stop()
        self._cleanup.close()

    def _connect(self, topics: Iterable[str]) -> None:
        if self._endpoint.startswith("tcp://"):
            host_and_port(self._endpoint.removeprefix("tcp://"))  # refuses a bad port
        self.socket.ipv6 = self._endpoint.startswith("tcp://[")
        self.socket.rcvhwm = _QUEUE_LENGTH
        self.socket.connect_timeout = _CONNECT_TIMEOUT_MS
        self.socket.handshake_ivl = _HANDSHAKE_TIMEOUT_MS
        for topic in topics:
            self.socket.subscribe(topic)
        try:
            self.socket.connect(self._endpoint)
        except zmq.ZMQError as error:
            raise WireError(
                f"Can't subscribe to {self._endpoint!r}. Use the form {DEFAULT_ENDPOINT}."
            ) from error
