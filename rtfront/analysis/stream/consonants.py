"""Turns the peaks of the network's consonant branch into landmarks that make sense together."""

import math
from typing import Any

from rtfront._kernels.consonant_branch import ConsonantBranch
from rtfront._kernels.records import RecordBuilder
from rtfront._kernels.stream import FRAME_SAMPLES
from rtfront.analysis.events import Consonant, Event
from rtfront.analysis.landmarks.detectors import (
    CONSONANT_DELAY,
    CONSONANT_KINDS,
    LEARNED_DELAY,
    shipped_consonants,
)
from rtfront.analysis.phones.table import CONSONANT_FEATURES
from rtfront.analysis.stream.part import Part, Setup

# The share of the vowels' threshold that a consonant must reach, which balances misses and false
# alarms. A release needs less when its closure is waiting for one.
_SHARE, _SHARE_WHEN_CLOSED = 0.8, 0.4
# Frames that a branch started in the middle of a stream hears first, to know where it is.
_WARM_UP = 40
# Seconds: the least between two landmarks of a kind, and the most that each manner is held.
_CLOSEST = 0.025
_LONGEST = {"S": 0.5, "F": 10.0, "N": 10.0}
_CONSONANT = RecordBuilder(
    Consonant, "kind", "time", "decided_at", "confidence", *CONSONANT_FEATURES, "closure_time"
)


class Consonants(Part):
    def __init__(self, setup: Setup) -> None:
        stream = self._stream = setup.stream
        self._threshold = setup.threshold
        first = stream.frame_count - _WARM_UP
        self._branch = ConsonantBranch(stream.frames, first, *shipped_consonants())
        self._branch.advance(stream.frame_count)
        self._origin = stream.centre(0) + LEARNED_DELAY - CONSONANT_DELAY
        self._latest = dict.fromkeys(CONSONANT_KINDS, -math.inf)
        # By manner: the last two closures that have had no release.
        self._closed: dict[str, list[float]] = {manner: [] for manner in _LONGEST}
        self._held: list[Any] = []  # peaks that wait for the next frame

    def advance(self) -> list[Event]:
        count = self._stream.frame_count
        found = self._branch.advance(count, _SHARE_WHEN_CLOSED * self._threshold)
        if not (found or self._held):
            return []
        # A peak on a plateau is settled a frame sooner than others, so it could overtake one.
        peaks = self._held + [
            (place, number, max(settled, round(place) + 1), *rest)
            for place, number, settled, *rest in found
        ]
        self._held = [peak for peak in peaks if peak[2] >= count]
        return self._landmarks(sorted(peak for peak in peaks if peak[2] < count))

    def finish(self) -> list[Event]:
        return self._landmarks(self._held)

    def _landmarks(self, peaks: list[Any]) -> list[Event]:
        events: list[Event] = []
        stream = self._stream
        for place, number, settled, vowel, confidence, features in peaks:
            kind, sample = CONSONANT_KINDS[number], round(self._origin + place * FRAME_SAMPLES)
            time = stream.time(min(max(sample, 0), stream.length))
            closure = self._closure(kind[0], time, vowel) if kind[-1] == "r" else None
            if time - self._latest[kind] < _CLOSEST:
                continue
            if closure is not None:
                self._closed[kind[0]] = [t for t in self._closed[kind[0]] if t > closure]
            elif confidence < _SHARE * self._threshold:
                continue
            if kind[-1] == "c":
                self._closed[kind[0]] = [*self._closed[kind[0]][-1:], time]
            self._latest[kind] = time
            decided_at = stream.heard(settled)
            events.append(_CONSONANT(kind, time, decided_at, confidence, *features, closure))
        return events

    def _closure(self, manner: str, release: float, vowel_frame: int) -> float | None:
        """The latest that is open since the last vowel. One that has only just come is the next
        consonant's, as in [sf]."""
        earliest = max(self._stream.frame_time(vowel_frame), release - _LONGEST[manner])
        for time in reversed(self._closed[manner]):
            if earliest < time < release - 0.015:
                return time
        return None
