"""Threads that run until one has finished or failed, or a signal comes."""

import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue

HEARTBEAT = 0.5  # s
_DISPLAY_PATIENCE = 5  # s after the end of the stream
_DISPLAY_PATIENCE_ON_SIGNAL = 0.15

# Why to stop: the end of the work (None), an error, or a signal.
Reason = BaseException | None


class Crew:
    """Lets the main thread wait on no other, so that it can always obey a signal."""

    def __init__(self) -> None:
        self.stops: SimpleQueue[Reason] = SimpleQueue()

    def start(self, job: Callable[[], object], *, stops: bool = False) -> threading.Thread:
        """A job's error is a reason to stop. With `stops`, so is its end."""

        def report() -> None:
            try:
                job()
                if stops:
                    self.stops.put(None)
            except BaseException as error:
                self.stops.put(error)

        thread = threading.Thread(target=report, daemon=True)
        thread.start()
        return thread

    def await_stop(self, beat: Callable[[], object] = lambda: None) -> Reason:
        """Calls `beat` every HEARTBEAT meanwhile."""
        while True:
            with suppress(Empty):
                return self.stops.get(timeout=HEARTBEAT)
            beat()

    def finish(self, displays: Sequence[threading.Thread], reason: Reason) -> bool:
        """Gives the displays a while. Raises the reason, or else returns whether they all ended."""
        ended_at = time.monotonic()
        for thread in displays:
            while thread.is_alive():
                patience = _DISPLAY_PATIENCE_ON_SIGNAL if reason else _DISPLAY_PATIENCE
                if time.monotonic() > ended_at + patience:
                    break
                thread.join(0.05)
                with suppress(Empty):
                    reason = reason or self.stops.get_nowait()
        if reason:
            raise reason
        return not any(thread.is_alive() for thread in displays)

    @contextmanager
    def catching_signals(self) -> Iterator[None]:
        """An exception raised by a handler could land between the two frames of a message."""
        before = {
            number: signal.signal(
                number, lambda number, _: self.stops.put(SystemExit(128 + number))
            )
            for number in (signal.SIGINT, signal.SIGTERM)
        }
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)
