"""Takes what a source yields through a `FrontEnd`, keeping its clock true across gaps."""

from collections.abc import Set
from typing import Unpack

from rtfront.analysis.events import Event
from rtfront.analysis.front_end import FrontEnd
from rtfront.analysis.settings import Settings
from rtfront.edges.audio.source import Audio, Gap, Item


class Pipeline:
    def __init__(self, sample_rate: int, **settings: Unpack[Settings]) -> None:
        # Tracks and spectra cost time, so turn them on only for a listener.
        self.tracks = self.spectra = False
        # Adding an event's `time` gives the Unix time at which its sound arrived.
        self.epoch = 0.0
        self._front_end = FrontEnd(sample_rate, **settings)

    def ask_for(self, topics: Set[str]) -> None:
        self.tracks, self.spectra = "track" in topics, "spectrum" in topics

    def feed(self, item: Item) -> list[Event]:
        if isinstance(item, Audio):
            front_end = self._front_end
            events = front_end.push_events(item.samples, tracks=self.tracks, spectra=self.spectra)
            self.epoch = item.arrived_at - front_end.seconds
            return events
        events = self.flush()  # so that no landmark spans the break
        if isinstance(item, Gap):
            self._front_end.skip(item.frames)
        return events

    def flush(self) -> list[Event]:
        return self._front_end.flush_events(tracks=self.tracks)
