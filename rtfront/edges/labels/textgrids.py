"""Reads the interval tiers of a TextGrid."""

import codecs
import operator
import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from praatio.utilities.errors import PraatioException
from praatio.utilities.textgrid_io import parseTextgridStr

from rtfront.errors import InputError

# What Praat reads of either form: texts, numbers and a flag. It passes over indices and comments.
_VALUE = re.compile(r'("[^"]*(?:""[^"]*)*"|(?<![^\s=])-?[\d.]\S*|<exists>)|\[[\s\d]*\]|!.*')
# The counts that a file declares. praatio reads a file that was cut short without a word.
_TIER_COUNT = re.compile(r"<exists>\D*(\d+)")
_ENTRY_COUNT = re.compile(r'"(?:IntervalTier|TextTier)"(?:.*\n\s*){4}\D*(\d+)')


class Interval(NamedTuple):
    start: float
    end: float
    label: str


@dataclass(frozen=True)
class Tier:
    name: str
    intervals: list[Interval]

    @property
    def labels(self) -> set[str]:
        return {interval.label for interval in self.intervals} - {""}


@dataclass(frozen=True)
class TextGrid:
    path: Path
    start: float
    end: float
    tiers: list[Tier]
    point_tiers: list[str]


def read_textgrid(path: Path) -> TextGrid:
    """Reads a long or short TextGrid in UTF-8 or UTF-16.

    `praatio.textgrid.openTextgrid` is not used: it refuses a whole file for one interval of no
    length, or for an overlap that is only rounding.
    """
    if not path.is_file():
        raise InputError(f"{path} does not exist. Check the path.")
    with path.open("rb") as file:
        wide = file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    try:
        text = _short_form(path.read_text(encoding="utf-16" if wide else "utf-8-sig"))
        grid = parseTextgridStr(text, includeEmptyIntervals=True)
        tiers = [
            Tier(
                tier["name"], sorted(Interval(float(a), float(b), c) for a, b, c in tier["entries"])
            )
            for tier in grid["tiers"]
            if tier["class"] == "IntervalTier"
        ]
    except (PraatioException, ValueError, LookupError, AttributeError, TypeError):
        raise InputError(
            f"{path} is not a whole TextGrid in UTF-8 or UTF-16. "
            'Open it in Praat, and use "Save as short text file".'
        ) from None
    found = [len(grid["tiers"]), *(len(tier["entries"]) for tier in grid["tiers"])]
    declared = [int(n) for n in _TIER_COUNT.findall(text)[:1] + _ENTRY_COUNT.findall(text)]
    if 0 < len(declared) < len(found) or any(map(operator.lt, found, declared)):
        raise InputError(f"{path} is cut short. Copy or save it again.")
    points = [tier["name"] for tier in grid["tiers"] if tier["class"] != "IntervalTier"]
    return TextGrid(path, grid["xmin"], grid["xmax"], tiers, points)


def _short_form(text: str) -> str:
    """praatio's reader of the long form drops minus signs, and fails on a time like 5e-05."""
    _, object_class, *values = filter(None, _VALUE.findall(text))
    return "\n".join(['"ooTextFile short"', object_class, "", *values, ""])
