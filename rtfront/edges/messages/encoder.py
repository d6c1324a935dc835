"""Numbers and encodes the messages of one stream, for whatever carries them."""

import dataclasses
import secrets
import time
from collections.abc import Callable

from rtfront.edges.messages.topics import ROUTES, TOPICS, Header, Message, Route, Status, encode


class Encoder:
    """Hands each message to `send`. `server` is the id of the run that hears many streams."""

    def __init__(self, send: Callable[[Message], None], server: str | None = None) -> None:
        self.stream = secrets.token_hex(8)
        self._send, self._server = send, server
        self._sent = dict.fromkeys(TOPICS, 0)
        self._status = Status(state="waiting")  # the latest

    def publish(
        self, event: object, *, heard_at: float | None = None, route: Route | None = None
    ) -> None:
        topic, name = route or ROUTES[type(event)]
        if isinstance(event, Status):
            sent = {other: count for other, count in self._sent.items() if other != topic}
            event = self._status = dataclasses.replace(event, sent=sent)
        seq = self._sent.get(topic, 0)
        header = Header(1, self.stream, seq, name, time.time(), heard_at, self._server)
        self._send(Message(topic, header, event, encode(header, event)))  # type: ignore[arg-type]
        self._sent[topic] = seq + 1  # afterwards, since `send` may repeat the status as it waits

    def take_over(self, stream: str, vowels: int) -> None:
        """Goes on with a stream that has had so many vowels, for a reader who joins it late."""
        self.stream, self._sent["vowel"] = stream, vowels

    def repeat_status(self) -> None:
        self.publish(dataclasses.replace(self._status, notice=None))
