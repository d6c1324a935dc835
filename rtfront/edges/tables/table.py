"""A table of measurements, by columns: read as rtfront, a spreadsheet, R or pandas saved it."""

import codecs
import csv
import io
import math
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, zip_longest
from pathlib import Path
from typing import Protocol, Self, runtime_checkable

import msgspec
import numpy as np

from rtfront.edges.audio.recordings import StrPath
from rtfront.errors import InputError

Cell = str | float | None

FORMANTS = ("f1", "f2", "f3", "f4")
LOWEST_HERTZ, HIGHEST_HERTZ = 100, 8000
_LARGEST = 512 << 20
_HEADER_WITHIN = 50  # lines, to get past a title

_TEXT = {"file", "speaker", "token", "word", "label", "vowel", "previous", "next"}
_TEXT |= {"review", "set_by_hand"}
_NUMERIC = re.compile(
    r"start|end|duration|point|time|decided_at|onset|confidence|level|doubt|stress|b[1-4]"
    r"|channel|offset"
    r"|f[0-4](_(uncertainty|slope|lobanov|nearey|bark|dct\d+))?"
)
_UNIT = re.compile(r"[\s_(\[]+(hz|s|sec|seconds)[)\]]?$")
_MISSING = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none", "--undefined--"}
# No formant is below 10 Hz, so here a mark after the first digit can only group thousands.
_THOUSANDS = re.compile(r"^([1-9])[.,](?=\d{3}([.,]\d*)?$)")
# The quote that keeps a spreadsheet from running text as a formula.
_QUOTED_FORMULA = re.compile(r"^'(?=[-=+@\t\r].)", re.DOTALL)


@runtime_checkable
class DataFrame(Protocol):
    """What pandas and Polars have in common."""

    @property
    def columns(self) -> Iterable[str]: ...

    def __getitem__(self, column: str, /) -> Iterable[object]: ...


TableLike = StrPath | Iterable[Mapping[str, object]] | DataFrame


@dataclass(frozen=True)
class Table:
    """The columns that rtfront writes are typed, but for cells that are no number: those raise
    only when they are asked for."""

    name: str  # for messages
    columns: dict[str, list[Cell]]
    lines: Sequence[int]

    def __len__(self) -> int:
        return len(self.lines)

    def __contains__(self, column: str) -> bool:
        return column in self.columns

    @property
    def vowel_column(self) -> str:
        return "vowel" if "vowel" in self else "label"

    def where(self, row: int) -> str:
        return f"{self.name}, line {self.lines[row]}"

    def text(self, column: str) -> list[str]:
        """Empty where the table has no such column."""
        cells = self.columns.get(column, [None] * len(self))
        return ["" if cell is None else str(cell) for cell in cells]

    def numbers(self, column: str) -> np.ndarray:
        """NaN for an empty cell, and where the table has no such column."""
        cells = self.columns.get(column, [None] * len(self))
        if str in set(map(type, cells)):
            row = next(n for n, cell in enumerate(cells) if isinstance(cell, str))
            raise InputError(f"{self.where(row)}: {column} is {cells[row]!r}. Give a number.")
        return np.array(cells, float)

    def formants(self, count: int = 3, lowest: float = 20) -> np.ndarray:
        """(rows, count), in Hz. What is below `lowest` was probably meant in kHz, and raises."""
        hertz = np.column_stack([self.numbers(name) for name in FORMANTS[:count]])
        hertz[hertz == 0] = np.nan  # tables often write 0 for what could not be measured
        for row, n in np.argwhere((hertz < lowest) | (hertz > HIGHEST_HERTZ))[:1]:
            raise InputError(
                f"{self.where(row)}: {FORMANTS[n]} is '{hertz[row, n]:g}'. "
                f"Give Hz, from {LOWEST_HERTZ} to {HIGHEST_HERTZ}."
            )
        return hertz

    def offsets(self) -> np.ndarray:
        """What to add to each row's times, to get those of its sound file."""
        # In another program's table, a column of this name may well be the vowel's end.
        return np.nan_to_num(self.numbers("offset")) if "channel" in self else np.zeros(len(self))

    def channels(self) -> list[int | None]:
        """Counted from 0."""
        given = self.columns.get("channel", [None] * len(self))
        for row, cell in enumerate(given):
            if cell is not None and cell not in range(1, 100):
                raise InputError(
                    f"{self.where(row)}: channel is {str(cell)!r}. "
                    "Count channels from 1, or leave it empty."
                )
        return [None if cell is None else int(cell) - 1 for cell in given]

    def with_numbers(self, columns: Mapping[str, np.ndarray]) -> Self:
        """Adds these columns, or replaces them."""
        return replace(self, columns=self.columns | {n: cells(v) for n, v in columns.items()})

    def only(self, rows: Sequence[int]) -> Self:
        columns = {name: [column[row] for row in rows] for name, column in self.columns.items()}
        return replace(self, columns=columns, lines=[self.lines[row] for row in rows])

    def rows(self) -> Iterator[dict[str, Cell]]:
        for values in zip(*self.columns.values(), strict=True):
            yield dict(zip(self.columns, values, strict=True))


