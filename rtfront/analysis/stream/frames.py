"""A `Frame` for every 10 ms."""

from rtfront._kernels.contours import ROW_FIELDS
from rtfront._kernels.records import RecordBuilder
from rtfront.analysis.events import Event, Frame
from rtfront.analysis.stream.contours import Contours
from rtfront.analysis.stream.part import Part, Setup

_FRAME: "RecordBuilder[Event]" = RecordBuilder(Frame, *ROW_FIELDS)


class Frames(Part):
    reads = (Contours,)

    def __init__(self, setup: Setup, contours: Contours) -> None:
        self._tracker = contours.tracker
        self._next = self._tracker.count

    def advance(self) -> list[Event]:
        first, self._next = self._next, self._tracker.count
        return _FRAME.from_ring(self._tracker.rows, first, self._next)
