"""Follows each vowel while it sounds, and then sums it up."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median
from typing import Literal, NamedTuple, Self

from rtfront.analysis.events import Event, Landmark, TrackPoint, VowelEnd
from rtfront.analysis.laff.detector import FeatureDetector
from rtfront.analysis.laff.features import Features
from rtfront.analysis.statistics.bark import bark

# At its landmark, while it is held, and once it has ended.
Phase = Literal["begun", "held", "ended"]

# Seconds from a vowel's onset. In an ordinary word, readings in between would only flicker.
_HELD_FROM = 0.4
# A vowel that lasts longer is drawn out, so its length says nothing of which one it is.
_DRAWN_OUT = 0.5
# One that lasts longer is no slow word: there has been time to steer it.
_STEERED = 1.3
_POINTS_A_READING = 10
# A long vowel's last points, and of those the ones in which it dies away.
_POINTS_KEPT, _POINTS_FADING = 35, 10
_SLID_BARK = 0.7


class Measures(NamedTuple):
    """In Hz."""

    f0: float | None
    f1: float | None
    f2: float | None
    f3: float | None
    f4: float | None

    @classmethod
    def of(cls, event: Landmark | TrackPoint | VowelEnd) -> Self:
        return cls(event.f0, event.f1, event.f2, event.f3, event.f4)

    @classmethod
    def middle(cls, points: Sequence[Self]) -> Self:
        known = ([hertz for hertz in track if hertz] for track in zip(*points, strict=True))
        return cls(*(round(median(track), 1) if track else None for track in known))

    def is_far_from(self, other: Self) -> bool:
        pairs = zip(self[1:4], other[1:4], strict=True)
        return any(a and b and abs(bark(a) - bark(b)) > _SLID_BARK for a, b in pairs)


@dataclass(frozen=True, slots=True)
class Reading:
    """What is known of a vowel so far."""

    landmark: Landmark
    phase: Phase
    # How far it has got, on the stream's clock.
    until: float
    measures: Measures
    features: Features
    # Of one stretch of a held vowel, and not of its landmark or of a word's whole vowel.
    is_stretch: bool = False

    @property
    def onset(self) -> float:
        return self.landmark.time if self.landmark.onset is None else self.landmark.onset

    @property
    def energy(self) -> float:
        """In dB, from its level and its length."""
        return (self.landmark.level or 0) + 10 * math.log10(max(self.until - self.onset, 0.01))


class Reader:
    """Turns one stream's landmarks and tracks into readings."""

    def __init__(self, detector: FeatureDetector) -> None:
        self._detector = detector
        self._begun: Reading | None = None
        self._points: deque[Measures] = deque(maxlen=_POINTS_KEPT)
        self._unread = 0

    def read(self, event: Event, *, diphthong: bool = False) -> Reading | None:
        """A vowel that was steered counts where it ended, unless a `diphthong` is wanted."""
        if isinstance(event, Landmark):
            features = self._detector.detect(event)
            self._begun = Reading(event, "begun", event.time, Measures.of(event), features)
            self._points.clear()
            return self._begun
        begun = self._begun
        if not isinstance(event, TrackPoint | VowelEnd):
            return None
        if begun is None or event.landmark_time != begun.landmark.time:
            return None
        if isinstance(event, VowelEnd):
            self._begun = None
            return self._sum_up(begun, event, diphthong)
        self._points.append(Measures.of(event))
        self._unread += 1
        if event.time < begun.onset + _HELD_FROM or self._unread < _POINTS_A_READING:
            return None
        self._unread = 0
        latest = Measures.middle(list(self._points)[-_POINTS_A_READING:])
        return self._stretch(begun, "held", event.time, latest, begun.landmark)

    def _sum_up(self, begun: Reading, end: VowelEnd, diphthong: bool) -> Reading:
        whole = Measures.of(end)
        if not (whole.f1 and whole.f2):
            return replace(begun, phase="ended", until=end.time)
        steady = list(self._points)[:-_POINTS_FADING]
        if end.duration > _STEERED and steady and not diphthong:
            return self._stretch(begun, "ended", end.time, Measures.middle(steady), end)
        early = whole._replace(f1=end.f1_start, f2=end.f2_start)
        late = whole._replace(f1=end.f1_end, f2=end.f2_end)
        if end.duration > _DRAWN_OUT and not (diphthong or early.is_far_from(late)):
            return self._stretch(begun, "ended", end.time, whole, end)
        return Reading(begun.landmark, "ended", end.time, whole, self._detector.detect(end))

    def _stretch(
        self,
        begun: Reading,
        phase: Phase,
        time: float,
        measures: Measures,
        earlier: Landmark | VowelEnd,
    ) -> Reading:
        """The quality that was heard `earlier` holds unless the vowel has slid."""
        quality = None if measures.is_far_from(Measures.of(earlier)) else earlier.quality
        held = VowelEnd(time, begun.landmark.time, _STEERED, **measures._asdict(), quality=quality)
        features = self._detector.detect(held, learn=False)
        return Reading(begun.landmark, phase, time, measures, features, is_stretch=True)
