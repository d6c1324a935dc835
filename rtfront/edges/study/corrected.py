"""The corrected table: the measurements, with a person's decisions laid over them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from rtfront.analysis.statistics.normalization import METHODS
from rtfront.analysis.statistics.trajectories import dct
from rtfront.edges.study.decided import DecidedRow, decided_rows, decided_tracks, to_hertz
from rtfront.edges.study.decisions import Decision
from rtfront.edges.study.normalize import with_renewed
from rtfront.edges.study.tokens import Tokens
from rtfront.edges.tables.column_names import FEATURES, FORMANTS, NUMERIC, VALUES, WHOLE_FEATURES
from rtfront.edges.tables.table import Cell, Table, cells


def corrected_table(
    tokens: Tokens, decisions: Mapping[int, Decision]
) -> tuple[Table, Counter[str]]:
    """Adds `review` (accepted, corrected or rejected) and `set_by_hand` (such as "f2 f3").

    Also counts the tokens of each verdict, by what their rows have come to say.
    """
    changes, counts = _Changes(tokens), Counter[str]()
    for token, decision in decisions.items():
        rows = tokens.rows(token)
        if decision.verdict == "rejected":
            changes.reject(rows)
        else:
            changes.keep(rows, decided_rows(tokens, token, decision))
            changes.refit(rows, decision)
        verdicts = {changes.cells["review"].get(row) for row in rows}
        counts[next((v for v in ("rejected", "corrected", "accepted") if v in verdicts), "")] += 1
    table = tokens.table.with_cells(changes.cells)
    return with_renewed(table, METHODS if decisions else (), tokens.row_hertz), counts


class _Changes:
    def __init__(self, tokens: Tokens) -> None:
        self.cells: dict[str, dict[int, Cell]] = defaultdict(dict, f3={}, review={}, set_by_hand={})
        self._table, self._hertz = tokens.table, tokens.row_hertz
        self._f4 = tokens.table.numbers("f4")
        # What was measured along with each formant, and is no longer true once that is replaced.
        # The normalized columns are renewed as a whole.
        others = set(self._table.columns).difference(map(self._table.column, FORMANTS))
        ours = [name for name in others if NUMERIC.fullmatch(name) and not name.endswith(METHODS)]
        features = (
            [*others & {*FEATURES, *VALUES, *WHOLE_FEATURES}] if VALUES.keys() & others else []
        )
        self._along = {
            n: [name for name in ours if name.startswith((f"b{n}", f"f{n}_"))] + features * (n < 4)
            for n in (1, 2, 3, 4)
        }

    def reject(self, rows: list[int]) -> None:
        for row in rows:
            self.cells["review"][row], self.cells["set_by_hand"][row] = "rejected", ""
            for n in self._along:
                self._replace(row, n, None)

    def keep(self, rows: list[int], decided: list[DecidedRow]) -> None:
        for row, (values, changed, is_seen) in zip(rows, decided, strict=True):
            if not (changed or is_seen):
                continue
            self.cells["review"][row] = "corrected" if changed else "accepted"
            self.cells["set_by_hand"][row] = " ".join(f"f{n}" for n in changed)
            [measured] = to_hertz(self._hertz[[row]])
            for n, hertz in enumerate(values, 1):
                if n in changed:
                    self._replace(row, n, hertz)
                elif hertz != measured[n - 1]:  # as it was accepted, of an earlier model
                    self.cells[f"f{n}"][row] = hertz
            if self._f4[row] <= max(filter(None, values), default=0):
                self._replace(row, 4, None)

    def _replace(self, row: int, n: int, hertz: float | None) -> None:
        for name in self._along[n]:
            self.cells[name][row] = None
        if hertz or f"f{n}" in self._table:
            self.cells[f"f{n}"][row] = hertz

    def refit(self, rows: list[int], decision: Decision) -> None:
        """The DCT of each formant that a person changed, from the track that they saw."""
        count = sum(name.startswith("f1_dct") for name in self._along[1])
        changed = {n for each in decision.changed for n in each}
        if not (count and changed):
            return
        tracks = decided_tracks(decision)
        tracks = tracks if len(tracks) else np.full((1, 3), np.nan)
        fitted = dct(tracks, count).round(2) + 0  # no -0
        for n in changed:
            for k, coefficient in enumerate(cells(fitted[:, n - 1])):
                if f"f{n}_dct{k}" in self._table:
                    self.cells[f"f{n}_dct{k}"].update(dict.fromkeys(rows, coefficient))


def count_undecided(corrected: Tokens, source: Tokens, decisions: Iterable[Decision]) -> int:
    """How many tokens of a corrected table have a verdict that none of these decisions gave."""
    known = defaultdict(list)
    for decision in decisions:
        known[corrected.find(decision)].append(decision)
    # The source may itself be a copy of a corrected table.
    inherited = {at[2:4] for at, v in zip(source.places, source.text("review"), strict=True) if v}
    verdicts = corrected.table.text("review")

    def is_given(row: int, decision: Decision) -> bool:
        if "rejected" in (verdicts[row], decision.verdict):
            return verdicts[row] == decision.verdict
        [values] = to_hertz(corrected.row_hertz[[row]])
        return values in decision.values or corrected.row_points[row] not in decision.points

    rows = (row for row, v in enumerate(verdicts) if v in ("accepted", "corrected", "rejected"))
    owners = corrected.of_row.tolist()
    lost = {owners[row] for row in rows if not any(is_given(row, d) for d in known[owners[row]])}
    return sum(corrected.places[token][2:4] not in inherited for token in lost)


def says_the_same(one: Table, other: Table) -> bool:
    """But for the way in which numbers are written."""

    def is_same(name: str) -> bool:
        if not NUMERIC.fullmatch(name):
            return one.text(name) == other.text(name)
        ones, others = (table.numbers(name, strict=False) for table in (one, other))
        return np.allclose(ones, others, rtol=0, atol=1e-4, equal_nan=True)

    return (len(one), [*one.columns]) == (len(other), [*other.columns]) and all(
        map(is_same, one.columns)
    )
