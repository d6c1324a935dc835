"""Who is connected to a publisher, who is waited for, and who has yet to take what was sent.

ZeroMQ tells subscribers apart only by the file descriptors of their connections.
"""

import sys
import time
from collections.abc import Callable

import zmq
from zmq.utils.monitor import recv_monitor_message

from rtfront.edges.wire.publisher_socket import PublisherSocket, has_input

PATIENCE = 5  # s at the end of a stream, for subscribers that take nothing
LOOK_EVERY = 0.01  # s. Neither ZeroMQ nor the system announces room for one subscriber.
_LOOKS_TO_BE_SURE = 3  # that nothing is on its way from ZeroMQ's queue to the system's


class SubscriberWatch:
    def __init__(self, publishing: PublisherSocket) -> None:
        self._publishing = publishing
        self._visits = publishing.socket.get_monitor_socket(
            zmq.EVENT_ACCEPTED | zmq.EVENT_DISCONNECTED
        )
        self._connected: set[int] = set()
        self._subscribed: set[int] = set()  # a subscription may be read after its connection's end
        self._awaited: set[int] = set()
        self._stop_waiting: Callable[[], bool] = lambda: False

    @property
    def subscribers(self) -> set[int]:
        return self._connected & self._subscribed

    @property
    def awaited(self) -> set[int]:
        return set() if self._stop_waiting() else self._awaited

    def await_those_here(self, until: Callable[[], bool]) -> None:
        self.update()
        self._awaited, self._stop_waiting = self.subscribers, until

    def update(self) -> None:
        # The next connection may reuse a descriptor, so comings and goings are read first.
        while has_input(self._visits):
            visit = recv_monitor_message(self._visits)
            if visit["event"] == zmq.EVENT_ACCEPTED:
                self._connected.add(visit["value"])
            else:
                for group in (self._connected, self._subscribed, self._awaited):
                    group.discard(visit["value"])
        self._subscribed.update(
            frame.get(zmq.SRCFD) for frame in self._publishing.read_subscriptions()
        )

    def await_change(self, timeout: float) -> None:
        zmq.select([self._publishing.socket, self._visits], [], [], timeout)

    def may_await_room(self) -> bool:
        """Whether a queue that is full may be that of a subscriber who is waited for."""
        self.update()
        awaited = self.awaited
        return bool(awaited) and (awaited >= self._connected or any(map(_unsent, awaited)))

    def await_delivery(self, give_up: Callable[[], bool]) -> None:
        """Returns once all have taken everything, or those who have not are stalled."""
        before: dict[int, int] = {}
        moved_at, looks = time.monotonic(), 0
        while looks < _LOOKS_TO_BE_SURE and not give_up():
            self.update()
            if not self.subscribers:
                return
            behind = {each: size for each in self.subscribers if (size := _unsent(each))}
            looks = 0 if behind else looks + 1
            if behind != before or self.awaited & behind.keys():
                before, moved_at = behind, time.monotonic()
            elif time.monotonic() > moved_at + PATIENCE:
                return
            time.sleep(LOOK_EVERY)

    def close(self) -> None:
        self._publishing.socket.disable_monitor()
        self._visits.close(linger=0)


def _unsent(descriptor: int) -> int:
    """The bytes that the system holds for a connection. Beyond Linux: 1 if it has no room."""
    try:
        if sys.platform != "linux":
            return int(not zmq.select([], [descriptor], [], 0)[1])
        import fcntl
        import termios

        return int.from_bytes(fcntl.ioctl(descriptor, termios.TIOCOUTQ, bytes(4)), sys.byteorder)
    except (OSError, zmq.ZMQError):  # it has just been closed
        return 0
