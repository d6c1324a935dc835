"""Threads that run until one has finished or failed, or a signal comes."""

import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from queue import Empty, SimpleQueue

from rtfront.edges.live.scheduling import take_usual_turns
from rtfront.edges.messages.topics import HEARTBEAT

_DISPLAY_PATIENCE = 5  # s without progress, after the end of the stream
_DISPLAY_PATIENCE_ON_SIGNAL = 0.15

# Why to stop: the end of the work (None), an error, or a signal.
Reason = BaseException | None
# Reads a subscription that was made beforehand, until the stream ends.
# If it raises, the stream stops with that error.
Display = Callable[[], object]
# A count that rises for as long as the displays get on.
Progress = Callable[[], int]


class Supervisor:
    """Lets the main thread wait on no other, so that it can always obey a signal."""

    def __init__(self) -> None:
        self.stops: SimpleQueue[Reason] = SimpleQueue()
        self._interruptions = 0  # errors and signals

    def is_interrupted(self) -> bool:
        return self._interruptions > 0

    def interrupted_from_now(self) -> Callable[[], bool]:
        before = self._interruptions
        return lambda: self._interruptions > before

    def start(self, job: Callable[[], object], *, stops: bool = False) -> threading.Thread:
        """A job's error is a reason to stop. With `stops`, so is its end."""

        def report() -> None:
            try:
                job()
                if stops:
                    self.stops.put(None)
            except BaseException as error:
                self._interrupt(error)

        thread = threading.Thread(target=report, daemon=True)
        thread.start()
        return thread

    def show(self, display: Display) -> threading.Thread:
        def behind_other_programs() -> None:
            take_usual_turns()
            display()

        return self.start(behind_other_programs)

    def await_stop(self, beat: Callable[[], object] = lambda: None) -> Reason:
        """Calls `beat` every HEARTBEAT meanwhile."""
        while True:
            with suppress(Empty):
                return self.stops.get(timeout=HEARTBEAT)
            beat()

    def finish(
        self, displays: Sequence[threading.Thread], reason: Reason, progress: Progress
    ) -> None:
        """Waits for the displays while they make progress, and raises any reason to stop."""
        waiting_since, done = time.monotonic(), progress()
        while True:
            busy = [thread for thread in displays if thread.is_alive()]
            with suppress(Empty):  # looked at last, since a display may fail on its final line
                reason = reason or self.stops.get_nowait()
            if not reason and done != (done := progress()):
                waiting_since = time.monotonic()
            patience = _DISPLAY_PATIENCE_ON_SIGNAL if reason else _DISPLAY_PATIENCE
            if not busy or time.monotonic() > waiting_since + patience:
                break
            busy[0].join(0.05)
        if reason:
            raise reason

    def catching_signals(self) -> AbstractContextManager[None]:
        return catching_signals(lambda number: self._interrupt(SystemExit(128 + number)))

    def _interrupt(self, reason: BaseException) -> None:
        self._interruptions += 1
        self.stops.put(reason)


@contextmanager
def catching_signals(note: Callable[[int], object]) -> Iterator[None]:
    """An exception raised by a handler could land between the two frames of a message."""
    numbers = [signal.SIGINT, signal.SIGTERM]
    # Sent when the terminal closes. `nohup` asks that it be ignored.
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        numbers.append(signal.SIGHUP)
    before = {number: signal.signal(number, lambda number, _: note(number)) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