def cells(numbers: np.ndarray) -> list[Cell]:
    return [None if math.isnan(number) else number for number in numbers.tolist()]


def load_table(table: TableLike, required: Sequence[str], *, errors: str = "strict") -> Table:
    """From a CSV or JSON lines file, from rows, or from a data frame of pandas or Polars.

    `errors` says, as for `open`, what becomes of letters that are not UTF-8.
    """
    if isinstance(table, str | os.PathLike):
        return _read(Path(table), required, errors)
    if isinstance(table, DataFrame):
        named = {str(column): list(table[column]) for column in table.columns}
        return _from_columns("The table", named, required)
    return _from_rows("The table", list(table), required)


def _read(path: Path, required: Sequence[str], errors: str) -> Table:
    try:
        if path.stat().st_size > _LARGEST:
            raise InputError(f"{path} is over {_LARGEST >> 20} MB. Split it by speaker.")
        with path.open("rb") as file:
            return parse_table(str(path), file.read(_LARGEST), required, errors)
    except OSError as error:
        raise InputError(f"{path} can't be read: {error.strerror}. Check the path.") from None


def parse_table(name: str, raw: bytes, required: Sequence[str], errors: str = "strict") -> Table:
    """From the contents of a file."""
    wide = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = io.TextIOWrapper(io.BytesIO(raw), "utf-16" if wide else "utf-8-sig", errors)
    try:
        if text.read(1000).lstrip().startswith("{"):
            text.seek(0)
            rows = msgspec.json.Decoder(dict[str, object]).decode_lines(text.read())
            return _from_rows(name, rows, required)
        return _from_csv(name, text, required)
    except UnicodeError:
        raise InputError(f"{name} is not text in UTF-8. Save it as CSV UTF-8.") from None
    except (csv.Error, msgspec.DecodeError) as error:
        raise InputError(f"{name} is not a table: {error}. Save it as CSV UTF-8.") from None


def _from_rows(name: str, rows: Sequence[Mapping[str, object]], required: Sequence[str]) -> Table:
    if not all(isinstance(row, Mapping) for row in rows):
        raise InputError("Give the table as a file's path, a data frame, or a dict for each row.")
    names = dict.fromkeys(key for row in rows for key in row) or required
    return _from_columns(name, {key: [row.get(key) for row in rows] for key in names}, required)


def _from_columns(name: str, given: dict[str, list[object]], required: Sequence[str]) -> Table:
    names = _distinct(name, list(map(_column_name, given)))
    if missing := [column for column in required if column not in names]:
        raise _lacking(name, missing, required)
    columns = {
        column: [_from_python(column, value) for value in values]
        for column, values in zip(names, given.values(), strict=True)
    }
    return Table(name, columns, range(1, len(columns[names[0]]) + 1))


