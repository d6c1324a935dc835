"""Writes a whole table, and its record."""

import csv
import io
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import BinaryIO

import msgspec

from rtfront.edges.tables.atomic import write_output
from rtfront.edges.tables.formats import inert
from rtfront.edges.tables.record import Record, write_record
from rtfront.edges.tables.table import Cell, Table


def write_table(table: Table, path: Path | None, record: Record, overwrite: bool) -> None:
    """As JSON lines if its name says so, or else as CSV. Without a path it goes to stdout."""
    with write_output(path, overwrite) if path else nullcontext(sys.stdout.buffer) as file:
        if path and path.suffix.lower() == ".jsonl":
            file.writelines(msgspec.json.encode(row) + b"\n" for row in table.rows())
        else:
            _write_csv(table, file)
    if path:
        write_record(path, record)


def _write_csv(table: Table, file: BinaryIO) -> None:
    """Every number keeps the digits that it came with."""
    text = io.TextIOWrapper(file, "utf-8", newline="")
    writer, spell = csv.writer(text, lineterminator="\n"), _Spelled().__getitem__
    writer.writerow(map(inert, table.columns))
    writer.writerows(zip(*(map(spell, column) for column in table.columns.values()), strict=True))
    text.detach()


class _Spelled(dict[Cell, object]):
    """Most cells recur, and looking one up is quicker than formatting it."""

    def __missing__(self, cell: Cell) -> object:
        self[cell] = f"{cell:.15g}" if isinstance(cell, float) else inert(cell)
        return self[cell]
