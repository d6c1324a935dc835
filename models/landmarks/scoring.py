"""Counts a detector's errors against labelled phones."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from models.corpora import NUCLEI, Phone


def phone_index(phones: Sequence[Phone], time: float) -> int | None:
    index = bisect_right(phones, time, key=lambda phone: phone[0]) - 1
    return index if index >= 0 and time < phones[index][1] else None


@dataclass
class Tally:
    """Strictly, the first landmark inside a vowel is a hit and any other is an insertion.

    Leniently, as Howitt scored, a landmark in the consonant beside a missed vowel is a hit too,
    and a miss beside a vowel that was hit is no error.
    """

    vowels: int = 0
    deletions: int = 0
    insertions: int = 0
    forgiven: int = 0
    delays: list[float] = field(default_factory=list)  # ms from a vowel's middle to the decision
    correct: list[bool] = field(default_factory=list)  # for each landmark

    def add(self, phones: Sequence[Phone], marks: Iterable[tuple[float, float]]) -> set[int]:
        """Takes one recording's (time, decided_at) pairs, and returns the phones it missed."""
        missed = {i for i, phone in enumerate(phones) if phone[2] in NUCLEI}
        nuclei, extras = set(missed), []
        for time, decided_at in marks:
            index = phone_index(phones, time)
            self.correct.append(index in missed)
            if index is not None and index in missed:
                missed.remove(index)
                self.delays.append(1000 * (decided_at - (phones[index][0] + phones[index][1]) / 2))
            else:
                extras.append(index)
        self.vowels += len(nuclei)
        self.deletions += len(missed)
        self.insertions += len(extras)
        unfound = set(missed)
        for index in sorted(missed):
            if beside := [i for i in (index - 1, index + 1) if i in extras and i not in nuclei]:
                extras.remove(beside[0])
                unfound.remove(index)
                self.forgiven += 2
        self.forgiven += sum(bool({i - 1, i + 1} & (nuclei - unfound)) for i in unfound)
        return missed

    @property
    def strict(self) -> float:
        return 100 * (self.deletions + self.insertions) / self.vowels

    @property
    def lenient(self) -> float:
        return self.strict - 100 * self.forgiven / self.vowels
