"""Takes what a source yields through a `FrontEnd`, keeping its clock true across gaps."""

from collections.abc import Sequence, Set
from typing import Unpack

from rtfront.analysis.events import Event
from rtfront.analysis.front_end import FrontEnd, push_together
from rtfront.analysis.kinds import VOWELS, Kinds, kinds_on
from rtfront.analysis.settings import Settings
from rtfront.edges.audio.source import Audio, Gap, Item
from rtfront.errors import InputError

_FRAMES_A_BATCH = 7


class Pipeline:
    def __init__(
        self, sample_rate: int, kinds: Kinds = VOWELS, **settings: Unpack[Settings]
    ) -> None:
        # Adding an event's `time` gives the Unix time at which its sound arrived.
        self.epoch = 0.0
        self._front_end = FrontEnd(sample_rate, **settings)
        # Events other than vowels cost time, so turn them on only for a listener.
        self.kinds = self._front_end.to_give(kinds)

    def check(self, topics: Set[str]) -> None:
        """Raises InputError unless its settings let it compute them all."""
        self._front_end.to_give(kinds_on(topics))

    def ask_for(self, at_once: Set[str], soon: Set[str]) -> None:
        """Computes these topics. Those that need only come `soon` cost less, in batches."""
        wanted = {*at_once, *soon}
        if "whole_features" in wanted:
            wanted.add("track")
        self.kinds = kinds_on(wanted) & self._front_end.can_give
        in_a_hurry = kinds_on(at_once) != VOWELS or "whole_features" in at_once
        self._front_end.frames_a_batch = 1 if in_a_hurry else _FRAMES_A_BATCH

    def feed(self, item: Item) -> list[Event]:
        if isinstance(item, Audio):
            events = self._front_end.push_kinds(item.samples, self.kinds)
            self.epoch = item.arrived_at - self._front_end.seconds
            return events
        events = self.flush()  # so that no landmark spans the break
        if isinstance(item, Gap):
            self._front_end.skip(item.frames)
        return events

    def look_ahead(self) -> None:
        self._front_end.look_ahead()

    def flush(self) -> list[Event]:
        return self._front_end.flush_kinds(self.kinds)


def feed_together(feeds: Sequence[tuple[Pipeline, Audio]]) -> list[list[Event] | InputError]:
    """What `feed` returns or raises for each, at less cost."""
    results = push_together([(each._front_end, audio.samples, each.kinds) for each, audio in feeds])
    for pipeline, audio in feeds:
        pipeline.epoch = audio.arrived_at - pipeline._front_end.seconds
    return results
