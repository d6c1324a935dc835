"""A subscription for a display in the publisher's own process, without the cost of a socket."""

import time
from collections.abc import Callable, Iterable, Iterator
from queue import SimpleQueue

from rtfront.edges.messages.continuity import Continuity, Notice
from rtfront.edges.messages.topics import Message, Status
from rtfront.edges.wire.publisher_socket import QUEUE_LENGTH
from rtfront.edges.wire.subscriber_watch import LOOK_EVERY, PATIENCE


class Tap:
    """Is read like a `Subscriber`, by one thread.

    With `only_news`, a status comes only if it has a notice or a new state. Each message wakes the
    reader, who may then hold the GIL when the next block of sound comes.
    """

    def __init__(
        self, topics: Iterable[str], on_notice: Callable[[Notice], None], only_news: bool
    ) -> None:
        self.topics = frozenset(topics)
        self.ended = False
        self._continuity = Continuity(self.topics, on_notice)
        self._only_news = only_news
        self._state: str | None = None
        self._queue: SimpleQueue[Message] = SimpleQueue()
        self._taken = 0
        self._stalled_after: int | None = None

    @property
    def lost(self) -> int:
        return self._continuity.lost

    def offer(self, message: Message) -> None:
        """Never waits. The end of the stream always has room."""
        if isinstance(status := message.event, Status):
            is_news, self._state = status.notice or status.state != self._state, status.state
            if status.state == "ended":
                self._queue.put(message)
                return
            if self._only_news and not is_news:
                return
        if message.topic in self.topics and self._queue.qsize() < QUEUE_LENGTH:
            self._queue.put(message)

    def await_room(self) -> None:
        """Waits for a reader who is far behind, unless that has stalled."""
        taken, moved_at = self._taken, time.monotonic()
        while self._queue.qsize() > QUEUE_LENGTH // 2 and self._taken != self._stalled_after:
            time.sleep(LOOK_EVERY)
            if self._taken != taken:
                taken, moved_at = self._taken, time.monotonic()
            elif time.monotonic() > moved_at + PATIENCE:
                self._stalled_after = taken

    def messages(self) -> Iterator[Message]:
        while not self.ended:
            message = self._queue.get()
            self._taken += 1
            self._continuity.follow(message)
            self.ended = isinstance(message.event, Status) and message.event.state == "ended"
            if message.topic in self.topics:
                yield message

    def close(self) -> None:
        self.topics = frozenset()
