"""One stream, from its sound to its messages. It knows no thread, signal or socket."""

from collections.abc import Callable, Sequence, Set
from typing import Protocol

from rtfront.analysis.events import Event
from rtfront.analysis.settings import Settings
from rtfront.edges.audio.source import Input, Item
from rtfront.edges.live.health import Health
from rtfront.edges.live.pipeline import Pipeline
from rtfront.edges.live.reporter import Reporter
from rtfront.edges.messages.topics import Status

# Is given the sound itself, which is never published.
SoundSink = Callable[[Item], None]


class Watcher(Protocol):
    """Gets events without the cost of messages. It must return at once: the audio waits for it."""

    @property
    def topics(self) -> Set[str]:
        """What it wants computed now. It may be given more, and all but vowels 70 ms late."""

    def see(self, events: Sequence[Event] | Sequence[Status], epoch: float) -> None:
        """`epoch` plus an event's `time` is the Unix time at which its sound arrived."""


class LiveStream:
    """Call it from one thread at a time."""

    def __init__(
        self,
        source: Input,
        settings: Settings,
        reporter: Reporter,
        *,
        sound_sinks: Sequence[SoundSink] = (),
        watchers: Sequence[Watcher] = (),
    ) -> None:
        self.pipeline = Pipeline(source.sample_rate, **settings)
        self.health = Health(source, settings.get("channel"))
        self._reporter = reporter
        self._sound_sinks, self._watchers = sound_sinks, watchers
        self._watched: list[Set[str]] = []

    def ask_for(self, topics: Set[str]) -> None:
        """Reports these topics from now on, and computes those that the watchers want too."""
        self._reporter.topics = topics
        self._watched = [watcher.topics for watcher in self._watchers]
        self.pipeline.ask_for(at_once=topics, soon={t for its in self._watched for t in its})

    def follow_watchers(self) -> None:
        """A page that has just opened needs the track of the very next vowel."""
        if self._watchers and self._watched != [watcher.topics for watcher in self._watchers]:
            self.ask_for(self._reporter.topics)

    def report(self, events: Sequence[Event]) -> None:
        """Sends what the pipeline has found."""
        self._reporter.report(events, self.pipeline.epoch)

    def watch(self, item: Item, events: list[Event]) -> Status | None:
        """Passes an item and its events to sinks and watchers. Returns any status that it sent."""
        for sink in self._sound_sinks:
            sink(item)
        if events:
            self._show(events)
        if status := self.health.watch(item, events):
            self.tell(status)
        return status

    def tell(self, status: Status) -> None:
        self._reporter.encoder.publish(status)
        self._show([status])

    def flush(self) -> None:
        """Sends the events that are pending."""
        if events := self.pipeline.flush():
            self.report(events)
            self._show(events)

    def end(self, reason: BaseException | None) -> None:
        """Sends the last status, after whatever the watchers have to say to it."""
        last = self.health.status().ended(reason)
        self._show([last])
        self._reporter.encoder.publish(last)

    def _show(self, events: Sequence[Event] | Sequence[Status]) -> None:
        for watcher in self._watchers:
            watcher.see(events, self.pipeline.epoch)
