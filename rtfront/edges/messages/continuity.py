"""Follows `stream` and `seq`, to tell what a subscriber has missed."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Literal

from rtfront.edges.messages.topics import Message, Status


@dataclass(frozen=True, slots=True)
class Notice:
    """Something that happened to a subscription."""

    kind: Literal[
        "gap", "restart", "quiet", "resumed", "malformed", "handshake", "topic", "input", "end"
    ]
    text: str


class Continuity:
    def __init__(self, topics: Collection[str], report: Callable[[Notice], None]) -> None:
        self.lost = 0
        self.restarts = 0
        self._topics = topics
        self._report = report
        self.stream: str | None = None
        self._expected: dict[str, int] = {}
        self._topics_checked = False

    def follow(self, message: Message) -> None:
        header = message.header
        if self.stream not in (None, header.stream):
            self.restarts += 1
            # Joining late loses nothing, but we were here before this stream began.
            self._expected = dict.fromkeys(self._topics, 0)
            self._report(Notice("restart", "The publisher restarted; times begin again from 0."))
        self.stream = header.stream
        self._reach(message.topic, header.seq)
        self._expected[message.topic] = header.seq + 1
        if isinstance(message.event, Status):
            for topic, count in message.event.sent.items():
                self._reach(topic, count)
            if message.event.sent and not self._topics_checked:
                self._check_topics([*message.event.sent, message.topic])

    def _check_topics(self, offered: list[str]) -> None:
        """A misspelt topic would otherwise look like silence."""
        self._topics_checked = True
        for topic in sorted(set(self._topics).difference(offered)):
            text = f"The publisher has no topic `{topic}`. Choose from: {', '.join(offered)}."
            self._report(Notice("topic", text))

    def _reach(self, topic: str, seq: int) -> None:
        if topic not in self._topics:
            return
        missed = seq - self._expected.get(topic, seq)
        self._expected[topic] = seq
        if missed > 0:
            self.lost += missed
            text = f"Missed {missed} `{topic}` messages: the reader was slow or not connected."
            self._report(Notice("gap", text))
