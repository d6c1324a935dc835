"""A TextGrid's phones, each with its speaker, its word and its neighbours."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np

from rtfront.analysis.formants.segments import LONGEST_POINT
from rtfront.edges.labels.textgrids import Interval
from rtfront.edges.labels.tiers import PhoneTier, label_at

# Intervals closer than this touch.
_GAP = 0.001


class LabelledPhone(NamedTuple):
    start: float
    end: float
    label: str
    # Empty where the tier's name holds none.
    speaker: str
    word: str
    previous: str
    next: str
    # Of a point tier. Its start and its end are then those of the sound that stands for it.
    is_point: bool = False


def find_phones(tiers: list[PhoneTier], labels: Collection[str]) -> list[LabelledPhone]:
    """The intervals and points with these labels, in order of time."""
    found = []
    nothing, reach = Interval(0, 0, ""), LONGEST_POINT / 2
    for speaker, tier, words in tiers:
        for time, _, label in (point for point in tier.points if point.label in labels):
            span, word = (time - reach, time + reach), label_at(words, time)
            found.append(LabelledPhone(*span, label, speaker, word, "", "", is_point=True))
        phones = [nothing, *(phone for phone in tier.intervals if phone.end > phone.start), nothing]
        for before, (start, end, label), after in zip(phones, phones[1:], phones[2:], strict=False):
            if label and label in labels:
                previous = before.label if start - before.end < _GAP else ""
                following = after.label if after.start - end < _GAP else ""
                word = label_at(words, (start + end) / 2)
                found.append(LabelledPhone(start, end, label, speaker, word, previous, following))
    return sorted(found)


def spans(phones: Iterable[LabelledPhone]) -> np.ndarray:
    """A row for each, with its start and its end."""
    return np.array([phone[:2] for phone in phones], float).reshape(-1, 2)
