"""What a decision means for a token's rows, wherever those are measured now."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rtfront.edges.study.decisions import Decision, Hertz
from rtfront.edges.study.tokens import Tokens
from rtfront.edges.tables.table import HIGHEST_HERTZ, LOWEST_HERTZ


class DecidedRow(NamedTuple):
    values: Hertz
    changed: list[int]  # the formants that a person set: 1 to 3
    is_seen: bool  # whether the person had this point before them


def decided_rows(tokens: Tokens, token: int, decision: Decision | None) -> list[DecidedRow]:
    """The page and the corrected table both show these."""
    points, measured = tokens.points(token), to_hertz(tokens.row_hertz[tokens.rows(token)])
    if decision is None or not decision.points:
        return [DecidedRow(values, [], False) for values in measured]
    seen = [DecidedRow(*row, True) for row in zip(decision.values, decision.changed, strict=True)]
    # Format 1 may call every row of a table without points 50.
    unplaced = "point" not in tokens.table and decision.points == [50] * len(points)
    is_same_landmark = tokens.is_landmark(token) and len(seen) == len(points)
    if unplaced or is_same_landmark or decision.points == points:
        return seen
    at = dict(zip(decision.points, seen, strict=True))
    return [at.get(p) or _between(decision, p, m) for p, m in zip(points, measured, strict=True)]


def decided_tracks(decision: Decision) -> np.ndarray:
    """(frames, 3), with NaN for what is empty, or can be no formant."""
    tracks = np.array(decision.tracks, float).reshape(-1, 3)
    return np.where((tracks >= LOWEST_HERTZ) & (tracks <= HIGHEST_HERTZ), tracks, np.nan)


def to_hertz(rows: np.ndarray) -> list[Hertz]:
    return list(map(tuple, np.where(np.isnan(rows), None, rows).tolist()))  # type: ignore[call-overload]


def ascend(values: Hertz) -> bool:
    return all(low < high for low, high in pairwise(v for v in values if v is not None))


def _between(decision: Decision, point: float, measured: Hertz) -> DecidedRow:
    """At a new point, the formants that were set at a point beside it come from their tracks."""
    after = int(np.searchsorted(decision.points, point))
    changed = {n for beside in decision.changed[max(after - 1, 0) : after + 1] for n in beside}
    if len(tracks := decided_tracks(decision)):
        tracked = tracks.take(int(point * len(tracks) / 100), axis=0, mode="clip")
    else:  # its sound was not at hand
        given = np.array(decision.values, float).T
        tracked = np.array([np.interp(point, decision.points, each) for each in given]).round()
    by_hand = np.isin([1, 2, 3], list(changed))
    values = np.where(by_hand, tracked, np.array(measured, float))
    # A measurement that is out of order with them is of some other formant.
    crossed = np.triu(values[:, None] >= values, 1) & (by_hand[:, None] | by_hand)
    wrong = crossed.any(axis=0) | crossed.any(axis=1)
    values[wrong & ~by_hand] = np.nan
    changed.update((np.flatnonzero(wrong) + 1).tolist())
    return DecidedRow(to_hertz(values[None])[0], sorted(changed), False)
