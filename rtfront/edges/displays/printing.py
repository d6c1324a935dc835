"""Plain displays: events as JSON lines on stdout, and notices on stderr.

They write unbuffered, past `sys.stdout` and `sys.stderr`: Python can't exit while a buffer is stuck
on a stalled pipe.
"""

import sys
import threading
from collections.abc import Callable, Iterable
from contextlib import closing
from typing import TYPE_CHECKING, Unpack

from rtfront.edges.messages.continuity import Notice
from rtfront.edges.messages.topics import Status
from rtfront.edges.wire.subscriber import Options, Subscriber
from rtfront.edges.wire.tap import Tap
from rtfront.errors import WireError

if TYPE_CHECKING:
    from rtfront.edges.wire.publisher import Publisher


def say(text: str) -> None:
    with open(sys.stderr.fileno(), "wb", buffering=0, closefd=False) as stderr:
        stderr.write(f"rtfront: {text}\n".encode(errors="backslashreplace"))


def say_if_possible(text: str) -> None:
    """For the main thread, which a stalled stderr must not hold up."""
    thread = threading.Thread(target=say, args=(text,), daemon=True)
    thread.start()
    thread.join(0.5)


def print_stream(endpoint: str, topics: Iterable[str], **options: Unpack[Options]) -> None:
    """Prints until the stream ends, and fails if the stream did. `options` are `Subscriber`'s."""

    def report(notice: Notice) -> None:
        if notice.kind != "end" or options.get("follow"):
            say(notice.text)

    options["on_notice"] = report
    subscriber = Subscriber(endpoint, topics=topics, **options)
    Printer(subscriber)()
    if (status := subscriber.status) and status.error:
        raise WireError(f"The publisher failed: {status.error}")


class Printer:
    """A display that prints a subscription as JSON lines."""

    def __init__(self, feed: Subscriber[object] | Tap) -> None:
        self._feed = feed
        self._printed = 0

    def __call__(self) -> None:
        with closing(self._feed), open(sys.stdout.fileno(), "wb", 0, closefd=False) as stdout:
            for message in self._feed.messages():
                # In valid JSON, a line break is only ever spacing.
                stdout.write(b" ".join(message.json.splitlines()) + b"\n")
                self._printed += 1

    def progress(self) -> int:
        return self._printed

    def exit_if_incomplete(self) -> None:
        """Not by an `Error`, whose line could be stuck in the same stalled pipe."""
        if self._feed.lost or not self._feed.ended:
            say_if_possible(
                "The output was read too slowly, so some lines were not printed. "
                "To keep them all, redirect it to a file."
            )
            raise SystemExit(1)


def notice_printer(publisher: "Publisher", greeting: str) -> Callable[[], None]:
    """Greets once audio flows, so that a failure to start is the only line printed."""
    news = publisher.tap(topics=["status"], only_news=True)

    def display() -> None:
        greeted = False
        for message in news.messages():
            status = message.event
            assert isinstance(status, Status)
            if status.state == "running" and not greeted:
                greeted = True
                say(greeting)
            if status.notice:
                say(status.notice)

    return display


def report_gap(notice: Notice) -> None:
    if notice.kind == "gap":
        say(f"Standard output is not keeping up. {notice.text}")
