"""Turns a stream's events into the messages of the topics that are wanted."""

from collections.abc import Iterable, Set

from rtfront.analysis.events import Event, Landmark, VowelEnd
from rtfront.analysis.laff.detector import FeatureDetector
from rtfront.analysis.phones.inventories import Vowels
from rtfront.edges.messages.encoder import Encoder
from rtfront.edges.messages.topics import ROUTES, WHOLE_FEATURES

_FEATURE_TOPICS = ("features", WHOLE_FEATURES.topic)


class Reporter:
    """LAFF features name one of `vowels`."""

    def __init__(self, encoder: Encoder, vowels: Vowels = None) -> None:
        self.encoder = encoder
        self.topics: Set[str] = frozenset()
        self._detector = FeatureDetector(vowels)

    def report(self, events: Iterable[Event], epoch: float) -> None:
        """`epoch` plus an event's time is the Unix time at which its sound arrived."""
        topics, publish = self.topics, self.encoder.publish
        for event in events:
            route = ROUTES[type(event)]
            if route.topic in topics:
                publish(event, heard_at=heard_at(event, epoch), route=route)
            # The detector learns the voice from landmarks, also for the whole vowels' sake.
            if isinstance(event, Landmark) and not topics.isdisjoint(_FEATURE_TOPICS):
                features = self._detector.detect(event)
                if "features" in topics:
                    publish(features, heard_at=epoch + event.time)
            elif isinstance(event, VowelEnd) and WHOLE_FEATURES.topic in topics:
                features = self._detector.detect(event)
                publish(features, heard_at=epoch + event.landmark_time, route=WHOLE_FEATURES)


def heard_at(record: object, epoch: float) -> float | None:
    """When the sound at the record's `time` arrived, or that at its `end` if it is a stretch."""
    moment = getattr(record, "time", None)
    if moment is None:
        moment = getattr(record, "end", None)
    return None if moment is None else epoch + moment
