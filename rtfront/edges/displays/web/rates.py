"""Follows how fast the latest vowels were spoken."""

from collections import deque

from rtfront.analysis.events import Event, Landmark, SpeechEnd
from rtfront.analysis.statistics.pace import Span, pace
from rtfront.edges.displays.web.messages import Rate

_VOWELS_PACED, _VOWELS_KEPT = 20, 2000


class Rates:
    def __init__(self) -> None:
        self._times: deque[float] = deque(maxlen=_VOWELS_KEPT)
        self._stretches: list[Span] = []

    def hear(self, event: Event) -> Rate | None:
        """At each pause, over the whole stretches of speech that hold the last twenty vowels."""
        if isinstance(event, Landmark):
            self._times.append(event.time)
        if not isinstance(event, SpeechEnd):
            return None
        times, start = list(self._times), event.time - event.duration
        if not times or times[-1] < start:  # a breath, or speech that was not listened to
            return None
        if len(times) == _VOWELS_KEPT:
            start = max(start, times[0])
        since = times[-_VOWELS_PACED:][0]
        self._stretches = [span for span in self._stretches if span[1] >= since]
        self._stretches.append((start, event.time))
        return Rate(event.time, pace(times, self._stretches).articulation_rate)