def _from_python(column: str, value: object) -> Cell:
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, str):
        return _number(column, value) if _NUMERIC.fullmatch(column) else value
    if isinstance(value, np.generic):
        return _from_python(column, value.item())
    if value is None or isinstance(value, int):
        return value
    return None if str(value) == "<NA>" else str(value)  # as pandas marks what is missing


def _from_csv(name: str, text: io.TextIOBase, required: Sequence[str]) -> Table:
    delimiter, header_line, header = _header(name, text, required)
    names = _distinct(name, list(map(_column_name, header)))
    columns: dict[str, list[Cell]] = {column: [] for column in names}
    # Each distinct cell is parsed once and held once, which is most of the time and the memory.
    parsers = [_Parsed(column).__getitem__ for column in names]
    lines: list[int] = []

    def body() -> Iterator[list[str]]:
        text.seek(0)
        reader = csv.reader(text, delimiter=delimiter, skipinitialspace=True)
        for row in reader:
            if reader.line_num <= header_line or row == header or not any(map(str.strip, row)):
                continue
            if any(map(str.strip, row[len(names) :])):
                raise InputError(
                    f"{name}, line {reader.line_num} has more cells than the header. "
                    f"Put quotes around a cell that holds {delimiter!r}."
                )
            lines.append(reader.line_num)
            yield row

    rows = body()
    while some := list(islice(rows, 500)):
        transposed = zip_longest(names, *some, fillvalue="")
        for column, parse, given in zip(columns.values(), parsers, transposed, strict=False):
            column += map(parse, given[1:])
    return Table(name, {n: column for n, column in columns.items() if n or any(column)}, lines)


class _Parsed(dict[str, Cell]):
    def __init__(self, column: str) -> None:
        self._column, self._numeric = column, _NUMERIC.fullmatch(column)

    def __missing__(self, cell: str) -> Cell:
        text = cell.strip()
        self[cell] = _number(self._column, text) if self._numeric else _QUOTED_FORMULA.sub("", text)
        return self[cell]


def _header(name: str, text: io.TextIOBase, required: Sequence[str]) -> tuple[str, int, list[str]]:
    """The delimiter, the line and the cells of the first row that names all that is needed."""
    missing = list(required)
    for delimiter in ",;\t|":
        text.seek(0)
        reader = csv.reader(text, delimiter=delimiter, skipinitialspace=True)
        for row in islice(reader, _HEADER_WITHIN):
            names = set(map(_column_name, row))
            missing = min(missing, [column for column in required if column not in names], key=len)
            if not missing:
                return delimiter, reader.line_num, row
    raise _lacking(name, missing, required)


def _lacking(name: str, missing: Sequence[str], required: Sequence[str]) -> InputError:
    return InputError(
        f"{name} has no column named {', '.join(missing)}. "
        f"Save it as CSV, with a header that names {', '.join(required)}."
    )


def _column_name(cell: str) -> str:
    """rtfront's name for a column such as "F1 (Hz)". Others keep their spelling."""
    return _UNIT.sub("", cell.strip().lower()) if is_reserved(cell) else cell.strip()


def is_reserved(column: str) -> bool:
    """Whether a column of this name would be read as one of rtfront's own."""
    name = _UNIT.sub("", column.strip().lower())
    return name in _TEXT or bool(_NUMERIC.fullmatch(name))


def _distinct(table: str, names: list[str]) -> list[str]:
    for n, name in enumerate(names):
        if name in names[:n]:
            if is_reserved(name):
                raise InputError(f"{table} has two columns named {name}. Remove or rename one.")
            names[n] = f"{name}_{n + 1}"
    return names


def _number(column: str, cell: str) -> Cell:
    if cell.lower() in _MISSING:
        return None
    text = re.sub(r"[\s'’]", "", cell).replace("−", "-")
    if column in FORMANTS:
        text = _THOUSANDS.sub(r"\1", text)
    elif "," in text and "." in text:  # the first groups thousands
        text = text.replace(min(",.", key=text.index), "")
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        return cell
    if column in ("stress", "channel") and number.is_integer():
        return int(number)
    return number if math.isfinite(number) else cell
