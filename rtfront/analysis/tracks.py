"""Follows each vowel from its onset to its end, through the frames of `Contours`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from rtfront._kernels.stream import FRAME_SAMPLES, FRAMES_KEPT, Fired, Stream
from rtfront.analysis.contours import Contours
from rtfront.analysis.events import Event, TrackPoint, VowelEnd

# A vowel has ended when this many frames in a row are less likely than this to be in one.
_PATIENCE, _IN_VOWEL = 3, 0.4
_MOST_KEPT = 1000  # points of one vowel. A longer one keeps every second, then every fourth...
_PITCH_AND_FORMANTS = slice(2, 7)  # of a row of `Tracker.fields`


@dataclass
class _Vowel:
    peak: int
    onset: int
    landmark_time: float
    quality: tuple[float, ...] | None  # the landmark's
    kept: list[list[float | None]] = field(default_factory=list)  # F0 to F4
    qualities: list[list[float]] = field(default_factory=list)  # of the same frames
    step: int = 1

    def keep(self, frame: int, values: list[float | None], quality: list[float]) -> None:
        if (frame - self.onset) % self.step == 0:
            self.kept.append(values)
            self.qualities.append(quality)
            if len(self.kept) == _MOST_KEPT:
                self.kept, self.qualities = self.kept[::2], self.qualities[::2]
                self.step *= 2

    def summary(self) -> list[float | None]:
        """F0 to F4 as medians of the middle third, then F1 to F3 near the start and the end."""
        kept, third, fifth = self.kept, len(self.kept) // 3, len(self.kept) // 5
        middle = [_median(column) for column in zip(*kept[third : len(kept) - third], strict=True)]
        return middle + kept[fifth][1:4] + kept[-1 - fifth][1:4]

    def whole_quality(self) -> tuple[float, ...] | None:
        """The mean, without the fifths at each end, where the neighbours show."""
        fifth = len(self.qualities) // 5
        inner = self.qualities[fifth : len(self.qualities) - fifth]
        if not (inner and self.quality):
            return self.quality
        return tuple([round(sum(logits) / len(inner), 2) for logits in zip(*inner, strict=True)])


def _median(values: Iterable[float | None]) -> float | None:
    """One of the values, so that it never falls between two octaves."""
    known = sorted([value for value in values if value is not None])
    return known[len(known) // 2] if known else None


class Tracks:
    """The tracks of one stream. They depend on its frames alone, not on when they are asked for."""

    def __init__(self, stream: Stream, time: Callable[[int], float], contours: Contours) -> None:
        self._stream, self._time, self._tracker = stream, time, contours.tracker
        self._in_vowel, self._quality = stream.frames["vowel"], stream.frames["quality"]
        self._vowel: _Vowel | None = None
        self._next_frame = contours.first
        # A frame waits for its measurements, and in case it is the next vowel's landmark.
        self._wait = max(1, contours.lag)

    def begin(self, fired: Fired) -> list[Event]:
        """Starts on a landmark's vowel, and returns the rest of the one before."""
        events = self._follow(fired.settled) + self.finish()
        self._next_frame = max(fired.onset, self._next_frame)
        landmark_time = self._time(self._stream.centre(fired.peak))
        self._vowel = _Vowel(fired.peak, self._next_frame, landmark_time, fired.quality)
        return events

    def advance(self) -> list[Event]:
        return self._follow(self._stream.frame_count)

    def finish(self) -> list[Event]:
        vowel, self._vowel = self._vowel, None
        if vowel is None:
            return []
        first, last = min(vowel.onset, vowel.peak), max(self._next_frame - 1, vowel.peak)
        if not vowel.kept:  # the vowel before took its frames, as this landmark was decided late
            vowel.kept = [row[_PITCH_AND_FORMANTS] for row in self._tracker.fields(first, last + 1)]
        start = max(self._stream.centre(first) - FRAME_SAMPLES // 2, 0)
        end = self._stream.centre(last) + FRAME_SAMPLES // 2
        duration = (last + 1 - first) / 100
        f0, f1, f2, f3, f4, s1, s2, s3, e1, e2, e3 = vowel.summary()
        times = self._time(end), vowel.landmark_time, duration, self._time(start)
        return [VowelEnd(*times, f0, f1, f2, f3, f4, s1, s2, s3, e1, e2, e3, vowel.whole_quality())]

    def _follow(self, frame_count: int) -> list[Event]:
        """The points that this many frames add, and the vowel's end if it has come."""
        if (vowel := self._vowel) is None:
            return []
        first, ended = self._next_frame, False
        for frame in range(first, min(frame_count - self._wait, self._stream.stop_frame)):
            if frame <= vowel.peak or self._in_vowel.item(frame % FRAMES_KEPT) >= _IN_VOWEL:
                self._next_frame = frame + 1
            elif ended := frame + 1 - self._next_frame >= _PATIENCE:
                break
        points: list[Event] = []
        for frame, row in enumerate(self._tracker.fields(first, self._next_frame), first):
            values = row[_PITCH_AND_FORMANTS]
            vowel.keep(frame, values, self._quality[frame % FRAMES_KEPT].tolist())
            time = self._time(self._stream.centre(frame))
            points.append(TrackPoint(time, vowel.landmark_time, *values))
        return points + self.finish() if ended else points
