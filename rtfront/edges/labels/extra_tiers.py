"""Tiers such as `style`, whose labels come along with the vowels."""

import re
from collections.abc import Collection, Iterable

from rtfront.edges.labels.labelled_phones import LabelledPhone
from rtfront.edges.labels.textgrids import TextGrid
from rtfront.edges.labels.tiers import label_at


class ExtraTiers:
    """Each speaker's own, such as "Ann - style" or "style@Ann", or else the one that all share.

    `offset` is what was added to the TextGrid's times to get the vowels'.
    """

    def __init__(
        self, grid: TextGrid, names: Collection[str], speakers: Iterable[str], offset: float = 0
    ) -> None:
        by_words = {_words(tier.name): tier.intervals for tier in reversed(grid.tiers)}
        self._names, self._offset = names, offset
        self._intervals = {
            (name, speaker): by_words.get(_words(f"{speaker} {name}"), by_words.get(_words(name)))
            for speaker in speakers
            for name in names
        }

    @property
    def found(self) -> set[str]:
        return {name for (name, _), intervals in self._intervals.items() if intervals is not None}

    def labels(self, vowel: LabelledPhone) -> list[str]:
        """At its middle, in the order of the names."""
        middle = (vowel.start + vowel.end) / 2 - self._offset
        return [label_at(self._intervals[n, vowel.speaker] or [], middle) for n in self._names]


def _words(name: str) -> tuple[str, ...]:
    return tuple(sorted(re.findall(r"[^\W_]+", name.casefold()))) or (name,)
