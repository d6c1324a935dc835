"""A worker's half of `--bind`: every stream's messages, sent on to the process that publishes."""

import asyncio
from collections.abc import Set

from rtfront.edges.messages.topics import TOPICS, Message
from rtfront.edges.serve.metrics import Tally

# Bytes. Beyond it, subscribers miss messages, as they do when they are slow.
_MOST_UNSENT = 8 << 20


class Mirror:
    """`server` is the id of this run."""

    def __init__(self, parent: asyncio.WriteTransport, tally: Tally, server: str) -> None:
        self.server = server
        self.topics: Set[str] = frozenset({"vowel"})
        self._parent, self._tally = parent, tally
        self._wanted = b""
        self._lines: list[bytes] = []

    def follow_demand(self) -> bool:
        """Whether `topics` has changed."""
        if self._wanted == (wanted := bytes(self._tally.wanted)):
            return False
        topics = {topic for topic, is_wanted in zip(TOPICS, wanted, strict=True) if is_wanted}
        # Every subscriber takes statuses, and ten a second from each caller would swamp it.
        self._wanted, self.topics = wanted, (topics | {"vowel"}) - {"status"}
        return True

    def offer(self, message: Message) -> None:
        if message.topic in self.topics or message.topic == "status":
            if not self._lines:
                asyncio.get_running_loop().call_soon(self.flush)
            self._lines.append(b"%b %b\n" % (message.topic.encode(), message.json))

    def flush(self) -> None:
        lines, self._lines = self._lines, []
        if self._parent.get_write_buffer_size() < _MOST_UNSENT and not self._parent.is_closing():
            self._parent.write(b"".join(lines))
