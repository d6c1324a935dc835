"""Plain displays: events as JSON lines on stdout, and notices on stderr.

They write unbuffered, past `sys.stdout` and `sys.stderr`: Python can't exit while a buffer is stuck
on a stalled pipe.
"""

import sys
import threading
from collections.abc import Callable, Iterable
from typing import Unpack

from rtfront.edges.wire.continuity import Notice
from rtfront.edges.wire.subscriber import Options, Subscriber
from rtfront.errors import WireError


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
    printer = Printer(endpoint, topics, **options)
    printer()
    if (status := printer.subscriber.status) and status.error:
        raise WireError(f"The publisher failed: {status.error}")


class Printer:
    """A display that prints a subscription as JSON lines. `options` are `Subscriber`'s."""

    def __init__(
        self, endpoint: str, topics: str | Iterable[str], **options: Unpack[Options]
    ) -> None:
        options.setdefault("on_notice", _report_gap)
        self.subscriber = Subscriber(endpoint, topics=topics, **options)
        self._printed = 0

    def __call__(self) -> None:
        with self.subscriber, open(sys.stdout.fileno(), "wb", buffering=0, closefd=False) as stdout:
            for message in self.subscriber.messages():
                # In valid JSON, a line break is only ever spacing.
                stdout.write(b" ".join(message.json.splitlines()) + b"\n")
                self._printed += 1

    def progress(self) -> int:
        return self._printed

    def exit_if_incomplete(self) -> None:
        """Not by an `Error`, whose line could be stuck in the same stalled pipe."""
        if self.subscriber.lost or not self.subscriber.ended:
            say_if_possible(
                "The output was read too slowly, so some lines were not printed. "
                "To keep them all, redirect it to a file."
            )
            raise SystemExit(1)


def notice_printer(endpoint: str, greeting: str) -> Callable[[], None]:
    """Greets once audio flows, so that a failure to start is the only line printed."""
    subscriber = Subscriber(endpoint, topics="status", on_notice=lambda notice: None)

    def display() -> None:
        greeted = False
        with subscriber:
            for status in subscriber:
                if status.state == "running" and not greeted:
                    greeted = True
                    say(greeting)
                if status.notice:
                    say(status.notice)

    return display


def _report_gap(notice: Notice) -> None:
    if notice.kind == "gap":
        say(f"Standard output is not keeping up. {notice.text}")
