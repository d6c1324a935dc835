"""Writes a whole table, and its record."""

import re
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path

import msgspec

from rtfront.edges.tables.atomic import write_output
from rtfront.edges.tables.formats import inert
from rtfront.edges.tables.record import Record, write_record
from rtfront.edges.tables.table import Piece, Table, spelled, unpack

# What a spreadsheet could run. Any other cell of a CSV file, such as -3 or +voice, is copied.
_FORMULA = re.compile(r"=.|[-+@].*[(|!]", re.DOTALL)
_NEEDS_QUOTES = re.compile(r'[,"\r\n]')


def write_table(table: Table, path: Path | None, record: Record, overwrite: bool) -> None:
    """As JSON lines if its name says so, or else as CSV. Without a path it goes to stdout."""
    with write_output(path, overwrite) if path else nullcontext(sys.stdout.buffer) as file:
        if path and path.suffix.lower() == ".jsonl":
            file.writelines(msgspec.json.encode(row) + b"\n" for row in table.rows())
        else:
            file.writelines(map(str.encode, _csv(table)))
    if path:
        write_record(path, record)


def _csv(table: Table) -> Iterator[str]:
    """The module `csv` takes five times as long, since it looks at every cell."""
    yield ",".join(map(_escaped, table.columns)) + "\n"
    for pieces in zip(*table.columns.values(), strict=True):
        yield "\n".join(map(",".join, zip(*map(_csv_cells, pieces), strict=True))) + "\n"


def _csv_cells(piece: Piece) -> list[str]:
    if isinstance(piece, bytes):
        return ["" if cell is None else _escaped(spelled(inert(cell))) for cell in unpack(piece)]
    is_plain = not any(map(piece.__contains__, ',"\r\n=(|!'))
    return unpack(piece) if is_plain else list(map(_escaped, unpack(piece)))


def _escaped(cell: str) -> str:
    cell = f"'{cell}" if _FORMULA.match(cell) else cell
    return '"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES.search(cell) else cell
