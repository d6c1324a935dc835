"""Rows as JSON lines or CSV, and landmarks as a TextGrid or a `.lm` file. All are UTF-8."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from operator import itemgetter
from typing import Any

import msgspec

Row = dict[str, Any]

SUFFIXES = {
    "jsonl": ".jsonl",
    "csv": ".csv",
    "textgrid": ".TextGrid",
    "lm": ".lm",
    "formant": ".Formant",
}
ONE_RECORDING = ("textgrid", "lm", "formant")

_JSON = msgspec.json.Encoder()
_TIMES = {
    "time",
    "decided_at",
    "onset",
    "start",
    "end",
    "duration",
    "offset",
    "closure_time",
    "release",
}
_FORMULA_STARTS = tuple("=+-@\t\r")
# Praat keeps one point for each time, and an affricate has two landmarks at once.
_NUDGE = 1e-5
# The nearest of SpeechMark's labels, which are two characters wide. It has none for a glide.
_SPEECHMARK = {"V": " V", "Sc": "-b", "Sr": "+b", "Nc": "-s", "Nr": "+s", "Fc": "+f", "Fr": "-f"}


def header(format: str, columns: tuple[str, ...]) -> bytes:
    """What a file starts with, before any recording's part."""
    return _csv_lines([columns]) if format == "csv" else b""


def table_rows(format: str, columns: tuple[str, ...], rows: list[Row]) -> bytes:
    return csv_rows(columns, rows) if format == "csv" else _JSON.encode_lines(rows)


def csv_rows(columns: tuple[str, ...], rows: Iterable[Row]) -> bytes:
    digits = [(column, "%.10g" if column in _TIMES else "%.6g") for column in columns]
    return _csv_lines(
        [
            pattern % value if isinstance(value := row.get(column), float) else inert(value)
            for column, pattern in digits
        ]
        for row in rows
    )


def inert(value: object) -> object:
    """Keeps a spreadsheet from running text as a formula. A lone sign, like SAMPA's @, is none."""
    if isinstance(value, str) and len(value) > 1 and value.startswith(_FORMULA_STARTS):
        return "'" + value
    return value


def speechmark(landmarks: Iterable[Row]) -> bytes:
    """As SpeechMark's `write_lms` has it: comments that end with a lone #, then a line each."""
    lines = ["#SpeechMark Landmark File", "#Written by rtfront", "#"]
    for row in sorted(landmarks, key=itemgetter("time")):
        if label := _SPEECHMARK.get(row.get("kind", "V")):
            voiced = row.get("voiced", 0) >= 0.5
            lines.append(f"{row['time']:.6f} {label.replace('f', 'v') if voiced else label}")
    return "\n".join([*lines, ""]).encode()


def textgrid(rows: Iterable[Row], duration: float) -> bytes:
    """A point tier of the landmarks, and an interval tier for each kind of row that lasts."""
    tiers = [
        tier | {"name": f"{tier['name']} {channel}" if channel else tier["name"]}
        for channel, own in groupby(rows, lambda row: row.get("channel"))
        for tier in _tiers(own, duration)
    ] or list(_tiers([], duration))
    return _textgrid(tiers, duration)


def interval_textgrid(
    tiers: Mapping[str, Iterable[tuple[float, float, str]]], duration: float
) -> bytes:
    named = [{"name": name, "entries": list(intervals)} for name, intervals in tiers.items()]
    return _textgrid([tier | {"class": "IntervalTier"} for tier in named], duration)


def _textgrid(tiers: list[Row], duration: float) -> bytes:
    """The gaps between a tier's intervals get empty ones."""
    from praatio.utilities.textgrid_io import getTextgridAsStr

    ends = (tier["entries"][-1][-2] for tier in tiers if tier["entries"])
    span = {"xmin": 0, "xmax": max([duration, *ends])}
    grid = {"tiers": [tier | span for tier in tiers], **span}
    return str(getTextgridAsStr(grid, "long_textgrid", True)).encode()


def _tiers(rows: Iterable[Row], duration: float) -> Iterator[Row]:
    points: list[tuple[float, str]] = []
    intervals: dict[str, list[tuple[float, float, str]]] = {}

    def add(tier: str, start: float, end: float, label: str) -> None:
        before = intervals.setdefault(tier, [])
        start = round(max(start, before[-1][1] if before else 0), 6)
        if start < (end := min(round(end, 6), duration)):
            before.append((start, end, label))

    for row in rows:
        kind = row.get("kind", "V")
        if kind == "speech_end":
            add("speech", row["time"] - row["duration"], row["time"], "speech")
        elif "start" in row:
            add(f"{kind}s", row["start"], row["end"], row.get("text") or row["ipa"])
        elif kind != "speech_start":
            time = max(row["time"], points[-1][0] + _NUDGE if points else 0)
            points.append((round(time, 6), kind))
            if row.get("end") is not None:
                add("vowels", row["end"] - row["duration"], row["end"], "V")
    yield {"class": "TextTier", "name": "landmarks", "entries": points}
    for name in sorted(intervals, key=lambda name: (name != "vowels", name)):
        yield {"class": "IntervalTier", "name": name, "entries": intervals[name]}


def _csv_lines(lines: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(lines)
    return text.getvalue().encode()
