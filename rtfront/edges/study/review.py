"""A review of a table: its tokens, the decisions so far, and the corrected table they give.

The table and the file of decisions are the sources. Other programs may change both at any time.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec

from rtfront.edges.study.corrected import corrected_table, count_undecided, says_the_same
from rtfront.edges.study.decided import DecidedRow, ascend, decided_rows, to_hertz
from rtfront.edges.study.decisions import Decision, DecisionLog, Hertz, Undo, version
from rtfront.edges.study.sources import corrected_path, decisions_path, made_from, source_of
from rtfront.edges.study.tokens import REQUIRED, Tokens
from rtfront.edges.tables.atomic import check_outputs, checksum, written_checksum
from rtfront.edges.tables.column_names import parse_names
from rtfront.edges.tables.reading import load_table
from rtfront.edges.tables.record import Inputs, read_record, record_path
from rtfront.edges.tables.table import HIGHEST_HERTZ, LOWEST_HERTZ
from rtfront.edges.tables.writing import write_table
from rtfront.errors import InputError


class ReviewedFormants(msgspec.Struct):
    """A token's formants, as a person leaves them."""

    values: list[Hertz]  # at its points
    analysis: str = ""
    tracks: list[Hertz] = []


@contextmanager
def open_review(
    table: Path, sounds: Path | None, overwrite: bool, columns: Iterable[str] = ()
) -> Iterator["Review"]:
    """However it ends, the corrected table is then up to date."""
    review = Review(table, sounds, overwrite, columns)
    try:
        yield review
    finally:
        review.current().write_corrected()


