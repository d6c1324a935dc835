"""Normalizes a table that is already measured, and perhaps cleaned."""

from collections.abc import Iterable
from pathlib import Path

from rtfront.analysis.statistics.normalization import BY_SPEAKER
from rtfront.edges.study.output import write_table
from rtfront.edges.tables.atomic import check_outputs
from rtfront.edges.tables.derived import Measurements, parse_methods
from rtfront.edges.tables.methods import normalizing
from rtfront.edges.tables.record import read_record
from rtfront.edges.tables.table import Cell, Table, TableLike, load_table
from rtfront.errors import InputError

REQUIRED = ("f1", "f2")


def normalize(table: TableLike, method: str | Iterable[str] = "lobanov") -> list[dict[str, Cell]]:
    """The table's rows, with `f1_lobanov` to `f3_lobanov` or the like added or renewed.

    Args:
        table: a CSV or JSON lines file, the rows of `measure`, or a data frame.
        method: "lobanov", "nearey" or "bark", or several of them.
    """
    return list(normalized(load_table(table, REQUIRED), parse_methods(method)).rows())


def write_normalized(
    path: Path, method: Iterable[str], output: Path | None, overwrite: bool
) -> None:
    methods = parse_methods(method)
    if output:
        if output.suffix.lower() not in (".csv", ".jsonl", ""):
            raise InputError(f"{output} is not a table's name. Name a .csv or .jsonl file.")
        check_outputs([output], [path], overwrite)
    settings: dict[str, object] = {"table": path.name, "method": methods}
    record = read_record(path).after("normalize", settings, normalizing(methods))
    write_table(normalized(load_table(path, REQUIRED), methods), output, record, overwrite)


def normalized(table: Table, methods: tuple[str, ...]) -> Table:
    if "speaker" not in table and set(methods) & set(BY_SPEAKER):
        raise InputError(f"{table.name} has no column named speaker. Add one, to normalize by it.")
    if "nearey" in methods and "f3" not in table:
        raise InputError(f"{table.name} has no column named f3, which nearey needs. Use lobanov.")
    whole = Measurements.of_table(table)
    whole.check_speakers(methods, "Check the column speaker, and normalize before you drop vowels.")
    return table.with_numbers(whole.normalized(methods))
