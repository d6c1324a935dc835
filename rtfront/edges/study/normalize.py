"""Normalizes a table that is already measured, and perhaps cleaned."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from rtfront.analysis.statistics.normalization import BY_SPEAKER, METHODS, agree, renewed
from rtfront.edges.study.sources import check_is_current
from rtfront.edges.study.speakers import regrouped, with_guesses, with_sure_speakers
from rtfront.edges.tables.atomic import check_outputs
from rtfront.edges.tables.column_names import parse_names
from rtfront.edges.tables.derived import Codes, Measurements, normalized_names, parse_methods
from rtfront.edges.tables.methods import normalizing
from rtfront.edges.tables.reading import TableLike, load_table
from rtfront.edges.tables.record import Outdated, Record, read_record
from rtfront.edges.tables.table import Cell, Table
from rtfront.edges.tables.writing import write_table
from rtfront.errors import InputError


def normalize(
    table: TableLike,
    method: str | Iterable[str] = "lobanov",
    *,
    speaker: str | None = None,
    columns: Mapping[str, str] | Iterable[str] | None = None,
) -> list[dict[str, Cell]]:
    """The table's rows, with `f1_lobanov` to `f3_lobanov` or the like added or renewed.

    Args:
        table: a CSV or JSON lines file, the rows of `measure`, or a data frame.
        method: "lobanov", "nearey" or "bark", or several of them.
        speaker: who speaks, as for `measure`. By default, the table's column says it.
        columns: which column holds what, such as {"f1": "F1_20"}, where its name doesn't tell.
    """
    return list(normalized(open_table(table, speaker, columns), parse_methods(method)).rows())


def write_normalized(
    path: Path,
    methods: Iterable[str],
    speaker: str | None,
    columns: Iterable[str],
    output: Path | None,
    overwrite: bool,
) -> bool:
    """Returns whether the table's record was left out of the new one, as no longer true."""
    methods = parse_methods(methods)
    if output:
        if output.suffix.lower() not in (".csv", ".jsonl", ""):
            raise InputError(f"{output} is not a table's name. Name a .csv or .jsonl file.")
        check_outputs([output], [path], overwrite)
    earlier, table = read_record(path), open_table(path, speaker, columns)
    settings = {"table": path.name, "method": methods, "speaker": speaker, "columns": table.named}
    record = earlier.after("normalize", dict(settings), normalizing(methods))
    write_table(normalized(table, methods), output, record, overwrite)
    return bool(output) and isinstance(earlier, Outdated)


def open_table(
    table: TableLike, speaker: str | None, columns: Mapping[str, str] | Iterable[str] | None
) -> Table:
    required = ("f1", "f2") if speaker is None else ("file", "f1", "f2")
    loaded = load_table(table, required, parse_names(columns))
    record = Record()
    if isinstance(table, str | os.PathLike):
        check_is_current(Path(table), record := read_record(Path(table)))
    if speaker is not None:
        return regrouped(loaded, speaker)
    return loaded if record.setting("speaker") else with_guesses(loaded)


def normalized(table: Table, methods: tuple[str, ...]) -> Table:
    if set(methods) & set(BY_SPEAKER):
        table = with_sure_speakers(table)
    if "nearey" in methods and "f3" not in table:
        raise InputError(f"{table.name} has no column named f3, which nearey needs. Use lobanov.")
    table = with_renewed(table, [method for method in METHODS if method not in methods])
    whole = Measurements.of_table(table, uncertainty=False)
    whole.check_speakers(methods, "Check the column speaker, and normalize before you drop vowels.")
    return table.with_numbers(whole.normalized(methods))


def with_renewed(table: Table, methods: Iterable[str], earlier: np.ndarray | None = None) -> Table:
    """Brings those normalized columns that it has into line with its formants.

    `earlier` are F1 to F3 from before they were changed, if those are known.
    """
    for method in methods:
        if f"f1_{method}" not in table:
            continue
        names, hertz = normalized_names([method]), table.formants()
        stored = np.column_stack([table.numbers(name) for name in names])
        before = hertz if earlier is None else earlier
        if method in BY_SPEAKER and "speaker" not in table:
            new = np.where(hertz == before, stored, np.nan)
        else:
            new = renewed(method, hertz, Codes().of(table.text("speaker")), stored, before)
        if earlier is not None or not agree(new, stored).all():
            table = table.with_numbers({n: new[:, k] for k, n in enumerate(names) if n in table})
    return table
