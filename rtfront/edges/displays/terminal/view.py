"""Keeps the terminal's picture up to date, and gives the terminal back afterwards."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from functools import partial
from typing import Self

from rich.console import Console

from rtfront.analysis.phones.inventories import Vowels
from rtfront.edges.displays.terminal.layout import layout
from rtfront.edges.displays.terminal.scene import Scene
from rtfront.edges.displays.terminal.screen import Screen
from rtfront.edges.wire.subscriber import Subscriber
from rtfront.edges.wire.tap import Tap

_REDRAW_SECONDS = 0.19  # every second status
_RESTORE_PATIENCE = 1  # s


class TerminalView:
    """A display. Leaving its `with` waits for the terminal to be restored, unless it is stalled."""

    def __init__(
        self, feed: Subscriber[object] | Tap, addresses: str, vowels: Vowels = None
    ) -> None:
        self._feed = feed
        self._scene = Scene(addresses, vowels)
        # A file of its own, since Python can't exit while `sys.stdout` is stuck in a write.
        stdout = open(  # noqa: SIM115
            sys.stdout.fileno(), "w", encoding=sys.stdout.encoding, errors="replace", closefd=False
        )
        self._screen = Screen(Console(file=stdout))
        self._restored = threading.Event()
        self._restored.set()
        self._signals = ExitStack()

    def __enter__(self) -> Self:
        self._signals.enter_context(self._screen.obeying_ctrl_z())
        return self

    def __exit__(self, *exception: object) -> None:
        with self._signals:
            self._restored.wait(_RESTORE_PATIENCE)

    def __call__(self) -> None:
        with closing(self._feed):
            moments = self._moments()
            # Not before audio flows, so that a failure to start is the only line printed.
            if not any(self._scene.status.state in ("running", "no_device") for _ in moments):
                return
            self._restored.clear()
            try:
                self._show(moments)
            finally:
                self._restored.set()

    def _show(self, moments: Iterator[None]) -> None:
        picture = partial(layout, self._scene)
        try:
            self._screen.draw(picture)
            for _ in moments:
                self._screen.draw(picture)
        finally:
            self._screen.give_back()
        self._screen.leave_behind(picture)

    def _moments(self) -> Iterator[None]:
        """Follows the stream, pausing when a redraw is due. The heartbeat serves as the timer."""
        due = 0.0
        for message in self._feed.messages():
            self._scene.take(message)
            waiting = self._scene.status.state == "waiting"
            if message.topic == "status" and not waiting and time.monotonic() >= due:
                yield
                due = time.monotonic() + _REDRAW_SECONDS
