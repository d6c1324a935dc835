"""Rows as JSON lines or CSV, and landmarks as a TextGrid or a `.lm` file. All are UTF-8."""

import csv
import io
from collections.abc import Iterable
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
_TIMES = {"time", "decided_at", "onset", "start", "end", "duration", "offset", "closure_time"}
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
    for row in landmarks:
        if label := _SPEECHMARK.get(row.get("kind", "V")):
            voiced = row.get("voiced", 0) >= 0.5
            lines.append(f"{row['time']:.6f} {label.replace('f', 'v') if voiced else label}")
    return "\n".join([*lines, ""]).encode()


def textgrid(landmarks: Iterable[Row], duration: float) -> bytes:
    """A point tier of the landmarks, and an interval tier of the vowels if their ends are known."""
    from praatio.utilities.textgrid_io import getTextgridAsStr

    points: list[tuple[float, str]] = []
    vowels: list[tuple[float, float, str]] = []
    for row in landmarks:
        time = max(row["time"], points[-1][0] + _NUDGE if points else 0)
        points.append((round(time, 6), row.get("kind", "V")))
        if row.get("end") is not None:
            start = round(max(row["end"] - row["duration"], vowels[-1][1] if vowels else 0), 6)
            if start < (end := min(round(row["end"], 6), duration)):
                vowels.append((start, end, "V"))
    span = {"xmin": 0, "xmax": max(duration, points[-1][0] if points else 0)}
    tiers: list[Row] = [{"class": "TextTier", "name": "landmarks", "entries": points, **span}]
    if vowels:
        tiers.append({"class": "IntervalTier", "name": "vowels", "entries": vowels, **span})
    return str(getTextgridAsStr({"tiers": tiers, **span}, "long_textgrid", True)).encode()


def _csv_lines(lines: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(lines)
    return text.getvalue().encode()
