"""A TextGrid's vowels, each with its speaker, its word and its neighbours."""

from collections.abc import Collection
from typing import NamedTuple

from rtfront.edges.labels.textgrids import Interval
from rtfront.edges.labels.tiers import PhoneTier, label_at

# Intervals closer than this touch.
_GAP = 0.001


class LabelledVowel(NamedTuple):
    start: float
    end: float
    label: str
    # Empty where the tier's name holds none.
    speaker: str
    word: str
    previous: str
    next: str


def find_vowels(tiers: list[PhoneTier], labels: Collection[str]) -> list[LabelledVowel]:
    """The intervals with these labels, in order of time."""
    vowels = []
    nothing = Interval(0, 0, "")
    for speaker, tier, words in tiers:
        phones = [nothing, *(phone for phone in tier.intervals if phone.end > phone.start), nothing]
        for before, (start, end, label), after in zip(phones, phones[1:], phones[2:], strict=False):
            if label in labels:
                previous = before.label if start - before.end < _GAP else ""
                following = after.label if after.start - end < _GAP else ""
                word = label_at(words, (start + end) / 2)
                vowels.append(LabelledVowel(start, end, label, speaker, word, previous, following))
    return sorted(vowels)
