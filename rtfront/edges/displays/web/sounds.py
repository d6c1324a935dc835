"""Cuts the sound that a page plays out of a stream's last minute."""

from collections import deque
from collections.abc import Iterator
from typing import Literal, NamedTuple

from rtfront.edges.audio.recent_sound import RecentSound
from rtfront.edges.displays.web.messages import Clip, Sound

# A clip has this much on either side, so that a vowel's word can be heard.
_MARGIN_SECONDS = 0.25
_CLIPS_AWAITED = 50
# Of a piece of a recording. Older sound would be out of step.
_SHORTEST_SECONDS, _LONGEST_SECONDS = 0.06, 0.5


class _Wanted(NamedTuple):
    of: Literal["attempt", "assessment"]
    time: float
    start: float
    end: float


class Sounds:
    def __init__(self, sound: RecentSound) -> None:
        self._sound = sound
        self._wanted: deque[_Wanted] = deque(maxlen=_CLIPS_AWAITED)
        self._sent_until = sound.end

    def want(
        self, of: Literal["attempt", "assessment"], time: float, start: float, end: float
    ) -> None:
        self._wanted.append(_Wanted(of, time, start - _MARGIN_SECONDS, end + _MARGIN_SECONDS))

    def clips(self, has_ended: bool) -> Iterator[Clip]:
        """Those whose sound is all there."""
        while self._wanted and (has_ended or self._wanted[0].end <= self._sound.end):
            of, time, start, end = self._wanted.popleft()
            if (start := max(start, 0)) >= self._sound.start:
                yield Clip(of, time, start, self._sound.sample_rate, self._read(start, end))

    def latest(self) -> Iterator[Sound]:
        end = self._sound.end
        if end - self._sent_until >= _SHORTEST_SECONDS:
            start, self._sent_until = max(self._sent_until, end - _LONGEST_SECONDS), end
            yield Sound(end, self._sound.sample_rate, self._read(start, end))

    def _read(self, start: float, end: float) -> bytes:
        return self._sound.read(start, end).astype("<i2", copy=False).tobytes()
