"""Gives a live stop or fricative its times and its spectral moments."""

from rtfront._kernels.stop_times import AFTER, BEFORE
from rtfront._kernels.stream import Stream
from rtfront.analysis.obstruents.moments import BURST_WINDOW, Moments, moments_of
from rtfront.analysis.obstruents.stops import Stop, time_stop
from rtfront.analysis.sound.resampling import RATE

# The samples before a decision that the stream is sure to hold, however large its step was.
_KEPT = 7 * RATE // 10


def measures(stream: Stream, manner: str, start: int, end: int, heard: int) -> dict[str, float]:
    """Fields of its `Phone`. These are samples, and none after `heard` may bear on the result."""
    if manner not in ("stop", "affricate", "fricative"):
        return {}
    first = max(start - BEFORE * RATE // 1000, heard - _KEPT, 0)
    last = min(end + AFTER * RATE // 1000, heard, stream.length)
    if first >= min(end, last):
        return {}
    sound, offset, found = stream.sound(first, last), stream.time(first), {}
    start, end = start - first, end - first
    if manner != "fricative":
        stop = time_stop(sound, offset, offset + start / RATE, offset + end / RATE)
        if stop.release is None:
            return {}
        found, start = _fields(stop), round((stop.release - offset) * RATE)
        if manner == "stop":
            half = round(BURST_WINDOW / 2 * RATE)
            start, end = start - half, start + half
    moments = moments_of(sound[max(start, 0) : end], RATE)
    return found | _fields(moments) if moments else found


def _fields(record: Stop | Moments) -> dict[str, float]:
    """`asdict` would copy each value deeply, which is slow."""
    return {name: getattr(record, name) for name in record.__slots__}
