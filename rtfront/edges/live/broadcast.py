"""Runs a source through the analysis to a publisher, until it ends or a signal comes.

One thread goes from audio to socket with no hand-over, and may sleep in its source for any time.
Each display has a thread too. The main thread waits on neither, so it can always send the
heartbeat and obey a signal.
"""

import dataclasses
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from typing import Any

from rtfront.analysis.events import Event
from rtfront.edges.wire.messages import Status
from rtfront.edges.wire.publisher import Publisher

from .health import Health
from .pipeline import Pipeline
from .source import Source

# Reads a `Subscriber`, made beforehand on the publisher's `local_endpoint`, until the stream ends.
# If it raises, the broadcast stops with that error.
Display = Callable[[], object]

_HEARTBEAT = 0.5
_CONNECTING = 0.4  # s. A subscriber that is already waiting tries again every 0.1 to 0.2 s.
_DISPLAY_PATIENCE = 5  # s after the end of the audio
_DISPLAY_PATIENCE_ON_SIGNAL = 0.15


class Broadcast:
    def __init__(self, source: Source, publisher: Publisher, settings: dict[str, Any]) -> None:
        self._audio_from = time.monotonic() + (_CONNECTING if source.can_wait else 0)
        self._source = source
        self._publisher = publisher
        self._pipeline = Pipeline(source.sample_rate, **settings)
        self._health = Health(source, settings.get("channel"))
        self._lock = threading.Lock()  # of the pipeline and the health
        self._ended = False
        self._status_sent = False
        # Why to stop: the end of the audio (None), an error, or a signal.
        self._stops: SimpleQueue[BaseException | None] = SimpleQueue()

    def run(self, displays: Sequence[Display] = (), *, subscribers: int = 0) -> bool:
        """Starts the audio once `subscribers` have subscribed. Call it on the main thread.

        Returns whether the displays showed everything. A signal raises SystemExit.
        """
        with self._catching_signals():
            threads = [self._start(display) for display in displays]
            self._await_subscribers(subscribers)
            if self._stops.empty():
                self._start(self._analyze)
            reason = self._beat_until_stopped()
            self._end(reason)
            reason = self._await_displays(threads, reason)
        if reason:
            raise reason
        return not any(thread.is_alive() for thread in threads)

    def _await_subscribers(self, count: int) -> None:
        while self._stops.empty():
            self._send_status(self._health.status())
            if self._publisher.await_subscribers(count, _HEARTBEAT / 2):
                break
        # A subscriber's topics come one by one, so the last to join gets a moment too.
        time.sleep(max(self._audio_from - time.monotonic(), 0.05 if count else 0))
        self._send_status(self._health.status())

    def _analyze(self) -> None:
        for item in self._source:
            with self._lock:
                if self._ended:
                    return
                self._send(self._pipeline.feed(item))
                if status := self._health.watch(item):
                    self._send_status(status)
        self._stops.put(None)

    def _beat_until_stopped(self) -> BaseException | None:
        while True:
            self._status_sent = False
            with suppress(Empty):
                return self._stops.get(timeout=_HEARTBEAT)
            if not self._status_sent:
                with self._lock:
                    self._send_status(self._health.status())

    def _end(self, reason: BaseException | None) -> None:
        self._ended = True  # before the lock, which a thread with a backlog would keep retaking
        with self._lock:
            self._send(self._pipeline.flush())
            error = str(reason) if isinstance(reason, Exception) else None
            status = dataclasses.replace(self._health.status(), state="ended", error=error)
            self._publisher.publish(status)

    def _await_displays(
        self, threads: list[threading.Thread], reason: BaseException | None
    ) -> BaseException | None:
        ended_at = time.monotonic()
        for thread in threads:
            while thread.is_alive():
                patience = _DISPLAY_PATIENCE_ON_SIGNAL if reason else _DISPLAY_PATIENCE
                if time.monotonic() > ended_at + patience:
                    break
                thread.join(0.05)
                with suppress(Empty):
                    reason = reason or self._stops.get_nowait()
        return reason

    def _send(self, events: list[Event]) -> None:
        for event in events:
            self._publisher.publish(event, heard_at=self._pipeline.epoch + event.time)

    def _send_status(self, status: Status) -> None:
        self._publisher.publish(status)
        self._status_sent = True
        wanted = self._publisher.wanted()
        self._pipeline.tracks, self._pipeline.spectra = "track" in wanted, "spectrum" in wanted

    def _start(self, job: Callable[[], object]) -> threading.Thread:
        def report_failure() -> None:
            try:
                job()
            except BaseException as error:
                self._stops.put(error)

        thread = threading.Thread(target=report_failure, daemon=True)
        thread.start()
        return thread

    @contextmanager
    def _catching_signals(self) -> Iterator[None]:
        """An exception raised by a handler could land between the two frames of a message."""
        before = {
            number: signal.signal(
                number, lambda number, _: self._stops.put(SystemExit(128 + number))
            )
            for number in (signal.SIGINT, signal.SIGTERM)
        }
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)
