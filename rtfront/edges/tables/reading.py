"""Reads a table as rtfront, a spreadsheet, R or pandas saved it, or as a program holds it."""

import csv
import io
import math
import os
import re
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO, Protocol, runtime_checkable

import msgspec
import numpy as np

from rtfront.edges.audio.recordings import StrPath
from rtfront.edges.tables.column_names import FORMANTS, NUMERIC, candidates, is_reserved
from rtfront.edges.tables.table import BETWEEN, PIECE, Piece, Table, pack, spelled, to_number
from rtfront.edges.text import open_text
from rtfront.errors import InputError

_LARGEST = 512 << 20
_HEADER_WITHIN = 50  # lines, to get past a title
# Cells in a piece: one with a comma, and a formant that is more than a whole number.
_WITH_COMMA = re.compile(r"(?<![^\0])[^\0,]*,[^\0]*")
_UNUSUAL = re.compile(r"(?<![^\0])\d*[^\d\0][^\0]*")


@runtime_checkable
class DataFrame(Protocol):
    """What pandas and Polars have in common."""

    @property
    def columns(self) -> Iterable[str]: ...

    def __getitem__(self, column: str, /) -> Iterable[object]: ...


TableLike = StrPath | Iterable[Mapping[str, object]] | DataFrame


def load_table(table: TableLike, required: Sequence[str], named: Mapping[str, str] = {}) -> Table:
    """From a CSV or JSON lines file, from rows, or from a data frame of pandas or Polars."""
    if isinstance(table, str | os.PathLike):
        try:
            with Path(table).open("rb") as file:
                whole = file if file.seekable() else io.BytesIO(file.read(_LARGEST + 1))
                return _read(str(table), whole, required, named)
        except OSError as error:
            raise InputError(f"{table} can't be read: {error.strerror}. Check the path.") from None
    if isinstance(table, DataFrame):
        names, columns = list(table.columns), (table[name] for name in table.columns)
        table = (dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True))
    return _from_rows("The table", map(_from_python, table), required, named)


def parse_table(name: str, raw: bytes, required: Sequence[str]) -> Table:
    """From the contents of a file."""
    return _read(name, io.BytesIO(raw), required, {})


def _read(name: str, file: BinaryIO, required: Sequence[str], named: Mapping[str, str]) -> Table:
    if file.seek(0, os.SEEK_END) > _LARGEST:
        raise InputError(f"{name} is over {_LARGEST >> 20} MB. Split it by speaker.")
    file.seek(0)
    try:
        with open_text(file) as text:
            head = [text.readline(1 << 20) for _ in range(_HEADER_WITHIN)]
            lines = chain(filter(None, head), text)
            if not "".join(head).lstrip().startswith("{"):
                return _from_csv(name, head, lines, required, named)
            rows = map(msgspec.json.Decoder(dict).decode, filter(str.strip, lines))
            return _from_rows(name, rows, required, named)
    except UnicodeError:
        raise InputError(f"{name} is not text in UTF-8. Save it as CSV UTF-8.") from None
    except (csv.Error, msgspec.DecodeError, OverflowError) as error:
        raise InputError(f"{name} is not a table: {error}. Save it as CSV UTF-8.") from None


def _from_python(row: object) -> dict[str, object]:
    if not isinstance(row, Mapping):
        raise InputError("Give the table as a file's path, a data frame, or a dict for each row.")
    return {str(name): _python_cell(value) for name, value in row.items()}


def _python_cell(value: object) -> object:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or type(value) in (str, int, bool):
        return value
    return None if str(value) == "<NA>" else str(value)  # as pandas marks what is missing