class Review:
    """Of the table as it was when this was made. `current` gives that of the table as it is."""

    def __init__(
        self,
        path: Path,
        sounds: Path | None = None,
        overwrite: bool = False,
        columns: Iterable[str] = (),
    ) -> None:
        self._stamp, self._successor = _stamp(path), self
        self.record = read_record(path)
        if source := source_of(path, self.record):
            raise InputError(f"{path} is made from {source}. Review that, to go on.")
        self.path, self._sounds, self._overwrite, self._columns = path, sounds, overwrite, columns
        self.corrected_path = corrected_path(path)
        self.tokens = self._tokens_of(path)
        if not len(self.tokens):
            raise InputError(f"{path} has no vowels. Give a table of `rtfront measure`.")
        self.inputs = Inputs(path, self.record, self.tokens.text("file"), sounds)
        self._log = DecisionLog(decisions_path(path))
        self.decisions: dict[int, Decision] = {}
        self._catch_up()
        # The file of decisions as it was when the corrected table was last checked, and written.
        self._checked: bytes | None = None
        self._written: bytes | None = None
        self._unedited = ""  # the corrected table's checksum at that check
        self._check_nothing_is_lost(self._log)

    def current(self) -> "Review":
        """With the decisions that are on disk, and made anew if the table has been replaced."""
        if self._successor is self and _stamp(self.path) != self._stamp:
            self._successor = Review(self.path, self._sounds, self._overwrite, self._columns)
        if self._successor is not self:
            self._successor = self._successor.current()
        else:
            self._catch_up()
        return self._successor

    def verdict(self, token: int) -> str:
        """Empty for a token still to check.

        So is one that has since been measured at other points, or was rejected and relabelled.
        """
        decision = self.decisions.get(token)
        if decision is None:
            return ""
        if decision.verdict == "rejected":
            holds = decision.label in ("", self.tokens.places[token][-1])
        else:
            holds = all(row.is_seen for row in self._rows(token))
        return decision.verdict if holds else ""

    def version(self, token: int) -> int:
        return version(self.decisions.get(token))

    def measured(self, token: int) -> list[Hertz]:
        return to_hertz(self.tokens.row_hertz[self.tokens.rows(token)])

    def values(self, token: int) -> list[Hertz]:
        """As measured, or as decided."""
        return [row.values for row in self._rows(token)]

    def keep(self, token: int, shown: ReviewedFormants) -> None:
        """Accepts the token if these are its measurements, and corrects it if they are not."""
        before, measured = self._rows(token), self.measured(token)
        _check(shown, [row.values for row in before], measured)
        if self.verdict(token) in ("accepted", "corrected") and shown.values == self.values(token):
            tracks = self.decisions[token].tracks
            if not tracks or shown.tracks in ([], tracks):
                return
        # What was accepted of an earlier model was still not set by hand.
        changed = [
            [
                n
                for n, hertz in enumerate(values, 1)
                if hertz != table[n - 1] and (hertz != row.values[n - 1] or n in row.changed)
            ]
            for values, table, row in zip(shown.values, measured, before, strict=True)
        ]
        self._decide(
            token,
            verdict="corrected" if any(changed) else "accepted",
            points=self.tokens.points(token),
            values=shown.values,
            changed=changed,
            **({"analysis": shown.analysis, "tracks": shown.tracks} if any(changed) else {}),
        )

    def reject(self, token: int) -> None:
        if self.verdict(token) != "rejected":
            self._decide(token, verdict="rejected")

    def undo(self, token: int | None = None) -> int | None:
        """Takes back a token's last decision, or the very last, and returns its token."""
        for decision in reversed(self._log.standing):
            if (found := self.tokens.find(decision)) is not None and token in (None, found):
                self._log.append(Undo(decision.token, _now(), decision.file, decision.start))
                self._catch_up()
                return found
        return None

    def write_corrected(self) -> None:
        """From the decisions on disk, so it may run in any thread, and beside a second review."""
        log = DecisionLog(self._log.path)
        log.read()
        if log.content == self._written and self.corrected_path.exists():
            return
        self._check_nothing_is_lost(log)
        table, counts = corrected_table(self.tokens, self._standing(log))
        methods = (
            f"Of the {len(self.tokens):,} tokens, {counts.total() - counts['']:,} were inspected "
            f"with `rtfront review`: {counts['accepted']:,} were accepted as measured, "
            f"{counts['corrected']:,} corrected and {counts['rejected']:,} excluded."
        )
        settings = {"sounds": self._sounds and str(self._sounds.resolve()), "columns": table.named}
        record = self.record.after("review", made_from(self.path, log.content) | settings, methods)
        if _stamp(self.path) == self._stamp:
            write_table(table, self.corrected_path, record, overwrite=True)
            self._written, self._overwrite = log.content, False

    def strays(self) -> int:
        """How many tokens were decided that this table doesn't have. Their decisions are kept."""
        return len({(d.token, d.start) for d in self._log.standing if self.tokens.find(d) is None})

    def summary(self) -> str:
        again = sum(not self.verdict(token) for token in self.decisions)
        text = f"{len(self.decisions) - again:,} of {len(self.tokens):,} tokens are reviewed."
        if again:
            text += f" {again:,} more have new points or labels, and are first in the queue."
        if strays := self.strays():
            text += f" {strays:,} more are not in this table, or have other boundaries now."
        return f"{text} The corrected table is {self.corrected_path}"

    def _check_nothing_is_lost(self, log: DecisionLog) -> None:
        """The corrected table may be replaced only if it could be made again."""
        path = self.corrected_path
        check_outputs([path], [self.path], overwrite=True)
        if self._overwrite or not (path.exists() and path.stat().st_size):
            return
        found = checksum(path)
        if found not in (self._unedited, written_checksum(path), read_record(path).sha256):
            is_same = False
            with suppress(InputError):
                fresh, _ = corrected_table(self.tokens, self._standing(log))
                is_same = says_the_same(self._tokens_of(path).table, fresh)
            if not is_same:
                raise InputError(
                    f"{path} has been edited, and is kept. "
                    "Rename it, or replace it with --overwrite."
                )
        has_grown = self._checked is not None and log.content.startswith(self._checked)
        if lost := not has_grown and count_undecided(self._tokens_of(path), self.tokens, log.ever):
            raise InputError(
                f"{path} is kept: the decisions on {lost:,} of its tokens are not in {log.path}. "
                "Put that file back, give the same --column, or give them up with --overwrite."
            )
        self._checked, self._unedited = log.content, found

    def _tokens_of(self, path: Path) -> Tokens:
        return Tokens(load_table(path, REQUIRED, parse_names(self._columns)))

    def _rows(self, token: int) -> list[DecidedRow]:
        return decided_rows(self.tokens, token, self.decisions.get(token))

    def _decide(self, token: int, **fields: Any) -> None:
        names = ("file", "speaker", "start", "end", "label")
        fields |= zip(names, self.tokens.places[token], strict=True)
        columns = self.tokens.formant_columns
        self._log.append(
            Decision(token=self.tokens.id(token), at=_now(), columns=columns, **fields)
        )
        self._catch_up()

    def _catch_up(self) -> None:
        if self._log.read():
            self.decisions = self._standing(self._log)

    def _standing(self, log: DecisionLog) -> dict[int, Decision]:
        found = ((self.tokens.find(decision), decision) for decision in log.standing)
        return {token: decision for token, decision in found if token is not None}


def _check(shown: ReviewedFormants, *known: list[Hertz]) -> None:
    if len(shown.values) != len(known[0]):
        raise InputError("The table has changed since this page opened. Reload it.")
    for values in set(shown.values).difference(*known):
        in_range = (LOWEST_HERTZ <= hertz < HIGHEST_HERTZ for hertz in values if hertz is not None)
        if not (ascend(values) and all(in_range)):
            raise InputError(f"Formants must ascend, from {LOWEST_HERTZ} to {HIGHEST_HERTZ} Hz.")


def _stamp(table: Path) -> list[tuple[int, int, int]]:
    """Changes when a table or its record is written."""
    found = (path.stat() for path in (table, record_path(table)) if path.exists())
    return [(status.st_ino, status.st_size, status.st_mtime_ns) for status in found]


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
