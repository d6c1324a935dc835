"""A subscriber's connection, replaced when the publisher has vanished without closing it.

Silence alone proves nothing: the publisher may be suspended, and dropping the connection would
then lose messages. ZeroMQ's own heartbeats drop it in that case, and also when a slow reader's
queue is full. So a spare is opened beside a silent connection, and takes over only if it hears
what that one does not.
"""

from collections.abc import Callable

from rtfront.edges.wire.connection import Connection
from rtfront.edges.wire.publisher_socket import has_input


class Link:
    def __init__(self, connect: Callable[[], Connection]) -> None:
        self._connect = connect
        self.connection = connect()
        self._spare: Connection | None = None
        self._has_heard = self._spare_has_heard = False

    @property
    def is_cut(self) -> bool:
        """Whether nothing at the endpoint takes a connection."""
        return not (self._spare.was_accepted if self._spare else self.connection.is_up)

    def read_news(self) -> None:
        self.connection.read_news()
        if not self.connection.is_up:  # ZeroMQ connects again, and two would count as two
            self._has_heard = False
            self._drop_spare()

    def note_message(self) -> None:
        self._has_heard = True
        self._drop_spare()

    def note_silence(self) -> None:
        """Call it about once a second while nothing comes."""
        if not self._spare:
            # A publisher that is still starting would count the spare as a subscriber.
            self._spare = self._connect() if self._has_heard and self.connection.is_up else None
        elif self._spare_has_heard:
            self.connection, self._spare = self._spare, self.connection
            self._drop_spare()
        else:
            self._spare.read_news()
            self._spare_has_heard = has_input(self._spare.socket)

    def close(self) -> None:
        self._drop_spare()
        self.connection.close()

    def _drop_spare(self) -> None:
        if self._spare:
            self._spare.close()
        self._spare, self._spare_has_heard = None, False
