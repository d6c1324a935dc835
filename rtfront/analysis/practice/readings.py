"""Follows each vowel while it sounds, and then sums it up."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median
from typing import Literal, NamedTuple, Self, TypeAlias

from rtfront.analysis.events import Event, Landmark, TrackPoint, VowelEnd
from rtfront.analysis.laff.detector import FeatureDetector
from rtfront.analysis.laff.features import Features
from rtfront.analysis.statistics.bark import bark
from rtfront.errors import InputError

# At its landmark, while it is held, and once it has ended.
Phase = Literal["begun", "held", "ended"]
# From when to when, on the stream's clock.
Span: TypeAlias = tuple[float, float]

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
    def of(cls, event: "Landmark | TrackPoint | VowelEnd | Reading") -> Self:
        return cls(event.f0, event.f1, event.f2, event.f3, event.f4)

    @classmethod
    def middle(cls, points: Sequence[TrackPoint]) -> Self:
        tracks = zip(*map(cls.of, points), strict=True)
        known = ([hertz for hertz in track if hertz] for track in tracks)
        return cls(*(round(median(track), 1) if track else None for track in known))

    def is_far_from(self, other: Self) -> bool:
        pairs = zip(self[1:4], other[1:4], strict=True)
        return any(a and b and abs(bark(a) - bark(b)) > _SLID_BARK for a, b in pairs)


@dataclass(frozen=True, slots=True, kw_only=True)
class Reading:
    """What is known of a vowel so far. It is all that a verdict needs."""

    phase: Phase
    # Of its landmark.
    time: float
    confidence: float
    level: float | None
    # When it began, and how far it has got.
    onset: float
    until: float
    # Of the part that counts: `pitch_span` for F0, and `span` for the formants.
    f0: float | None
    f1: float | None
    f2: float | None
    f3: float | None
    f4: float | None
    span: Span
    pitch_span: Span
    # Of one stretch of a held vowel, and not of its landmark or of a word's whole vowel.
    is_stretch: bool = False
    features: Features
    # What the features were read from, so that it can be named among other vowels too.
    cues: VowelEnd

    def __post_init__(self) -> None:
        if not all(hertz is None or 1 <= hertz <= 1e5 for hertz in Measures.of(self)):
            raise InputError("a reading's f0 to f4 must be in Hz, or None")

    @property
    def energy(self) -> float:
        """In dB, from its level and its length."""
        return (self.level or 0) + 10 * math.log10(max(self.until - self.onset, 0.01))


class Reader:
    """Turns one stream's landmarks and tracks into readings."""

    def __init__(self, detector: FeatureDetector) -> None:
        self._detector = detector
        self._begun: Reading | None = None
        self._points: deque[TrackPoint] = deque(maxlen=_POINTS_KEPT)
        self._unread = 0

    def read(self, event: Event, *, diphthong: bool = False) -> Reading | None:
        """A vowel that was steered counts where it ended, unless a `diphthong` is wanted."""
        if isinstance(event, Landmark):
            self._begun = self._begin(event)
            self._points.clear()
            return self._begun
        begun = self._begun
        if not isinstance(event, TrackPoint | VowelEnd):
            return None
        if begun is None or event.landmark_time != begun.time:
            return None
        if isinstance(event, VowelEnd):
            self._begun = None
            return self._sum_up(replace(begun, phase="ended", until=event.time), event, diphthong)
        self._points.append(event)
        self._unread += 1
        if event.time < begun.onset + _HELD_FROM or self._unread < _POINTS_A_READING:
            return None
        self._unread = 0
        held = replace(begun, phase="held", until=event.time)
        return self._stretch(_over(held, list(self._points)[-_POINTS_A_READING:]))

    def _begin(self, landmark: Landmark) -> Reading:
        time, measures = landmark.time, Measures.of(landmark)._asdict()
        return Reading(
            phase="begun",
            time=time,
            confidence=landmark.confidence,
            level=landmark.level,
            onset=time if landmark.onset is None else landmark.onset,
            until=time,
            **measures,
            span=(time, time),
            pitch_span=(time, time),
            features=self._detector.detect(landmark),
            cues=VowelEnd(time, time, 0, **measures, quality=landmark.quality),
        )

    def _sum_up(self, ended: Reading, end: VowelEnd, diphthong: bool) -> Reading:
        middle, span = Measures.of(end), (ended.onset, ended.until)
        if not (middle.f1 and middle.f2):
            return ended
        whole = replace(ended, **middle._asdict(), span=span, pitch_span=span, cues=end)
        steady = list(self._points)[:-_POINTS_FADING]
        if end.duration > _DRAWN_OUT and steady:
            last = _over(whole, steady)
            if end.duration > _STEERED and not diphthong:
                return self._stretch(last)
            if last.f0:  # a note takes less time to find than a vowel
                whole = replace(whole, f0=last.f0, pitch_span=last.pitch_span)
        early = middle._replace(f1=end.f1_start, f2=end.f2_start)
        late = middle._replace(f1=end.f1_end, f2=end.f2_end)
        if end.duration > _DRAWN_OUT and not (diphthong or early.is_far_from(late)):
            return self._stretch(whole)
        return replace(whole, features=self._detector.detect(end))

    def _stretch(self, reading: Reading) -> Reading:
        """The quality that was heard earlier holds unless the vowel has slid."""
        measures, earlier = Measures.of(reading), reading.cues
        quality = None if measures.is_far_from(Measures.of(earlier)) else earlier.quality
        cues = VowelEnd(
            reading.until, reading.time, _STEERED, **measures._asdict(), quality=quality
        )
        features = self._detector.detect(cues, learn=False)
        return replace(reading, is_stretch=True, features=features, cues=cues)


def _over(reading: Reading, points: Sequence[TrackPoint]) -> Reading:
    span = points[0].time, points[-1].time
    return replace(reading, **Measures.middle(points)._asdict(), span=span, pitch_span=span)
