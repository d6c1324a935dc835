"""The columns that depend on a whole table: doubt, and normalized formants."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Self

import numpy as np

from rtfront.analysis.statistics.doubt import doubts
from rtfront.analysis.statistics.normalization import BY_SPEAKER, METHODS, normalized
from rtfront.edges.tables.formats import Row
from rtfront.edges.tables.table import Table
from rtfront.errors import InputError

# One of each of five vowels is a whole system. Among fewer, a normalized value says more about the
# list of words than about the vowel.
_FEWEST_TOKENS, _FEWEST_VOWELS = 5, 3
# A key of rows on their way from a worker, which no tier can have as its column.
JUMPS = "\0jumps"
_UNCERTAINTIES = ("f1_uncertainty", "f2_uncertainty", "f3_uncertainty")


class Codes(dict[Hashable, int]):
    """Numbers its keys from 0, as they are first asked for."""

    def __missing__(self, key: Hashable) -> int:
        return self.setdefault(key, len(self))

    def of(self, keys: Iterable[Hashable]) -> np.ndarray:
        return np.fromiter(map(self.__getitem__, keys), int)


@dataclass(frozen=True)
class Measurements:
    """What these columns are computed from. Each array has an item for each row."""

    speaker_names: list[Hashable]
    speakers: np.ndarray
    vowels: np.ndarray | None  # None in a table without labels
    points: np.ndarray
    # Of F1 to F3.
    hertz: np.ndarray
    uncertainty: np.ndarray
    jumps: np.ndarray

    @classmethod
    def of_table(cls, table: Table, *, uncertainty: bool = True) -> Self:
        """A table doesn't hold the jumps, so its doubt rests on the other two cues."""
        names, hertz = Codes(), table.formants()
        speakers = names.of(table.text("speaker"))
        labels, unknown = table.text(table.vowel_column), np.broadcast_to(np.nan, hertz.shape)
        labelled = any(compress(labels, np.isfinite(hertz[:, 0])))  # and not only consonants
        return cls(
            list(names),
            speakers,
            Codes().of(labels) if labelled else None,
            np.nan_to_num(table.numbers("point", strict=False), nan=50),
            hertz,
            np.column_stack(list(map(table.numbers, _UNCERTAINTIES))) if uncertainty else unknown,
            unknown,
        )

    @classmethod
    def of_rows(cls, rows: Iterable[Row]) -> Self:
        """From the rows of `measure`, while they still have `JUMPS`."""
        speakers, vowels, wanted = Codes(), Codes(), ("point", "f1", "f2", "f3", *_UNCERTAINTIES)
        numbers = (
            (speakers[row["speaker"]], vowels[row["vowel"]], *map(row.get, wanted), *row[JUMPS])
            for row in rows
        )
        array = np.fromiter(numbers, (float, 12)).reshape(-1, 12)
        codes = array[:, :2].T.astype(int)
        return cls(list(speakers), codes[0], codes[1], array[:, 2], *np.hsplit(array[:, 3:], 3))

    @property
    def targets(self) -> np.ndarray:
        """A number for each point of each vowel."""
        if self.vowels is None:
            return np.arange(len(self.points))
        points, point = np.unique(self.points, return_inverse=True)
        return self.vowels * len(points) + point

    def doubt(self) -> np.ndarray:
        found = doubts(self.hertz, self.uncertainty, self.jumps, self.speakers, self.targets)
        return found.round(5)

    def normalized(self, methods: Sequence[str]) -> dict[str, np.ndarray]:
        scaled = (normalized(method, self.hertz, self.speakers).T for method in methods)
        columns = (column for formants in scaled for column in formants)
        return dict(zip(normalized_names(methods), columns, strict=True))

    def check_speakers(self, methods: Sequence[str], cure: str) -> None:
        """Refuses to normalize by a speaker with too few vowels."""
        if not set(methods) & set(BY_SPEAKER):
            return
        known = np.isfinite(self.hertz[:, 0])
        vowels = self.targets if self.vowels is None else self.vowels
        speakers, count = self.speakers[known], len(self.speaker_names)

        def distinct(values: np.ndarray) -> np.ndarray:
            pairs = np.unique_inverse(values[known]).inverse_indices * count + speakers
            return np.bincount(np.unique_counts(pairs).values % count, minlength=count)

        kinds, rows = distinct(vowels), np.bincount(speakers, minlength=count)
        tokens = rows // np.maximum(distinct(self.points), 1)
        for n in np.flatnonzero(
            (rows > 0) & ((tokens < _FEWEST_TOKENS) | (kinds < _FEWEST_VOWELS))
        ):
            raise InputError(
                f"The speaker {self.speaker_names[n]!r} has too few vowels to normalize: "
                f"{tokens[n]}, of {kinds[n]} kinds, where {_FEWEST_TOKENS} of {_FEWEST_VOWELS} "
                f"kinds are needed. {cure}"
            )


def parse_methods(given: str | Iterable[str] | None) -> tuple[str, ...]:
    text = given if isinstance(given, str) else ",".join(map(str, given or ()))
    methods = tuple(dict.fromkeys(text.lower().replace(",", " ").split()))
    for method in methods:
        if method not in METHODS:
            raise InputError(f"There is no normalization {method!r}. Use {', '.join(METHODS)}.")
    return methods


def normalized_names(methods: Sequence[str]) -> tuple[str, ...]:
    return tuple(f"f{n}_{method}" for method in methods for n in (1, 2, 3))
