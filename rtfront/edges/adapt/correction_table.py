"""Reads a table of corrected measurements."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from rtfront.analysis.formants.segments import point_seconds
from rtfront.edges.study.sources import check_is_current
from rtfront.edges.study.tokens import REQUIRED, spans
from rtfront.edges.tables.reading import load_table
from rtfront.edges.tables.record import Inputs, read_record
from rtfront.edges.tables.table import LOWEST_HERTZ
from rtfront.errors import InputError


@dataclass(frozen=True)
class Correction:
    """One row. NaN marks a formant that it leaves empty."""

    where: str  # the table and the line, for messages
    sound: Path
    start: float
    end: float
    formants: tuple[float, ...]
    channel: int | None  # from 0


def read_corrections(path: Path, named: Mapping[str, str] = {}) -> list[Correction]:
    """The rows that give at least one formant. After `rtfront review`, only those reviewed."""
    table, record = load_table(path, REQUIRED, named), read_record(path)
    check_is_current(path, record)
    find = cache(Inputs(path, record, table.text("file")).find)
    if "review" in table and "set_by_hand" in table:
        verdicts = enumerate(table.text("review"))
        table = table.only([row for row, v in verdicts if v in ("accepted", "corrected")])
    hertz = table.formants(4, LOWEST_HERTZ)
    table = table.only(given := np.flatnonzero(np.isfinite(hertz).any(axis=1)).tolist())
    times = np.column_stack([*spans(table), table.numbers("time")])
    corrections = []
    columns = table.text("file"), hertz[given].tolist(), table.offsets().tolist(), table.channels()
    for row, (name, formants, offset, channel) in enumerate(zip(*columns, strict=True)):
        where = table.where(row)
        if any(low >= high for low, high in pairwise(f for f in formants if not math.isnan(f))):
            raise InputError(f"{where}: the formants don't ascend. Check the order of the cells.")
        if (sound := find(name)) is None:
            raise InputError(
                f"{where}: there is no sound file {name!r}. Give its path from the table, "
                "or if it has moved since a review, run that with --apply and --sounds."
            )
        span = _span(where, offset, *(times[row] + offset).tolist())
        corrections.append(Correction(where, sound, *span, tuple(formants), channel))
    return corrections


def _span(where: str, offset: float, start: float, end: float, time: float) -> tuple[float, float]:
    """The stretch of the sound file that a row measures."""
    for name, value in (("start", start), ("end", end)):
        if math.isnan(value):
            raise InputError(f"{where}: {name} is ''. Give a number of seconds.")
    if not min(offset, 0) <= start < end:
        raise InputError(f"{where}: the vowel runs from {start:g} to {end:g} s. Check its times.")
    if math.isnan(time):
        return max(start, 0), end
    if not start - 1e-6 <= time <= end + 1e-6:
        raise InputError(f"{where}: time is not from start to end. Correct it, or drop the column.")
    reach = point_seconds(start, end, time) / 2
    return max(time - reach, 0), time + reach
