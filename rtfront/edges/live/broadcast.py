"""Runs a source through the analysis to a publisher, until it ends or a signal comes.

One thread goes from audio to socket with no hand-over, and may sleep in its source for any time.
Each display has a thread too. The main thread waits on neither, so it can always send the
heartbeat and obey a signal.
"""

import threading
import time
from collections.abc import Callable, Sequence, Set
from typing import Protocol

from rtfront.analysis.events import Event, Landmark, VowelEnd
from rtfront.analysis.laff.detector import FeatureDetector
from rtfront.analysis.phones.inventories import Vowels
from rtfront.analysis.settings import Settings
from rtfront.edges.audio.source import Item, Source
from rtfront.edges.live.health import Health
from rtfront.edges.live.pipeline import Pipeline
from rtfront.edges.live.supervisor import Display, Progress, Reason, Supervisor
from rtfront.edges.messages.topics import HEARTBEAT, ROUTES, WHOLE_FEATURES, Status
from rtfront.edges.wire.publisher import Publisher

# Is given the sound itself, which is never published.
SoundSink = Callable[[Item], None]

_CONNECTING = 0.4  # s. A subscriber that is already waiting tries again every 0.1 to 0.2 s.
_AHEAD = 20  # s. A pipe so far ahead of the clock is no live sound, and can wait for the displays.
_FEATURE_TOPICS = ("features", WHOLE_FEATURES.topic)


class Watcher(Protocol):
    """Gets events without the cost of a socket. It must return at once: the audio waits for it."""

    @property
    def topics(self) -> Set[str]:
        """What it wants computed now. It may be given more, and all but vowels 70 ms late."""

    def see(self, events: Sequence[Event | Status], epoch: float) -> None:
        """`epoch` plus an event's `time` is the Unix time at which its sound arrived."""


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
        self._audio_from = time.monotonic() + (0 if source.kind == "microphone" else _CONNECTING)
        self._source = source
        self._publisher = publisher
        self._sound_sinks, self._watchers = sound_sinks, watchers
        self._published = {"vowel"}
        self._pipeline = Pipeline(source.sample_rate, **settings)
        self._detector = FeatureDetector(vowels)
        self._health = Health(source, settings.get("channel"))
        self._lock = threading.Lock()  # of the pipeline, the detector and the health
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
            if lossless and self._source.kind != "microphone":
                self._publisher.lose_nothing_for_current_subscribers(
                    self._supervisor.is_interrupted
                )
            if self._supervisor.stops.empty():
                self._supervisor.start(self._analyze, stops=True)
            self._status_sent = False
            reason = self._supervisor.await_stop(self._beat)
            self._end(reason)
            self._supervisor.finish(threads, reason, progress)

    def _await_subscribers(self, count: int) -> None:
        while self._supervisor.stops.empty():
            self._send_status(self._health.status())
            if self._publisher.await_subscribers(count, HEARTBEAT / 2):
                break
        # A subscriber's topics come one by one, so the last to join gets a moment too.
        time.sleep(max(self._audio_from - time.monotonic(), 0.05 if count else 0))
        self._send_status(self._health.status())

    def _analyze(self) -> None:
        began = time.monotonic()
        for item in self._source:
            with self._lock:
                if self._ended:
                    return
                events = self._pipeline.feed(item)
                self._send(events)
                for sink in self._sound_sinks:
                    sink(item)
                if status := self._health.watch(item, events):
                    self._send_status(status)
                # Only a program can tell the time that this saves. Events on their way come first.
                if not events and self._publisher.is_on_the_wire("vowel"):
                    self._pipeline.look_ahead()
            if status and status.time > time.monotonic() - began + _AHEAD:
                self._awaiting_displays = True
                self._publisher.await_taps()
                self._awaiting_displays = False

    def _beat(self) -> None:
        # The lock may be held for as long as a subscriber is waited for.
        if not self._status_sent and self._lock.acquire(timeout=HEARTBEAT / 10):
            try:
                health = self._health
                self._send_status(health.status() if self._awaiting_displays else health.idle())
            finally:
                self._lock.release()
        self._status_sent = False

    def _end(self, reason: Reason) -> None:
        give_up = self._supervisor.interrupted_from_now()
        self._ended = True  # before the lock, which a thread with a backlog would keep retaking
        with self._lock:
            self._send(self._pipeline.flush())
            last = self._health.status().ended(reason)
            self._show([last])
            self._publisher.finish(last, give_up)

    def _send(self, events: list[Event]) -> None:
        if not events:
            return
        epoch, publish = self._pipeline.epoch, self._publisher.publish
        for event in events:
            if ROUTES[type(event)].topic in self._published:
                publish(event, heard_at=epoch + event.time)
            # The detector learns the voice from landmarks, also for the whole vowels' sake.
            if isinstance(event, Landmark) and not self._published.isdisjoint(_FEATURE_TOPICS):
                features = self._detector.detect(event)
                if "features" in self._published:
                    publish(features, heard_at=epoch + event.time)
            elif isinstance(event, VowelEnd) and WHOLE_FEATURES.topic in self._published:
                features = self._detector.detect(event)
                publish(features, heard_at=epoch + event.landmark_time, route=WHOLE_FEATURES)
        self._show(events)

    def _send_status(self, status: Status) -> None:
        self._publisher.publish(status)
        self._status_sent = True
        self._show([status])
        self._published = self._publisher.wanted() | {"vowel"}
        watched = {topic for watcher in self._watchers for topic in watcher.topics}
        self._pipeline.ask_for(at_once=self._published, soon=watched)

    def _show(self, events: Sequence[Event | Status]) -> None:
        for watcher in self._watchers:
            watcher.see(events, self._pipeline.epoch)