def _from_rows(
    name: str, rows: Iterator[dict], required: Sequence[str], named: Mapping[str, str]
) -> Table:
    columns: dict[str, list[Piece]] = {}
    count = 0
    while some := list(islice(rows, PIECE)):
        for column in dict.fromkeys(chain(columns, *some)):
            pieces = columns.setdefault(column, [pack([None] * PIECE)] * (count // PIECE))
            pieces.append(pack([row.get(column) for row in some]))
        count += len(some)
    columns = columns or {named.get(column, column): [] for column in required}
    if missing := _missing(list(columns), required, named):
        raise _lacking(name, missing)
    return Table(name, columns, range(1, count + 1), named)


def _from_csv(
    name: str,
    head: list[str],
    text: Iterator[str],
    required: Sequence[str],
    named: Mapping[str, str],
) -> Table:
    delimiter, header_line = _find_header(name, head, required, named)
    spaced = f"{delimiter} " in head[header_line - 1]
    read = partial(csv.reader, text, delimiter=delimiter, skipinitialspace=spaced)
    top, reader = read(), read(strict=True)
    header = next(row for row in top if top.line_num >= header_line)
    width, lines = len(header), array("L")

    def body() -> Iterator[list[str]]:
        line = header_line
        try:
            for row in reader:
                line = header_line + reader.line_num
                if len(row) != width:
                    if any(map(str.strip, row[width:])):
                        raise InputError(
                            f"{name}, line {line} has more cells than the header. "
                            f"Put quotes around a cell that holds {delimiter!r}."
                        )
                    row = (row + [""] * width)[:width]
                if row != header and (row[0].strip() or any(map(str.strip, row))):
                    lines.append(line)
                    yield row
        except csv.Error:  # a stray quote, such as SAMPA's stress mark, would swallow rows
            raise InputError(
                f'{name}, line {line + 1} has a cell that starts with " and does not end with it. '
                'Remove that mark, or write "a as """a".'
            ) from None

    columns: dict[str, list[str]] = {column: [] for column in _distinct(name, header)}
    rows = body()
    while some := list(islice(rows, PIECE)):
        for pieces, given in zip(columns.values(), zip(*some, strict=True), strict=True):
            pieces.append(BETWEEN.join(given))
            if pieces[-1].count(BETWEEN) >= len(some):
                raise UnicodeError
    headed = (column.strip() for column in header)
    kept = {
        column: pieces
        for (column, pieces), title in zip(columns.items(), headed, strict=True)
        if title or any(piece.strip(BETWEEN) for piece in pieces)
    }
    _respell_numbers(kept, delimiter, named)
    return Table(name, {column: [*each] for column, each in kept.items()}, lines, named)


def _respell_numbers(
    columns: dict[str, list[str]], delimiter: str, named: Mapping[str, str]
) -> None:
    """What rtfront writes has decimal points, so its own columns must lose their decimal commas."""
    meant = {own[0]: name for name, own in candidates(columns, named).items()}
    first = next((columns[own] for own, name in meant.items() if name == "f1"), [])
    has_commas = delimiter == ";" or any(re.search(r"\d\d,", piece) for piece in first[:1])
    for own, pieces in columns.items():
        name = meant.get(own, own)
        for n, piece in enumerate(pieces if NUMERIC.fullmatch(name) else ()):
            if name in FORMANTS and (has_commas or "," in piece):
                pieces[n] = _UNUSUAL.sub(partial(_respelled, name), piece)
            elif has_commas and "," in piece:
                pieces[n] = _WITH_COMMA.sub(partial(_respelled, name), piece)


def _respelled(name: str, cell: re.Match[str]) -> str:
    return spelled(to_number(name, cell[0]))


def _find_header(
    name: str, head: list[str], required: Sequence[str], named: Mapping[str, str]
) -> tuple[str, int]:
    """The delimiter and the last line of the first row that names all that is needed."""
    missing = _missing([], required, named)
    for delimiter in ",;\t|":
        reader = csv.reader(head, delimiter=delimiter, skipinitialspace=True)
        for row in reader:
            missing = min(missing, _missing(list(map(str.strip, row)), required, named), key=len)
            if not missing:
                return delimiter, reader.line_num
    raise _lacking(name, missing)


def _missing(header: list[str], required: Sequence[str], named: Mapping[str, str]) -> list[str]:
    found = candidates(header, named)
    wanted = dict.fromkeys([*required, *filter(named.get, named)])
    return [named.get(name) or name for name in wanted if name not in found]


def _lacking(name: str, missing: Sequence[str]) -> InputError:
    return InputError(
        f"{name} has no column named {', '.join(missing)}. Save it as CSV with such a header, "
        "or say which column holds what, as in --column f1=F1_20."
    )


def _distinct(table: str, header: list[str]) -> list[str]:
    names = list(map(str.strip, header))
    for n, name in enumerate(names):
        if name in names[:n]:
            if is_reserved(name):
                raise InputError(f"{table} has two columns named {name}. Remove or rename one.")
            names[n] = f"{name}_{n + 1}"
    return names
