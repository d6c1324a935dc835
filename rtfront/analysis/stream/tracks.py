"""Follows each vowel from its onset to its end."""

from rtfront._kernels.records import RecordBuilder
from rtfront._kernels.tracks import END_FIELDS, POINT_FIELDS, VowelFollower
from rtfront.analysis.events import Event, TrackPoint, VowelEnd
from rtfront.analysis.stream.contours import Contours
from rtfront.analysis.stream.part import Part, Setup
from rtfront.analysis.stream.vowels import Vowels

_BUILDERS = RecordBuilder(TrackPoint, *POINT_FIELDS), RecordBuilder(VowelEnd, *END_FIELDS)


class Tracks(Part):
    """A landmark comes after the end of the vowel before it, and before its own track."""

    reads, retells = (Vowels, Contours), Vowels

    def __init__(self, setup: Setup, vowels: Vowels, contours: Contours) -> None:
        self._vowels = vowels
        rows, first, lag = contours.tracker.rows, contours.first, contours.lag
        self._follower = VowelFollower(setup.stream, rows, first, lag, *_BUILDERS)

    def advance(self) -> list[Event]:
        if not self._vowels.fired:
            return self._follower.advance()
        events: list[Event] = []
        for fired, landmark in zip(self._vowels.fired, self._vowels.decided, strict=True):
            events += [*self._follower.begin(fired), landmark]
        return events + self._follower.advance()

    def finish(self) -> list[Event]:
        return self._follower.finish()
