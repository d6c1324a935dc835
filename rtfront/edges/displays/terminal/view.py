"""Keeps the terminal's picture up to date, and gives the terminal back afterwards."""

import sys
import threading
import time
from collections.abc import Iterator
from itertools import chain, zip_longest
from typing import Self

from rich.console import Console
from rich.control import Control
from rich.segment import Segment, SegmentLines

from rtfront.edges.displays.terminal.chart import Line
from rtfront.edges.displays.terminal.layout import layout
from rtfront.edges.displays.terminal.scene import TOPICS, Scene
from rtfront.edges.wire.subscriber import Subscriber

_REDRAW_SECONDS = 0.19  # every second status
_RESTORE_PATIENCE = 1  # s


class TerminalView:
    """A display. Leaving its `with` waits for the terminal to be restored, unless it is stalled."""

    def __init__(self, endpoint: str, addresses: str) -> None:
        self._subscriber = Subscriber(endpoint, topics=TOPICS, on_notice=lambda notice: None)
        self._scene = Scene(addresses)
        self._restored = threading.Event()
        self._restored.set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._restored.wait(_RESTORE_PATIENCE)

    def __call__(self) -> None:
        # A file of its own, since Python can't exit while `sys.stdout` is stuck in a write.
        descriptor, encoding = sys.stdout.fileno(), sys.stdout.encoding
        with (
            self._subscriber,
            open(descriptor, "w", encoding=encoding, errors="replace", closefd=False) as stdout,
        ):
            moments = self._moments()
            # Not before audio flows, so that a failure to start is the only line printed.
            if not any(self._scene.status.state in ("running", "no_device") for _ in moments):
                return
            self._restored.clear()
            try:
                self._show(Console(file=stdout), moments)
            finally:
                self._restored.set()

    def _show(self, console: Console, moments: Iterator[None]) -> None:
        shown: list[Line] = []
        size = None
        with console.screen():
            for _ in chain([None], moments):
                if size != (size := console.size):
                    console.clear()
                    shown = []
                lines = layout(self._scene, size.width, size.height - 1)[: size.height - 1]
                if lines != shown:
                    _repaint(console, size.width, shown, lines)
                    shown = lines
        last = layout(self._scene, console.width, console.height - 1)
        console.print(SegmentLines(last, new_lines=True))  # this one stays

    def _moments(self) -> Iterator[None]:
        """Follows the stream, pausing when a redraw is due. The heartbeat serves as the timer."""
        due = 0.0
        for message in self._subscriber.messages():
            self._scene.take(message)
            waiting = self._scene.status.state == "waiting"
            if message.topic == "status" and not waiting and time.monotonic() >= due:
                yield
                due = time.monotonic() + _REDRAW_SECONDS


def _repaint(console: Console, width: int, shown: list[Line], lines: list[Line]) -> None:
    """Writes the lines down to the last that has changed. Often that is just the meter's."""
    pairs = list(zip_longest(shown, lines))
    depth = max(row for row, (old, new) in enumerate(pairs, 1) if old != new)
    fitted = [Segment.adjust_line_length(new or [], width) for _, new in pairs[:depth]]
    with console:  # one write
        console.control(Control.home())
        console.print(SegmentLines(fitted, new_lines=True), crop=False)
        console.control(Control.home())  # so that what is typed lands where the next redraw begins
