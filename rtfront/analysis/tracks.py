"""Follows each vowel from its onset to its end, and measures it every 10 ms."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

from rtfront._kernels.stream import FRAME_LEAD, FRAME_SAMPLES, FRAMES_KEPT, Stream
from rtfront.analysis.events import Event, Formants, TrackPoint, VowelEnd
from rtfront.analysis.formants.model import WINDOW, FormantModel

# A vowel has ended when this many frames in a row are less likely than this to be in one.
_PATIENCE, _IN_VOWEL = 3, 0.4
# How far a formant strays from its slope in a frame, as a share of its frequency.
_DRIFT = 0.02


class _Smoother:
    """A Kalman filter for one formant. It moves with the measured slope, so it doesn't lag."""

    def __init__(self) -> None:
        self._value, self._variance = 0.0, math.inf

    def update(
        self, hertz: float | None, uncertainty: float | None, slope: float | None
    ) -> float | None:
        if hertz is None or uncertainty is None:
            self._variance = math.inf
            return None
        expected = self._value + 0.01 * (slope or 0)
        # A surprise counts as doubt about the past, so that a jump is followed at once.
        doubt = self._variance + (_DRIFT * hertz) ** 2 + (hertz - expected) ** 2 / 9
        gain = 1 / (1 + uncertainty**2 / doubt)
        self._value, self._variance = expected + gain * (hertz - expected), gain * uncertainty**2
        return round(self._value, 1)


@dataclass
class _Vowel:
    peak: int
    onset: int
    smoothers: list[_Smoother] = field(default_factory=lambda: [_Smoother() for _ in range(4)])


class Tracks:
    """The tracks of one stream. They depend on its frames alone, not on when they are asked for."""

    def __init__(
        self, stream: Stream, model: FormantModel, sample_rate: int, time: Callable[[int], float]
    ) -> None:
        self._stream, self._model, self._rate, self._time = stream, model, sample_rate, time
        self._vowel: _Vowel | None = None
        self._next_frame = 0
        # A frame waits for its whole window, and in case it is the next vowel's landmark.
        window_end = FRAME_LEAD + stream.centre(0) + WINDOW / 2
        self._wait = max(1, math.ceil(window_end / FRAME_SAMPLES) - 1)

    def begin(self, onset: int, peak: int, settled: int) -> list[Event]:
        """Starts on a landmark's vowel, and returns the rest of the one before."""
        events = self.follow(settled) + self.end()
        self._next_frame = max(onset, self._next_frame, self._stream.first_frame)
        self._vowel = _Vowel(peak, self._next_frame)
        return events

    def follow(self, frame_count: int) -> list[Event]:
        """The points that this many frames add, and the vowel's end if it has come."""
        if self._vowel is None:
            return []
        in_vowel = self._stream.frames["vowel"]
        first, ended = self._next_frame, False
        for frame in range(first, min(frame_count - self._wait, self._stream.stop_frame)):
            if frame <= self._vowel.peak or in_vowel[frame % FRAMES_KEPT] >= _IN_VOWEL:
                self._next_frame = frame + 1
            elif ended := frame + 1 - self._next_frame >= _PATIENCE:
                break
        points = self._measure(self._vowel, range(first, self._next_frame))
        return points + self.end() if ended else points

    def end(self) -> list[Event]:
        vowel, self._vowel = self._vowel, None
        if vowel is None:
            return []
        last = max(self._next_frame - 1, vowel.peak)
        time = self._time(self._stream.centre(last) + FRAME_SAMPLES // 2)
        duration = (last + 1 - min(vowel.onset, vowel.peak)) / 100
        return [VowelEnd(time, self._time(self._stream.centre(vowel.peak)), duration)]

    def _measure(self, vowel: _Vowel, frames: range) -> list[Event]:
        if not frames:
            return []
        rows = self._model.measure(self._stream.sound_around(frames, WINDOW), self._rate)
        landmark_time = self._time(self._stream.centre(vowel.peak))
        first, second, third, fourth = vowel.smoothers
        points: list[Event] = []
        for frame, row in zip(frames, rows, strict=True):
            found = Formants(*row)
            points.append(
                TrackPoint(
                    self._time(self._stream.centre(frame)),
                    landmark_time,
                    found.f0,
                    first.update(found.f1, found.f1_uncertainty, found.f1_slope),
                    second.update(found.f2, found.f2_uncertainty, found.f2_slope),
                    third.update(found.f3, found.f3_uncertainty, found.f3_slope),
                    fourth.update(found.f4, found.f4_uncertainty, None),
                )
            )
        return points
