"""Reads a table of corrected measurements, as spreadsheets save it."""

import codecs
import csv
import io
import math
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from pathlib import Path

from rtfront.analysis.formants.segments import point_seconds
from rtfront.errors import InputError

_REQUIRED = ("file", "start", "end", "f1", "f2")
_FORMANTS = ("f1", "f2", "f3", "f4")
_UNIT = re.compile(r"[\s_(\[]+(hz|s|sec|seconds)[)\]]?$")
_MISSING = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none", "--undefined--"}
# No formant is below 10 Hz, so here a mark after the first digit can only group thousands.
_THOUSANDS = re.compile(r"^([1-9])[.,](?=\d{3}([.,]\d*)?$)")
_LOWEST, _HIGHEST = 100, 8000
_HEADER_WITHIN = 50  # lines, to get past a title
_LARGEST = 64 << 20


@dataclass(frozen=True)
class Correction:
    """One row. NaN marks a formant that it leaves empty."""

    where: str  # the table and the line, for messages
    sound: Path
    start: float
    end: float
    formants: tuple[float, ...]
    channel: int | None  # from 0


def read_corrections(path: Path) -> list[Correction]:
    """The rows that give at least one formant."""
    corrections = []
    for line, cells in _rows(path):
        where = f"{path}, line {line}"
        formants = tuple(_formant(where, name, cells.get(name, "")) for name in _FORMANTS)
        known = [hertz for hertz in formants if not math.isnan(hertz)]
        if any(low >= high for low, high in pairwise(known)):
            raise InputError(f"{where}: the formants don't ascend. Check the order of the cells.")
        if known:
            sound = _find(where, path.parent, cells["file"])
            span, channel = _span(where, cells), _channel(where, cells.get("channel", ""))
            corrections.append(Correction(where, sound, *span, formants, channel))
    return corrections


def _rows(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    text = _text(path)
    try:
        delimiter, header_line, names = _header(path, text)
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        for row in reader:
            cells = [cell.strip() for cell in row]
            if reader.line_num <= header_line or list(map(_column, cells)) == names:
                continue
            if any(cells[len(names) :]):
                raise InputError(
                    f"{path}, line {reader.line_num} has more cells than the header. "
                    f"Put quotes around a cell that holds {delimiter!r}."
                )
            yield reader.line_num, dict.fromkeys(names, "") | dict(zip(names, cells, strict=False))
    except csv.Error as error:
        raise InputError(f"{path} is not a table: {error}. Save it as CSV UTF-8.") from None


def _text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            raw = file.read(_LARGEST + 1)
    except OSError as error:
        raise InputError(f"{path} can't be read: {error.strerror}. Check the path.") from None
    if len(raw) > _LARGEST:
        raise InputError(f"{path} is over {_LARGEST >> 20} MB. Keep a sample of its rows.")
    wide = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    # Letters of another encoding matter only in a file's name, which then is not found.
    return io.TextIOWrapper(io.BytesIO(raw), "utf-16" if wide else "utf-8-sig", "replace").read()


def _header(path: Path, text: str) -> tuple[str, int, list[str]]:
    """The delimiter, the line and the columns of the first row that names all that is needed."""
    missing = list(_REQUIRED)
    for delimiter in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        for row in islice(reader, _HEADER_WITHIN):
            names = list(map(_column, row))
            missing = min(missing, [name for name in _REQUIRED if name not in names], key=len)
            if missing:
                continue
            for name in (*_REQUIRED, *_FORMANTS, "time"):
                if names.count(name) > 1:
                    raise InputError(f"{path} has two columns named {name}. Remove or rename one.")
            return delimiter, reader.line_num, names
    raise InputError(
        f"{path} has no column named {', '.join(missing)}. Save it as CSV, with a header that "
        "names file, start, end, f1, f2 and optionally f3, f4."
    )


def _column(cell: str) -> str:
    return _UNIT.sub("", cell.strip().lower())


def _number(where: str, name: str, cell: str) -> float:
    text = re.sub(r"[\s'’]", "", cell)
    if name in _FORMANTS:
        text = _THOUSANDS.sub(r"\1", text)
    elif "," in text and "." in text:  # the first groups thousands
        text = text.replace(min(",.", key=text.index), "")
    try:
        if math.isfinite(number := float(text.replace(",", "."))):
            return number
    except ValueError:
        pass
    unit = "Hz, or leave it empty" if name in _FORMANTS else "seconds"
    raise InputError(f"{where}: {name} is {cell!r}. Give a number of {unit}.")


def _formant(where: str, name: str, cell: str) -> float:
    # Tables of formants often write 0 for what could not be measured.
    if cell.lower() in _MISSING or (hertz := _number(where, name, cell)) == 0:
        return math.nan
    if not _LOWEST <= hertz <= _HIGHEST:
        raise InputError(f"{where}: {name} is {cell!r}. Give Hz, from {_LOWEST} to {_HIGHEST}.")
    return hertz


def _span(where: str, cells: dict[str, str]) -> tuple[float, float]:
    """In the sound's time, which is the table's plus its `offset`."""
    given = cells.get("offset", "")
    # In a table of another program, a column of that name may well be the vowel's end.
    is_ours = "channel" in cells and given.lower() not in _MISSING
    offset = _number(where, "offset", given) if is_ours else 0.0
    start, end = (_number(where, name, cells[name]) + offset for name in ("start", "end"))
    if not min(offset, 0) <= start < end:
        raise InputError(f"{where}: the vowel runs from {start:g} to {end:g} s. Check its times.")
    if cells.get("time", "").lower() in _MISSING:
        return max(start, 0), end
    time = _number(where, "time", cells["time"]) + offset
    if not start - 1e-6 <= time <= end + 1e-6:
        raise InputError(f"{where}: time is not from start to end. Correct it, or drop the column.")
    reach = point_seconds(start, end, time) / 2
    return max(time - reach, 0), time + reach


def _channel(where: str, cell: str) -> int | None:
    if cell.lower() in _MISSING:
        return None
    if not re.fullmatch(r"[1-9]\d?([.,]0*)?", cell):
        raise InputError(f"{where}: channel is {cell!r}. Count channels from 1, or leave it empty.")
    return int(_number(where, "channel", cell)) - 1


def _find(where: str, folder: Path, cell: str) -> Path:
    # Tables travel from Windows, and a quote may keep a name from looking like a formula.
    names = (cell, cell.replace("\\", "/"), cell.removeprefix("'"))
    for path in (base / name for base in (folder, Path()) for name in names):
        if os.path.isfile(path):
            return path
    cure = "Save the table as CSV UTF-8" if "\ufffd" in cell else "Give its path from the table"
    raise InputError(f"{where}: there is no sound file {cell!r}. {cure}.")
