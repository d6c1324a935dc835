"""The shape of the mouth, told as it changes.

A `Phone` is only known once it has ended, which is too late to show it. So these come straight from
the phones' probabilities, each a fixed time after the change.
"""

import numpy as np

from rtfront.analysis.events import Event, Viseme
from rtfront.analysis.phones.graphs import STATES
from rtfront.analysis.phones.visemes import SHAPES, VISEMES
from rtfront.analysis.stream.part import Part, Setup
from rtfront.analysis.stream.phone_scores import PhoneScores

# The shape of each phone's states; then those columns in order of shape, and where each starts.
_OF_COLUMN = np.array(
    [VISEMES.index(shape) for own, end in SHAPES.values() for shape in (*[own] * (STATES - 1), end)]
)
_ORDER = np.argsort(_OF_COLUMN, kind="stable")
_FIRSTS = np.searchsorted(_OF_COLUMN[_ORDER], range(len(VISEMES)))
# Lips that fail to shut are what a viewer notices most.
_WEIGHTS = np.array([2.0 if name == "PP" else 1 for name in VISEMES], np.float32)
# A shape gives way to one that is this many times as likely, so that the mouth doesn't flutter.
_LEAD = 2


class Visemes(Part):
    reads = (PhoneScores,)

    def __init__(self, setup: Setup, scores: PhoneScores) -> None:
        self._scores, self._shape = scores, 0

    def advance(self) -> list[Event]:
        events: list[Event] = []
        scores = self._scores
        if len(scores.rows):
            chances = np.add.reduceat(np.exp(scores.rows[:, _ORDER]), _FIRSTS, axis=1) * _WEIGHTS
            for row, each in enumerate(chances.tolist(), scores.first):
                if (most := max(each)) > _LEAD * each[self._shape]:
                    self._shape = each.index(most)
                    events.append(Viseme(scores.time(row), scores.heard(row), VISEMES[self._shape]))
        return events

    def finish(self) -> list[Event]:
        """A mouth that the sound cut off comes to rest."""
        row = self._scores.first
        return [Viseme(self._scores.time(row), self._scores.heard(row), "sil")] * bool(self._shape)
