"""Takes what a source yields through a `FrontEnd`, keeping its clock true across gaps."""

from collections.abc import Set
from typing import Unpack

from rtfront.analysis.events import Event
from rtfront.analysis.front_end import FrontEnd
from rtfront.analysis.kinds import VOWELS, Kinds, kinds_on
from rtfront.analysis.settings import Settings
from rtfront.edges.audio.source import Audio, Gap, Item

_FRAMES_A_BATCH = 7


class Pipeline:
    def __init__(
        self, sample_rate: int, kinds: Kinds = VOWELS, **settings: Unpack[Settings]
    ) -> None:
        # Adding an event's `time` gives the Unix time at which its sound arrived.
        self.epoch = 0.0
        self.front_end = FrontEnd(sample_rate, **settings)
        # Events other than vowels cost time, so turn them on only for a listener.
        self.kinds = self.front_end.to_give(kinds)

    def check(self, topics: Set[str]) -> None:
        """Raises InputError unless its settings let it compute them all."""
        self.front_end.to_give(kinds_on(topics))

    def ask_for(self, at_once: Set[str], soon: Set[str]) -> None:
        """Computes these topics. Those that need only come `soon` cost less, in batches."""
        wanted = {*at_once, *soon}
        if "whole_features" in wanted:
            wanted.add("track")
        self.kinds = kinds_on(wanted) & self.front_end.can_give
        in_a_hurry = kinds_on(at_once) != VOWELS or "whole_features" in at_once
        self.front_end.frames_a_batch = 1 if in_a_hurry else _FRAMES_A_BATCH

    def feed(self, item: Item) -> list[Event]:
        if isinstance(item, Audio):
            events = self.front_end.push_kinds(item.samples, self.kinds)
            self.set_epoch(item.arrived_at)
            return events
        events = self.flush()  # so that no landmark spans the break
        if isinstance(item, Gap):
            self.front_end.skip(item.frames)
        return events

    def set_epoch(self, arrived_at: float) -> None:
        """Given when the last sound that was pushed arrived."""
        self.epoch = arrived_at - self.front_end.seconds

    def look_ahead(self) -> None:
        self.front_end.look_ahead()

    def flush(self) -> list[Event]:
        return self.front_end.flush_kinds(self.kinds)
