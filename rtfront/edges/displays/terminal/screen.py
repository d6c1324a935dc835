"""The terminal's other screen, which is given back whenever rtfront ends or is suspended."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import zip_longest

from rich.console import Console
from rich.control import Control
from rich.segment import Segment, SegmentLines

from rtfront.edges.displays.terminal.chart import Line

# The lines for a width and a height.
Picture = Callable[[int, int], list[Line]]

_SUSPEND_PATIENCE = 0.5  # s, for a drawing to finish


class Screen:
    def __init__(self, console: Console) -> None:
        self._console = console
        self._lock = threading.Lock()
        self._size: tuple[int, int] | None = None
        self._shown: list[Line] = []

    def draw(self, picture: Picture) -> None:
        with self._lock:
            console = self._console
            if _is_in_the_background(console):
                return
            if not console.is_alt_screen:
                self._size = None
                console.set_alt_screen(True)
                console.show_cursor(False)
            size = console.size
            if size != self._size:
                console.clear()
                self._size, self._shown = size, []
            lines = picture(size.width, size.height - 1)[: size.height - 1]
            if lines != self._shown:
                self._repaint(size.width, lines)

    def give_back(self) -> None:
        with self._lock:
            self._leave()

    def leave_behind(self, picture: Picture) -> None:
        """Prints it among the terminal's own lines, where it stays."""
        width, height = self._console.size
        self._console.print(SegmentLines(picture(width, height - 1), new_lines=True))

    @contextmanager
    def obeying_ctrl_z(self) -> Iterator[None]:
        """Enter it on the main thread."""
        if sys.platform == "win32" or signal.getsignal(signal.SIGTSTP) != signal.SIG_DFL:
            yield
            return
        signal.signal(signal.SIGTSTP, self._suspend)
        try:
            yield
        finally:
            signal.signal(signal.SIGTSTP, signal.SIG_DFL)

    def _suspend(self, number: int, _frame: object) -> None:
        signal.signal(number, signal.SIG_DFL)
        locked = self._lock.acquire(timeout=_SUSPEND_PATIENCE)  # or else the terminal is stalled
        try:
            if locked:
                self._leave()
            signal.raise_signal(number)  # returns when the process is continued
        finally:
            signal.signal(number, self._suspend)
            if locked:
                self._lock.release()

    def _leave(self) -> None:
        if self._console.is_alt_screen:
            self._console.set_alt_screen(False)
            self._console.show_cursor(True)

    def _repaint(self, width: int, lines: list[Line]) -> None:
        """Writes the lines down to the last that has changed. Often that is just the meter's."""
        pairs = list(zip_longest(self._shown, lines))
        depth = max(row for row, (old, new) in enumerate(pairs, 1) if old != new)
        fitted = [Segment.adjust_line_length(new or [], width) for _, new in pairs[:depth]]
        with self._console as console:  # one write
            console.control(Control.home())
            console.print(SegmentLines(fitted, new_lines=True), crop=False)
            console.control(Control.home())  # so that what is typed lands where a redraw begins
        self._shown = lines


def _is_in_the_background(console: Console) -> bool:
    """As after Ctrl-Z and `bg`, when the terminal is the shell's."""
    if sys.platform != "win32":
        with suppress(OSError):  # it is not this session's terminal
            return os.tcgetpgrp(console.file.fileno()) != os.getpgrp()
    return False
