"""Rows as JSON lines or CSV, and landmarks as a TextGrid or a `.lm` file. All are UTF-8."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import islice

import msgspec

from rtfront.edges.corpus.results import Result, Row

SUFFIXES = {"jsonl": ".jsonl", "csv": ".csv", "textgrid": ".TextGrid", "lm": ".lm"}
# These hold the times of one recording, and people correct them by hand.
ANNOTATIONS = ("textgrid", "lm")

_JSON = msgspec.json.Encoder()
_LANDMARK_LABEL = "V"
_TIMES = {"time", "decided_at", "onset", "start", "end", "duration"}
_FORMULA_STARTS = tuple("=+-@\t\r")


def header(format: str, columns: tuple[str, ...]) -> bytes:
    """What a file starts with, before any recording's part."""
    return _csv_lines([columns]) if format == "csv" else b""


def body(format: str, columns: tuple[str, ...], result: Result) -> Iterator[bytes]:
    """One recording's part of a file, in pieces."""
    rows = result.rows()
    if format in ANNOTATIONS:
        times = [round(row["time"], 6) for row in rows]
        text = _lm(times) if format == "lm" else _textgrid(times, result.summary["duration"])
        yield text.encode()
        return
    while some := list(islice(rows, 256)):
        yield csv_rows(columns, some) if format == "csv" else _JSON.encode_lines(some)


def csv_rows(columns: tuple[str, ...], rows: Iterable[Row]) -> bytes:
    digits = [(column, "%.10g" if column in _TIMES else "%.6g") for column in columns]
    return _csv_lines(
        [
            pattern % value if isinstance(value := row[column], float) else _inert(value)
            for column, pattern in digits
        ]
        for row in rows
    )


def _inert(value: object) -> object:
    """Keeps a spreadsheet from running text as a formula. A lone sign, like SAMPA's @, is none."""
    if isinstance(value, str) and len(value) > 1 and value.startswith(_FORMULA_STARTS):
        return "'" + value
    return value


def _csv_lines(lines: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(lines)
    return text.getvalue().encode()


def _lm(times: list[float]) -> str:
    lines = ["#SpeechMark Landmark File", *(f"{time:.6f} {_LANDMARK_LABEL}" for time in times)]
    return "\n".join(lines) + "\n"


def _textgrid(times: list[float], duration: float) -> str:
    from praatio.utilities.textgrid_io import getTextgridAsStr

    span = {"xmin": 0, "xmax": duration}
    points = [(time, _LANDMARK_LABEL) for time in times]
    tier = {"class": "TextTier", "name": "landmarks", "entries": points, **span}
    return str(getTextgridAsStr({"tiers": [tier], **span}, "long_textgrid", False))
