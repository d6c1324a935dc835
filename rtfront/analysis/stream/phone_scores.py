"""How much each 10 ms sounds like each state of each phone, for the parts that search."""

import numpy as np

from rtfront._kernels.phone_branch import PHONE_LAG, PhoneBranch
from rtfront._kernels.stream import FRAME_SAMPLES
from rtfront.analysis.events import Event
from rtfront.analysis.phones import network
from rtfront.analysis.phones.graphs import COLUMNS
from rtfront.analysis.stream.part import Part, Setup

# Frames that a branch started in the middle of a stream hears first, to know where it is.
_WARM_UP = 50


class PhoneScores(Part):
    """`rows` are this step's log-probabilities, in the columns of `phones.graphs`.

    Rows are numbered from the stream's start, one for each 10 ms of real sound. `rows` begins
    with number `first`.
    """

    def __init__(self, setup: Setup) -> None:
        stream = self._stream = setup.stream
        start = max(stream.frame_count - _WARM_UP, 0) // 2 * 2
        self._branch = PhoneBranch(stream.frames, start, network.shipped().layers, COLUMNS)
        self._next = start - PHONE_LAG + len(self._branch.advance(stream.frame_count))
        self.first, self.rows = max(self._next, 0), np.empty((0, COLUMNS), np.float32)

    def advance(self) -> list[Event]:
        rows, first = self._branch.advance(self._stream.frame_count), self._next
        self._next += len(rows)
        stop = -(-self._stream.length // FRAME_SAMPLES)
        self.first = min(max(first, 0), stop)
        self.rows = rows[max(-first, 0) : max(stop - first, 0)]
        return []

    def finish(self) -> list[Event]:
        self.first, self.rows = self.first + len(self.rows), self.rows[:0]
        return []

    def time(self, row: float) -> float:
        """The clock's time at which a row begins."""
        return self._stream.time(min(round(row * FRAME_SAMPLES), self._stream.length))

    def heard(self, row: int) -> float:
        """The clock's time when the sound that a row needs had come."""
        return self._stream.heard((row + PHONE_LAG) | 1)
