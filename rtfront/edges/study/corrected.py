"""The corrected table: the measurements, with a person's decisions laid over them."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from rtfront.analysis.statistics.normalization import BY_SPEAKER, METHODS, normalized, on_same_scale
from rtfront.analysis.statistics.trajectories import dct
from rtfront.edges.study.decisions import Decision
from rtfront.edges.study.tokens import Tokens
from rtfront.edges.tables.derived import Measurements, normalized_names
from rtfront.edges.tables.table import Cell, Table, cells

Columns = dict[str, list[Cell]]

_ROUNDING = 0.01  # of a normalized value, by a spreadsheet


def corrected_table(tokens: Tokens, decisions: Mapping[int, Decision]) -> Table:
    """Adds `review` (accepted, corrected or rejected) and `set_by_hand` (such as "f2 f3")."""
    table = tokens.table
    columns: Columns = {name: list(column) for name, column in table.columns.items()}
    for name in ("f3", "review", "set_by_hand"):
        columns.setdefault(name, [None] * len(table))
    # What was measured along with each formant, and is no longer true once that is replaced.
    along = {
        n: [name for name in columns if name == f"b{n}" or name.startswith(f"f{n}_")]
        for n in (1, 2, 3, 4)
    }
    for token, decision in decisions.items():
        for row in tokens.rows(token).tolist():
            if decision.verdict == "rejected":
                _reject(columns, row, along)
            elif (point := tokens.row_points[row]) in decision.points:
                _set(columns, row, decision, decision.points.index(point), along)
        if decision.tracks:
            _refit(columns, tokens.rows(token).tolist(), decision)
    corrected = replace(table, columns=columns)
    for method in METHODS:
        if decisions and f"f1_{method}" in table:
            corrected = corrected.with_numbers(_renormalized(table, corrected.formants(), method))
    return corrected


def _renormalized(table: Table, hertz: np.ndarray, method: str) -> dict[str, np.ndarray]:
    """Afresh, unless the table's scale came from vowels that have no row in it."""
    measured, names = Measurements.of_table(table), normalized_names([method])
    stored = np.column_stack([table.numbers(name) for name in names])
    own = normalized(method, measured.hertz, measured.speakers)
    if method in BY_SPEAKER and (np.abs(own - stored) > _ROUNDING).any():
        scaled = on_same_scale(hertz, measured.hertz, stored, measured.speakers)
    else:
        scaled = normalized(method, hertz, measured.speakers)
    return dict(zip(names, scaled.T, strict=True))


def _reject(columns: Columns, row: int, along: dict[int, list[str]]) -> None:
    columns["review"][row], columns["set_by_hand"][row] = "rejected", ""
    for n, names in along.items():
        _empty(columns, row, [f"f{n}", *names])


def _set(
    columns: Columns, row: int, decision: Decision, at: int, along: dict[int, list[str]]
) -> None:
    values, changed = decision.values[at], decision.changed[at]
    columns["review"][row] = "corrected" if changed else "accepted"
    columns["set_by_hand"][row] = " ".join(f"f{n}" for n in changed)
    for n, hertz in enumerate(values, 1):
        columns[f"f{n}"][row] = hertz
        if n in changed:
            _empty(columns, row, along[n])
    f4 = columns["f4"][row] if "f4" in columns else None
    if isinstance(f4, float) and f4 <= max(filter(None, values), default=0):
        _empty(columns, row, ["f4", *along[4]])


def _refit(columns: Columns, rows: list[int], decision: Decision) -> None:
    """The DCT of each formant that a person changed, from the track that they saw."""
    count = sum(name.startswith("f1_dct") for name in columns)
    if not count:
        return
    fitted = dct(np.array(decision.tracks, float), count).round(2)
    for n in {n for changed in decision.changed for n in changed}:
        for k, coefficient in enumerate(cells(fitted[:, n - 1])):
            for row in rows if f"f{n}_dct{k}" in columns else ():
                columns[f"f{n}_dct{k}"][row] = coefficient


def _empty(columns: Columns, row: int, names: list[str]) -> None:
    for name in filter(columns.__contains__, names):
        columns[name][row] = None
