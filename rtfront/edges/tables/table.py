"""A table of measurements, by columns. Cells stay as they came, and are parsed when asked for."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from itertools import chain, pairwise
from typing import Self

import msgspec
import numpy as np

from rtfront.edges.tables.column_names import FORMANTS, NUMERIC, candidates
from rtfront.errors import InputError

Cell = str | float | None
# `PIECE` cells of a column, in little more room than in their file. Those of a CSV file are text,
# joined by `BETWEEN`. Those that came with their types are packed.
Piece = str | bytes
PIECE, BETWEEN = 500, "\0"

LOWEST_HERTZ, HIGHEST_HERTZ = 100, 8000

_MISSING = {"", "-", ".", "?", "na", "n/a", "#n/a", "nan", "null", "none", "--undefined--"}
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d*|(?=\.\d))(\.\d*)?([eE][-+]?\d+)?")
# No formant is below 10 Hz, so here a mark after the first digit can only group thousands.
_THOUSANDS = re.compile(r"^([1-9])[.,](?=\d{3}([.,]\d*)?$)")
# The quote that keeps a spreadsheet from running text as a formula.
_QUOTED_FORMULA = re.compile(r"^'(?=[-=+@\t\r].)", re.DOTALL)
_remembering = lru_cache(maxsize=1 << 12)  # most cells recur


@dataclass(frozen=True)
class Table:
    """Its methods take a column by rtfront's name for it, whatever the table calls it."""

    name: str  # for messages
    columns: dict[str, list[Piece]]  # by the table's own names
    lines: Sequence[int]
    named: Mapping[str, str] = field(default_factory=dict)  # by the user, as for `candidates`

    def __len__(self) -> int:
        return len(self.lines)

    def __contains__(self, name: str) -> bool:
        return self.column(name) is not None

    def column(self, name: str) -> str | None:
        """The table's own name for it."""
        exact = [name] if name in self.columns and name not in self.named else [None]
        first, *others = self._candidates.get(name, exact)
        if others:
            raise InputError(
                f"{self.name} has two columns that may be {name}: {first} and {others[0]}. "
                f"Remove one, or choose as in --column '{name}={first}'."
            )
        return first

    @cached_property
    def _candidates(self) -> Mapping[str, Sequence[str | None]]:
        return candidates(self.columns, self.named)

    @property
    def vowel_column(self) -> str:
        names = sorted(("vowel", "label", "phone", "ipa"), key=lambda name: name not in self.named)
        return next(filter(self.__contains__, names), "vowel")

    @property
    def is_measured(self) -> bool:
        """Whether `measure` made it, and not another program."""
        return "point" in self and "f1_uncertainty" in self

    def where(self, row: int) -> str:
        return f"{self.name}, line {self.lines[row]}"

    def text(self, name: str) -> list[str]:
        """Empty where the table has no such column."""
        spell = lru_cache(maxsize=1 << 12, typed=True)(_text)
        return list(map(spell, chain.from_iterable(map(unpack, self._pieces(name)))))

    def numbers(self, name: str, *, strict: bool = True) -> np.ndarray:
        """NaN for an empty cell, and where the table has no such column.

        A cell that is no number raises, or without `strict` is NaN too.
        """
        numbers, parse = np.full(len(self), np.nan), _remembering(partial(to_number, name))
        for n, piece in enumerate(self._pieces(name) if name in self else ()):
            given, part = unpack(piece), numbers[n * PIECE : (n + 1) * PIECE]
            try:
                part[:] = [cell or "nan" for cell in given] if isinstance(piece, str) else given
                if not (np.isinf(part).any() or (name in FORMANTS and (part < 10).any())):
                    continue
            except (ValueError, TypeError):
                pass
            for row, cell in enumerate(given):
                number = parse(cell if isinstance(cell, str) else _text(cell))
                if strict and isinstance(number, str):
                    raise InputError(
                        f"{self.where(n * PIECE + row)}: {name} is {number!r}. Give a number."
                    )
                part[row] = None if isinstance(number, str) else number
        return numbers

    def formants(self, count: int = 3, lowest: float = 20) -> np.ndarray:
        """(rows, count), in Hz. What is below `lowest` was probably meant in kHz, and raises."""
        hertz = np.column_stack([self.numbers(name) for name in FORMANTS[:count]])
        hertz[hertz == 0] = np.nan  # tables often write 0 for what could not be measured
        for row, n in np.argwhere((hertz < lowest) | (hertz > HIGHEST_HERTZ))[:1]:
            raise InputError(
                f"{self.where(row)}: {FORMANTS[n]} is '{hertz[row, n]:g}'. "
                f"Give Hz, from {LOWEST_HERTZ} to {HIGHEST_HERTZ}."
            )
        return hertz

    def points(self) -> np.ndarray:
        """In percent of each vowel, or NaN."""
        points = self.numbers("point", strict=False)
        distinct = np.unique(points[np.isfinite(points)])
        # Other programs number their points, or give shares of 1.
        if 0 < distinct.max(initial=0) <= min(len(distinct), 50) and not self.is_measured:
            raise InputError(
                f"{self.name}: point ends at {distinct[-1]:g}, so it is not in percent of the "
                "vowel. Give percent, or leave it out with --column point="
            )
        return points

    def offsets(self) -> np.ndarray:
        """What to add to each row's times, to get those of its sound file."""
        # In another program's table, a column of this name may well be the vowel's end.
        is_ours = "channel" in self and "offset" not in self.named.values()
        return np.nan_to_num(self.numbers("offset")) if is_ours else np.zeros(len(self))

    def channels(self) -> list[int | None]:
        """Counted from 0."""
        given = self.numbers("channel")
        for row in np.flatnonzero(~np.isin(np.nan_to_num(given, nan=1), range(1, 100)))[:1]:
            raise InputError(
                f"{self.where(row)}: channel is '{given[row]:g}'. "
                "Count channels from 1, or leave it empty."
            )
        return [None if math.isnan(channel) else int(channel) - 1 for channel in given.tolist()]

    def with_numbers(self, columns: Mapping[str, np.ndarray]) -> Self:
        """Adds these columns, or replaces them."""
        new = {name: list(map(_pack_numbers, in_pieces(each))) for name, each in columns.items()}
        return replace(self, columns=self.columns | new)

    def with_text(self, name: str, text: Sequence[str | None]) -> Self:
        pieces: list[Piece] = list(map(pack, in_pieces(text)))
        return replace(self, columns=self.columns | {self.column(name) or name: pieces})

    def with_cells(self, changes: Mapping[str, Mapping[int, Cell]]) -> Self:
        """Sets the cells of these columns and rows. A column that is new is otherwise empty."""
        columns = dict(self.columns)
        for name, changed in changes.items():
            pieces = columns[self.column(name) or name] = list(self._pieces(name))
            opened = {n: unpack(pieces[n]) for n in {row // PIECE for row in changed}}
            for row, cell in changed.items():
                is_text = isinstance(pieces[row // PIECE], str)
                opened[row // PIECE][row % PIECE] = spelled(cell) if is_text else cell
            for n, given in opened.items():
                pieces[n] = _pack_like(pieces[n], given)
        return replace(self, columns=columns)

    def only(self, rows: Sequence[int]) -> Self:
        """These rows, which ascend."""
        bounds = np.searchsorted(rows, np.arange(0, len(self) + PIECE, PIECE)).tolist()
        wanted = [[row % PIECE for row in rows[a:b]] for a, b in pairwise(bounds)]

        def chosen(pieces: list[Piece]) -> list[Piece]:
            each = zip(map(unpack, pieces), wanted, strict=True)
            kept = [given[row] for given, own in each for row in own]
            return [_pack_like(pieces[0], part) for part in in_pieces(kept)]

        columns = {name: chosen(pieces) for name, pieces in self.columns.items()}
        return replace(self, columns=columns, lines=[self.lines[row] for row in rows])

    def rows(self) -> Iterator[dict[str, Cell]]:
        """Of a CSV file, rtfront's columns of numbers give numbers, and all others text."""
        meant = {own[0]: name for name, own in self._candidates.items()}
        parsers = [_remembering(partial(_typed, meant.get(own, own))) for own in self.columns]
        for pieces in zip(*self.columns.values(), strict=True):
            columns = (
                map(parse, unpack(piece)) if isinstance(piece, str) else unpack(piece)
                for parse, piece in zip(parsers, pieces, strict=True)
            )
            for row in zip(*columns, strict=True):
                yield dict(zip(self.columns, row, strict=True))

    def _pieces(self, name: str) -> list[Piece]:
        if (column := self.column(name)) is not None:
            return self.columns[column]
        return [pack([None] * len(part)) for part in in_pieces(self.lines)]


def in_pieces(items: Sequence | np.ndarray) -> Iterator:
    return (items[first : first + PIECE] for first in range(0, len(items), PIECE))


def pack(given: Sequence[object]) -> bytes:
    return msgspec.msgpack.encode(given)


def unpack(piece: Piece) -> list:
    return piece.split(BETWEEN) if isinstance(piece, str) else msgspec.msgpack.decode(piece)


def _pack_numbers(numbers: np.ndarray) -> Piece:
    # JSON's encoder spells numbers several times as fast as Python does.
    text = msgspec.json.encode(numbers.tolist()).decode()
    return text[1:-1].replace("null", "").replace(",", BETWEEN)


def _pack_like(piece: Piece, given: list) -> Piece:
    return BETWEEN.join(given) if isinstance(piece, str) else pack(given)


def cells(numbers: np.ndarray) -> list[Cell]:
    return [None if math.isnan(number) else number for number in numbers.tolist()]


def spelled(cell: object) -> str:
    if isinstance(cell, list | dict):
        return msgspec.json.encode(cell).decode()
    return "" if cell is None else f"{cell:.15g}" if isinstance(cell, float) else str(cell)


def to_number(name: str, cell: str) -> Cell:
    """However it is written. What is no number comes back as it is."""
    if cell.strip().lower() in _MISSING:
        return None
    text = re.sub(r"[\s'’]", "", cell).replace("−", "-")
    if name in FORMANTS:
        text = _THOUSANDS.sub(r"\1", text)
    elif "," in text and "." in text:  # the first groups thousands
        text = text.replace(min(",.", key=text.index), "")
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        return cell
    return number if math.isfinite(number) else cell


def _text(cell: object) -> str:
    return "" if cell is None else _QUOTED_FORMULA.sub("", str(cell).strip())


def _typed(name: str, cell: str) -> Cell:
    is_plain = _PLAIN_NUMBER.fullmatch(cell) or cell.lower() in _MISSING
    if not (name in FORMANTS or (is_plain and NUMERIC.fullmatch(name))):
        return _QUOTED_FORMULA.sub("", cell)
    return int(cell) if name in ("stress", "channel") and cell.isdigit() else to_number(name, cell)
