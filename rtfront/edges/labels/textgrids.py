"""Reads a TextGrid in any of Praat's text forms: long, short or chronological."""

import io
import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from rtfront.edges.text import open_text
from rtfront.errors import InputError

# Praat reads only the texts and numbers of any form. It passes over names, indices and comments.
_VALUE = re.compile(r'[^"\d!\[.-]*+(?:("[^"]*+(?:""[^"]*+)*+"|-?\.?\d\S*+)|\[[ \d]*\]|!.*|.|$)')
_AS_TEXT = 'Open it in Praat, and use "Save as text file".'


class Interval(NamedTuple):
    start: float
    end: float
    label: str


@dataclass(frozen=True)
class Tier:
    name: str
    intervals: list[Interval]
    # Of a point tier. Each ends where it starts.
    points: list[Interval] = field(default_factory=list)

    @cached_property
    def labels(self) -> frozenset[str]:
        return frozenset(interval.label for interval in self.intervals) - {""}


@dataclass(frozen=True)
class TextGrid:
    path: Path
    start: float
    end: float
    tiers: list[Tier]
    point_tiers: list[Tier]


def read_textgrid(path: Path) -> TextGrid:
    """Labels lose the space around them, and accents are composed, so that `ẽ` is one label."""
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} can't be read: {error.strerror}. Check the path.") from None
    if not content:
        raise InputError(f"{path} is empty. Copy or save it again.")
    if content.startswith(b"ooBinaryFile"):
        raise InputError(f"{path} is a binary Praat file. {_AS_TEXT}")
    if b"<ANNOTATION_DOCUMENT" in content[:1000]:
        raise InputError(f"{path} is an ELAN file. In ELAN, use File > Export As > Praat TextGrid.")
    try:
        return _parse(path, filter(None, _VALUE.findall(open_text(io.BytesIO(content)).read())))
    except StopIteration:
        raise InputError(f"{path} is cut short. Copy or save it again.") from None
    except (ValueError, LookupError):  # also text in no known encoding
        raise InputError(f"{path} is not a whole TextGrid. {_AS_TEXT}") from None


def _parse(path: Path, values: Iterator[str]) -> TextGrid:
    def entries(is_interval: bool, count: int) -> Iterator[Interval]:
        width = 3 if is_interval else 2
        cells = list(islice(values, width * count))
        if len(cells) < width * count:
            raise StopIteration
        starts, ends = _times(cells[::width]), _times(cells[width - 2 :: width])
        return map(Interval, starts, ends, map(_text, cells[width - 1 :: width]))

    chronological = "chronological" in next(values, "")
    if not chronological and _text(next(values, "")) != "TextGrid":
        raise ValueError
    start, end = _times([next(values), next(values)])
    tiers: list[tuple[bool, str, list[Interval]]] = []
    for _ in range(int(next(values))):
        is_interval, name = _text(next(values)) == "IntervalTier", _text(next(values))
        next(values), next(values)  # the tier's own start and end
        count = 0 if chronological else int(next(values))
        tiers.append((is_interval, name, list(entries(is_interval, count))))
    for number in values:
        if not chronological:  # a count is too low, and the rest would be lost
            raise ValueError
        is_interval, _, so_far = tiers[int(number) - 1]
        so_far += entries(is_interval, 1)
    # A script may state a length that its own intervals pass.
    end = max([end, *(found[-1].end for is_interval, _, found in tiers if is_interval and found)])
    return TextGrid(
        path,
        start,
        end,
        [Tier(name, sorted(found)) for is_interval, name, found in tiers if is_interval],
        [Tier(name, [], sorted(found)) for is_interval, name, found in tiers if not is_interval],
    )


def _times(values: list[str]) -> list[float]:
    if not math.isfinite(sum(times := list(map(float, values)))):
        raise ValueError
    return times


@lru_cache(maxsize=4096)
def _text(value: str) -> str:
    if not value.startswith('"'):
        raise ValueError
    return unicodedata.normalize("NFC", value[1:-1].replace('""', '"').strip())
