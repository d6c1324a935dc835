"""A review of a table: its tokens, the decisions so far, and the corrected table they give."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path

import msgspec
import numpy as np

from rtfront.edges.study.corrected import corrected_table
from rtfront.edges.study.decisions import Decision, DecisionLog, Hertz, Undo
from rtfront.edges.study.output import write_table
from rtfront.edges.study.tokens import REQUIRED, Tokens
from rtfront.edges.tables.atomic import check_outputs
from rtfront.edges.tables.record import Inputs, read_record
from rtfront.edges.tables.table import HIGHEST_HERTZ, LOWEST_HERTZ, load_table
from rtfront.errors import InputError

_REVIEWED = ".reviewed"


class ReviewedFormants(msgspec.Struct):
    """A token's formants, as a person leaves them."""

    values: list[Hertz]  # at its points
    analysis: str = ""
    tracks: list[Hertz] = []


@contextmanager
def open_review(table: Path, sounds: Path | None, overwrite: bool) -> Iterator["Review"]:
    """However it ends, the corrected table is then up to date."""
    review = Review(table, sounds, overwrite)
    try:
        yield review
    finally:
        review.write_corrected()


class Review:
    def __init__(self, path: Path, sounds: Path | None = None, overwrite: bool = False) -> None:
        original = path.with_stem(path.stem.removesuffix(_REVIEWED))
        if original != path and original.exists():
            raise InputError(f"{path} is made from {original}. Review that, to go on.")
        self.path, self._sounds, self._overwrite = path, sounds, overwrite
        self.corrected_path = path.with_name(f"{path.stem}{_REVIEWED}.csv")
        self.tokens = Tokens(load_table(path, REQUIRED))
        if not len(self.tokens):
            raise InputError(f"{path} has no rows. Give a table of `rtfront measure`.")
        self.record = read_record(path)
        self.inputs = Inputs(path, self.record, self.tokens.text("file"), sounds)
        self._log = DecisionLog(path.with_name(f"{path.stem}.decisions.jsonl"))
        self.decisions = self._standing(self._log)
        check_outputs([self.corrected_path], [path], overwrite)
        self._written: list[Decision] | None = None

    def verdict(self, token: int) -> str:
        """Empty for a token still to check.

        So is one that has since been measured at other points, or was rejected and relabelled.
        """
        decision = self.decisions.get(token)
        if decision is None:
            return ""
        if decision.verdict == "rejected":
            holds = decision.label == self.tokens.places[token][-1]
        else:
            holds = set(self.points(token)) <= set(decision.points)
        return decision.verdict if holds else ""

    def points(self, token: int) -> list[float]:
        return list(self.tokens.row_points[self.tokens.rows(token)].tolist())

    def measured(self, token: int) -> list[Hertz]:
        return to_hertz(self.tokens.row_hertz[self.tokens.rows(token)])

    def values(self, token: int) -> list[Hertz]:
        """As measured, or as decided."""
        decision = self.decisions.get(token)
        decided = dict(zip(decision.points, decision.values, strict=True)) if decision else {}
        return list(map(decided.get, self.points(token), self.measured(token)))

    def keep(self, token: int, reading: ReviewedFormants) -> None:
        """Accepts the token if these are its measurements, and corrects it if they are not."""
        _check(reading, self.measured(token))
        # What was accepted under an earlier model was still not set by hand.
        earlier = self.decisions.get(token)
        untouched = {
            (point, n, hertz)
            for point, values, changed in (
                zip(earlier.points, earlier.values, earlier.changed, strict=True) if earlier else ()
            )
            for n, hertz in enumerate(values, 1)
            if n not in changed
        }
        rows = zip(self.points(token), reading.values, self.measured(token), strict=True)
        changed = [
            [
                n
                for n, hertz in enumerate(values, 1)
                if hertz != measured[n - 1] and (point, n, hertz) not in untouched
            ]
            for point, values, measured in rows
        ]
        self._decide(
            token,
            verdict="corrected" if any(changed) else "accepted",
            points=self.points(token),
            values=reading.values,
            changed=changed,
            **({"analysis": reading.analysis, "tracks": reading.tracks} if any(changed) else {}),
        )

    def reject(self, token: int) -> None:
        self._decide(token, verdict="rejected")

    def undo(self) -> int | None:
        """Takes back the last decision, also one of an earlier day, and returns its token."""
        for decision in reversed(self._log.standing()):
            if (token := self.tokens.find(decision)) is not None:
                self._append(Undo(decision.token, _now()))
                self.decisions = self._standing(self._log)
                return token
        return None

    def write_corrected(self) -> None:
        """From the decisions on disk, so it may run in any thread, and beside a second review."""
        log = DecisionLog(self._log.path)
        if log.standing() == self._written:
            return
        decisions = self._standing(log)
        counts = Counter(decision.verdict for decision in decisions.values())
        methods = (
            f"Of the {len(self.tokens):,} tokens, {len(decisions):,} were inspected with "
            f"`rtfront review`: {counts['accepted']:,} were accepted as measured, "
            f"{counts['corrected']:,} corrected and {counts['rejected']:,} excluded."
        )
        settings = {"table": self.path.name, "sounds": self._sounds and str(self._sounds.resolve())}
        record = self.record.after("review", dict(settings), methods)
        table = corrected_table(self.tokens, decisions)
        write_table(table, self.corrected_path, record, self._overwrite)
        self._written, self._overwrite = log.standing(), False

    def strays(self) -> int:
        """How many tokens were decided that this table doesn't have. Their decisions are kept."""
        return len({d.token for d in self._log.standing() if self.tokens.find(d) is None})

    def summary(self) -> str:
        again = sum(not self.verdict(token) for token in self.decisions)
        text = f"{len(self.decisions) - again:,} of {len(self.tokens):,} tokens are reviewed."
        if again:
            text += f" {again:,} more have new points or labels, and are first in the queue."
        if strays := self.strays():
            text += f" {strays:,} more are not in this table, or have other boundaries now."
        return f"{text} The corrected table is {self.corrected_path}"

    def _decide(self, token: int, **fields: object) -> None:
        place = zip(
            ("file", "speaker", "start", "end", "label"), self.tokens.places[token], strict=True
        )
        given = {"token": self.tokens.ids[token], "at": _now(), **dict(place), **fields}
        decision = Decision(**given)  # type: ignore[arg-type]
        self._append(decision)
        self.decisions[token] = decision

    def _append(self, entry: Decision | Undo) -> None:
        try:
            self._log.append(entry)
        except OSError as error:
            raise InputError(
                f"That was not saved: {self._log.path} can't be written ({error.strerror}). "
                "Make room or allow writing there, and try again."
            ) from None

    def _standing(self, log: DecisionLog) -> dict[int, Decision]:
        found = ((self.tokens.find(decision), decision) for decision in log.standing())
        return {token: decision for token, decision in found if token is not None}


def to_hertz(rows: np.ndarray) -> list[Hertz]:
    return list(map(tuple, np.where(np.isnan(rows), None, rows).tolist()))  # type: ignore[call-overload]


def _check(reading: ReviewedFormants, measured: list[Hertz]) -> None:
    if len(reading.values) != len(measured):
        raise InputError("The table has changed since this page opened. Reload it.")
    for values in set(reading.values) - set(measured):
        known = [hertz for hertz in values if hertz is not None]
        if any(low >= high for low, high in pairwise([LOWEST_HERTZ - 1, *known, HIGHEST_HERTZ])):
            raise InputError(
                f"Formants must ascend, from {LOWEST_HERTZ} to {HIGHEST_HERTZ} Hz. Move one."
            )


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
