"""A `Frame` for every 10 ms."""

from rtfront._kernels.records import RecordBuilder
from rtfront.analysis.events import Event, Frame
from rtfront.analysis.stream.contours import Contours

_FRAME: "RecordBuilder[Event]" = RecordBuilder(Frame)


class Frames:
    def __init__(self, contours: Contours) -> None:
        self._tracker = contours.tracker
        self._next = self._tracker.count

    def advance(self) -> list[Event]:
        first, self._next = self._next, self._tracker.count
        return _FRAME.from_ring(self._tracker.rows, first, self._next)

    def finish(self) -> list[Event]:
        return []
