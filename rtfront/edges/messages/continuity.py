"""Follows `stream` and `seq`, to tell what a subscriber has missed."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Literal

from rtfront.edges.messages.topics import Message, Status

_MOST_STREAMS = 100_000


@dataclass(frozen=True, slots=True)
class Notice:
    """Something that happened to a subscription."""

    kind: Literal[
        "gap", "restart", "quiet", "resumed", "malformed", "handshake", "topic", "input", "end"
    ]
    text: str


class Continuity:
    """A publisher's run has one stream. That of `rtfront serve` has one more for each caller."""

    def __init__(self, topics: Collection[str], report: Callable[[Notice], None]) -> None:
        self.lost = 0
        self.restarts = 0
        self._topics = topics
        self._report = report
        self.run: str | None = None
        self._expected: dict[str, dict[str, int]] = {}  # by stream and topic
        self._topics_checked = False

    def follow(self, message: Message) -> None:
        header, run = message.header, message.header.run
        if self.run not in (None, run):
            self.restarts += 1
            # Joining late loses nothing, but we were here before this stream began.
            self._expected = {header.stream: dict.fromkeys(self._topics, 0)}
            self._report(Notice("restart", "The publisher restarted; times begin again from 0."))
        self.run = run
        expected = self._expected.setdefault(header.stream, {})
        if len(self._expected) > _MOST_STREAMS:  # the ends of some were missed
            del self._expected[next(iter(self._expected))]
        self._reach(expected, message.topic, header.seq)
        expected[message.topic] = header.seq + 1
        if isinstance(message.event, Status):
            for topic, count in message.event.sent.items():
                self._reach(expected, topic, count)
            if message.event.sent and not self._topics_checked:
                self._check_topics([*message.event.sent, message.topic])
            if header.server and message.event.state == "ended":
                del self._expected[header.stream]

    def _check_topics(self, offered: list[str]) -> None:
        """A misspelt topic would otherwise look like silence."""
        self._topics_checked = True
        for topic in sorted(set(self._topics).difference(offered)):
            text = f"The publisher has no topic `{topic}`. Choose from: {', '.join(offered)}."
            self._report(Notice("topic", text))

    def _reach(self, expected: dict[str, int], topic: str, seq: int) -> None:
        if topic not in self._topics:
            return
        missed = seq - expected.get(topic, seq)
        expected[topic] = seq
        if missed > 0:
            self.lost += missed
            text = f"Missed {missed} `{topic}` messages: the reader was slow or not connected."
            self._report(Notice("gap", text))
