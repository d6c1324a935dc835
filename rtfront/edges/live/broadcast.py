"""Runs a source through the analysis to a publisher, until it ends or a signal comes.

One thread goes from audio to socket with no hand-over, and may sleep in its source for any time.
Each display has a thread too. The main thread waits on neither, so it can always send the
heartbeat and obey a signal.
"""

import threading
import time
from collections.abc import Sequence

from rtfront.analysis.phones.inventories import Vowels
from rtfront.analysis.settings import Settings
from rtfront.edges.audio.source import Source
from rtfront.edges.live.reporter import Reporter
from rtfront.edges.live.stream import LiveStream, SoundSink, Watcher
from rtfront.edges.live.supervisor import Display, Progress, Reason, Supervisor
from rtfront.edges.messages.encoder import Encoder
from rtfront.edges.messages.topics import HEARTBEAT, Status
from rtfront.edges.wire.publisher import Publisher

_CONNECTING = 0.4  # s. A subscriber that is already waiting tries again every 0.1 to 0.2 s.
_AHEAD = 20  # s. A pipe so far ahead of the clock is no live sound, and can wait for the displays.


class Broadcast:
    """Publishes each topic while it has a subscriber. LAFF features name one of `vowels`."""

    def __init__(
        self,
        source: Source,
        publisher: Publisher,
        settings: Settings,
        *,
        vowels: Vowels = None,
        sound_sinks: Sequence[SoundSink] = (),
        watchers: Sequence[Watcher] = (),
    ) -> None:
        self._audio_from = time.monotonic() + (_CONNECTING if source.can_wait else 0)
        self._source, self._publisher = source, publisher
        self._encoder = Encoder(publisher.send)
        reporter = Reporter(self._encoder, vowels)
        self._stream = LiveStream(
            source, settings, reporter, sound_sinks=sound_sinks, watchers=watchers
        )
        self._lock = threading.Lock()  # of the stream
        self._ended = self._status_sent = self._awaiting_displays = False
        self._supervisor = Supervisor()

    def run(
        self,
        displays: Sequence[Display],
        progress: Progress,
        *,
        subscribers: int = 0,
        lossless: bool = False,
    ) -> None:
        """Starts the audio once `subscribers` have subscribed. Call it on the main thread.

        With `lossless`, a file or a pipe goes no faster than those subscribers read.
        At the end it waits for the displays while they make `progress`. A signal raises SystemExit.
        """
        with self._supervisor.catching_signals():
            threads = [self._supervisor.show(display) for display in displays]
            self._await_subscribers(subscribers)
            if lossless and self._source.can_wait:
                self._publisher.lose_nothing_for_current_subscribers(
                    self._supervisor.is_interrupted, self._encoder.repeat_status
                )
            if self._supervisor.stops.empty():
                self._supervisor.start(self._analyze, stops=True)
            self._status_sent = False
            reason = self._supervisor.await_stop(self._beat)
            self._end(reason)
            self._supervisor.finish(threads, reason, progress)

    def _await_subscribers(self, count: int) -> None:
        while self._supervisor.stops.empty():
            self._send_status(self._stream.health.status())
            if self._publisher.await_subscribers(count, HEARTBEAT / 2):
                break
        # A subscriber's topics come one by one, so the last to join gets a moment too.
        time.sleep(max(self._audio_from - time.monotonic(), 0.05 if count else 0))
        self._send_status(self._stream.health.status())

    def _analyze(self) -> None:
        began, stream = time.monotonic(), self._stream
        for item in self._source:
            with self._lock:
                if self._ended:
                    return
                stream.follow_watchers()
                if events := stream.pipeline.feed(item):
                    stream.report(events)
                if status := stream.watch(item, events):
                    self._follow_demand()
                # Only a program can tell the time that this saves. Events on their way come first.
                if not events and self._publisher.is_on_the_wire("vowel"):
                    stream.pipeline.look_ahead()
            if status and status.time > time.monotonic() - began + _AHEAD:
                self._awaiting_displays = True
                self._publisher.await_taps()
                self._awaiting_displays = False

    def _beat(self) -> None:
        # The lock may be held for as long as a subscriber is waited for.
        if not self._status_sent and self._lock.acquire(timeout=HEARTBEAT / 10):
            try:
                health = self._stream.health
                self._send_status(health.status() if self._awaiting_displays else health.idle())
            finally:
                self._lock.release()
        self._status_sent = False

    def _end(self, reason: Reason) -> None:
        give_up = self._supervisor.interrupted_from_now()
        self._ended = True  # before the lock, which a thread with a backlog would keep retaking
        with self._lock:
            self._stream.flush()
            self._stream.end(reason)
            self._publisher.finish(give_up)

    def _send_status(self, status: Status) -> None:
        self._stream.tell(status)
        self._follow_demand()

    def _follow_demand(self) -> None:
        """After each status."""
        self._status_sent = True
        self._stream.ask_for(self._publisher.wanted() | {"vowel"})
