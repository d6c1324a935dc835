"""A table's rows, gathered into the vowels that they measure."""

from functools import cached_property

import numpy as np

from rtfront.edges.study.decisions import Decision
from rtfront.edges.tables.derived import Measurements
from rtfront.edges.tables.table import Table
from rtfront.errors import InputError

REQUIRED = ("file", "start", "end", "f1", "f2")


class Tokens:
    """A token is known by its number here. Arrays and lists have an item for each token."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.row_hertz = table.formants()
        starts, ends = table.numbers("start"), table.numbers("end")
        for row in np.flatnonzero(~(starts < ends))[:1]:
            raise InputError(f"{table.where(row)}: start is not before end. Check its times.")
        self.row_points = np.nan_to_num(table.numbers("point"), nan=50)

        labels = table.text("label" if "label" in table else "vowel")
        times = starts.round(4).tolist(), ends.round(4).tolist()
        places = zip(table.text("file"), table.text("speaker"), *times, labels, strict=True)
        self._numbers: dict[tuple[str, str, float, float, str], int] = {}
        number_of = self._numbers.setdefault
        of_row = np.array([number_of(place, len(self._numbers)) for place in places], int)
        self.places = list(self._numbers)
        self._rows = np.lexsort((self.row_points, of_row))
        self._bounds = np.searchsorted(of_row[self._rows], np.arange(len(self.places) + 1))
        # The row nearest to the middle stands for its token.
        self.middles = np.lexsort((np.abs(self.row_points - 50), of_row))[self._bounds[:-1]]
        self.doubts = np.full(len(self), np.nan)
        np.fmax.at(self.doubts, of_row, self._row_doubts())

    def __len__(self) -> int:
        return len(self.places)

    def rows(self, token: int) -> np.ndarray:
        """In the order of their points."""
        return self._rows[self._bounds[token] : self._bounds[token + 1]]

    def text(self, column: str) -> list[str]:
        cells = self.table.text(column)
        return [cells[row] for row in self.middles.tolist()]

    def cell(self, token: int, column: str) -> str | float | None:
        return self.table.columns[column][self.middles[token]] if column in self.table else None

    @cached_property
    def vowels(self) -> list[str]:
        return self.text(self.table.vowel_column)

    @cached_property
    def ids(self) -> list[str]:
        given = self.text("token")
        return [id or " ".join(map(str, at)) for id, at in zip(given, self.places, strict=True)]

    def find(self, decision: Decision) -> int | None:
        """The token that a decision is about, if this table has it."""
        place = (decision.file, decision.speaker, decision.start, decision.end, decision.label)
        return self._numbers.get(place, self._by_id.get((decision.token, *place[2:4])))

    @cached_property
    def _by_id(self) -> dict[tuple[str, float, float], int]:
        """With the times, since another program's `token` may be a word, or a row's number."""
        return {(id, *self.places[token][2:4]): token for token, id in enumerate(self.ids)}

    def _row_doubts(self) -> np.ndarray:
        table = self.table
        return table.numbers("doubt") if "doubt" in table else Measurements.of_table(table).doubt()
