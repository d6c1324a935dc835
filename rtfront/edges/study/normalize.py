"""Normalizes a table that is already measured, and perhaps cleaned."""

from collections.abc import Iterable
from pathlib import Path

from rtfront.edges.corpus.atomic import check_outputs
from rtfront.edges.corpus.derived import describe_methods, normalized_columns, parse_methods
from rtfront.edges.corpus.record import read_record
from rtfront.edges.corpus.table import Cell, Table, TableLike, load_table
from rtfront.edges.study.output import write_table


def normalize(table: TableLike, method: str | Iterable[str] = "lobanov") -> list[dict[str, Cell]]:
    """The table's rows, with `f1_lobanov` to `f3_lobanov` or the like added or renewed.

    Args:
        table: a CSV or JSON lines file, the rows of `measure`, or a data frame.
        method: "lobanov", "nearey" or "bark", or several of them.
    """
    return list(_normalized(table, parse_methods(method)).rows())


def write_normalized(
    path: Path, method: Iterable[str], output: Path | None, overwrite: bool
) -> None:
    methods = parse_methods(method)
    if output:
        check_outputs([output], [path], overwrite)
    settings: dict[str, object] = {"table": path.name, "method": methods}
    record = read_record(path).after("normalize", settings, describe_methods(methods))
    write_table(_normalized(path, methods), output, record, overwrite)


def _normalized(given: TableLike, methods: tuple[str, ...]) -> Table:
    table = load_table(given, ("f1", "f2"))
    return table.with_numbers(normalized_columns(table, methods))
