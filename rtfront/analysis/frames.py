"""A `Frame` for every 10 ms."""

from collections.abc import Callable

from rtfront._kernels.stream import Stream
from rtfront.analysis.contours import Contours
from rtfront.analysis.events import Event, Frame


class Frames:
    def __init__(self, stream: Stream, time: Callable[[int], float], contours: Contours) -> None:
        self._centre, self._time, self._tracker = stream.centre, time, contours.tracker
        self._next = self._tracker.count

    def advance(self) -> list[Event]:
        first, self._next = self._next, self._tracker.count
        rows = enumerate(self._tracker.fields(first, self._next), first)
        return [Frame(self._time(self._centre(frame)), *row) for frame, row in rows]

    def finish(self) -> list[Event]:
        return []
