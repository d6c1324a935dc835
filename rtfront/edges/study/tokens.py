"""A table's rows, gathered into the vowels that they measure."""

from functools import cache, cached_property

import numpy as np

from rtfront.edges.study.decisions import Decision
from rtfront.edges.tables.derived import Measurements
from rtfront.edges.tables.table import Table, to_number
from rtfront.errors import InputError

REQUIRED = ("file", "f1", "f2")
_REACH = 0.03  # seconds on either side, at least, of a vowel that has only a time

Place = tuple[str, str, float, float, str]  # file, speaker, start, end and label


class Tokens:
    """A token is known by its number here. Arrays and lists have an item for each token."""

    def __init__(self, table: Table) -> None:
        self.table, self.row_hertz = table, table.formants()
        self._text = cache(table.text)
        # With its consonants, a table of `analyze` has rows that are no vowels.
        kinds = table.text("kind") if "decided_at" in table else [""] * len(table)
        vowels = np.flatnonzero([kind in ("", "V") for kind in kinds])
        starts, ends = spans(table)
        for row in vowels[~(starts < ends)[vowels]][:1]:
            raise InputError(f"{table.where(row)}: start is not before end. Check its times.")

        labels = self._text("label" if "label" in table else table.vowel_column)
        times = starts.round(4).tolist(), ends.round(4).tolist()
        places = list(zip(self._text("file"), self._text("speaker"), *times, labels, strict=True))
        self._numbers: dict[Place, int] = {}
        number_of = self._numbers.setdefault
        owners = np.array([number_of(places[n], len(self._numbers)) for n in vowels.tolist()], int)
        self.places = list(self._numbers)
        self.of_row = np.zeros(len(table), int)
        self.of_row[vowels] = owners
        self._bounds = np.searchsorted(np.sort(owners), np.arange(len(self.places) + 1))

        self.row_points = _points(table, starts, ends)
        self._rows = vowels[np.lexsort((self.row_points[vowels], owners))]
        # Where nothing tells the points, a token's rows lie evenly through it.
        counts = np.diff(self._bounds)
        ranks = np.arange(len(vowels)) - self._bounds[:-1].repeat(counts)
        even, told = (100 * (ranks + 0.5) / counts.repeat(counts)).round(1), self.row_points
        told[self._rows] = np.where(np.isnan(told[self._rows]), even, told[self._rows])
        # The row nearest to the middle stands for its token.
        self.middles = vowels[np.lexsort((np.abs(told[vowels] - 50), owners))][self._bounds[:-1]]

    def __len__(self) -> int:
        return len(self.places)

    def rows(self, token: int) -> list[int]:
        """In the order of their points."""
        return list(self._rows[self._bounds[token] : self._bounds[token + 1]].tolist())

    def points(self, token: int) -> list[float]:
        return list(self.row_points[self.rows(token)].tolist())

    def text(self, column: str) -> list[str]:
        return list(map(self._text(column).__getitem__, self.middles.tolist()))

    def cell(self, token: int, column: str) -> str:
        return self._text(column)[self.middles[token]]

    @cached_property
    def vowels(self) -> list[str]:
        return self.text(self.table.vowel_column)

    def doubts(self) -> np.ndarray:
        table = self.table
        rows = table.numbers("doubt") if "doubt" in table else Measurements.of_table(table).doubt()
        return np.fmax.reduceat(rows[self._rows], self._bounds[:-1])

    def id(self, token: int) -> str:
        if self.is_landmark(token):
            file, channel, time = (self.cell(token, name) for name in ("file", "channel", "time"))
            return f"{file} {channel} {to_number('time', time)}"
        return self.cell(token, "token") or " ".join(map(str, self.places[token]))

    def is_landmark(self, token: int) -> bool:
        """Its time alone tells it, since its boundaries depend on `analyze`'s options."""
        return bool(self.cell(token, "decided_at"))

    @property
    def formant_columns(self) -> list[str]:
        """Empty unless the user named them, as of a table that has F1 at several points."""
        return [self.table.named[f] for f in ("f1", "f2", "f3") if f in self.table.named]

    def find(self, decision: Decision) -> int | None:
        """The token that a decision is about, if this table has it."""
        if decision.columns != self.formant_columns:
            return None
        place = (decision.file, decision.speaker, decision.start, decision.end, decision.label)
        if place in self._numbers:
            return self._numbers[place]
        # Always with the times, since another program's `token` may be a word, or a row's number.
        for token in self._by_times.get(place[2:4], ()):
            file, speaker, *_ = self.places[token]
            is_there = decision.file == file and decision.speaker in ("", speaker)
            if is_there or decision.token == self.id(token):
                return token
        return self._landmarks.get(decision.token)

    @cached_property
    def _landmarks(self) -> dict[str, int]:
        return {self.id(token): token for token in filter(self.is_landmark, range(len(self)))}

    @cached_property
    def _by_times(self) -> dict[tuple[float, float], list[int]]:
        found: dict[tuple[float, float], list[int]] = {}
        for token, (_, _, start, end, _) in enumerate(self.places):
            found.setdefault((start, end), []).append(token)
        return found


def spans(table: Table) -> tuple[np.ndarray, np.ndarray]:
    """Each row's start and end. A vowel that has only a time reaches as far as its onset."""
    if not ("start" in table and "end" in table) and "time" not in table:
        raise InputError(
            f"{table.name} has no columns named start and end, or time. "
            "Add them, or name them as in --column start=beg."
        )
    starts, ends = table.numbers("start"), table.numbers("end")
    if (timed := np.isnan(starts)).any():
        times = table.numbers("time")
        reach = np.fmax(times - table.numbers("onset", strict=False), _REACH)
        starts[timed] = (times - reach)[timed]
        ends[timed] = np.where(ends > times, ends, times + reach)[timed]
    return starts, ends


def _points(table: Table, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """In percent of each vowel: as the table gives them, or else by the rows' times, or NaN."""
    with np.errstate(invalid="ignore", divide="ignore"):
        timed = (100 * (table.numbers("time", strict=False) - starts) / (ends - starts)).round(1)
    points = table.points()
    return np.where(np.isnan(points) & (timed >= 0) & (timed <= 100), timed, points)
