"""What the lexicon is told of each landmark of an utterance."""

from collections.abc import Iterable
from dataclasses import is_dataclass
from operator import attrgetter
from typing import get_args

import numpy as np

from rtfront.analysis.events import Consonant, ConsonantKind, Landmark, VowelEnd
from rtfront.analysis.laff.cues import CUES, cues
from rtfront.analysis.laff.detector import FeatureDetector
from rtfront.analysis.laff.features import NAMES, WHOLE_NAMES
from rtfront.analysis.phones.inventories import entries
from rtfront.analysis.phones.table import CONSONANT_FEATURES
from rtfront.errors import InputError

KINDS = ("V", *get_args(ConsonantKind))
# Older publishers send no `anterior`, and `Phone` events tell it better.
_CONSONANT_FEATURES = tuple(name for name in CONSONANT_FEATURES if name != "anterior")
_MOVES = [n for n, name in enumerate(CUES) if name.endswith(("_start", "_end"))]
_QUALITY = [n for n, name in enumerate(CUES) if name.startswith("quality")]
_SLOPES = [n for n, name in enumerate(CUES) if name.endswith("slope")]
_TYPICAL_HERTZ = np.array([160, 500, 1500, 2600])  # F0 to F3
# One phone's release and the next one's closure coincide. This many seconds put the release first.
_RELEASE_LEAD = 0.012

_WIDTHS = {
    "kind": len(KINDS),
    "confidence": 1,
    "consonant": len(_CONSONANT_FEATURES),
    "vowel": len(NAMES),
    "whole vowel": len(NAMES + WHOLE_NAMES),
    "names": len(entries("en")),
    "formants": len(_TYPICAL_HERTZ),
    "moves": len(_MOVES),
    "quality": len(_QUALITY),
    "whole quality": len(_QUALITY),
    "slopes": len(_SLOPES),
    "level": 1,
    # From the landmark before, to the next, from the vowel's onset, and to the vowel's end.
    "times": 4,
}
WIDTH = sum(_WIDTHS.values())
COLUMNS = {
    name: slice(stop - width, stop)
    for (name, width), stop in zip(_WIDTHS.items(), np.cumsum([*_WIDTHS.values()]), strict=True)
}
_CHANCES = slice(COLUMNS["confidence"].start, COLUMNS["whole vowel"].stop)
_of_consonant, _of_vowel = attrgetter(*_CONSONANT_FEATURES), attrgetter(*NAMES)
_of_whole_vowel = attrgetter(*NAMES, *WHOLE_NAMES)


def in_order(events: Iterable[object]) -> tuple[list[Landmark | Consonant], dict[float, VowelEnd]]:
    """The landmarks as they were said, and the vowels' ends by their landmark's time."""
    marks, ends = [], {}
    for event in events if isinstance(events, Iterable) else [events]:
        if isinstance(event, Landmark | Consonant):
            marks.append(event)
        elif isinstance(event, VowelEnd):
            ends[event.landmark_time] = event
        elif not is_dataclass(event):
            raise InputError(
                f"words can't be ranked from a {type(event).__name__}; "
                "give a list of the events of `push_events` or of a `Subscriber`"
            )
    return sorted(marks, key=_place_in_time), ends


def _place_in_time(mark: Landmark | Consonant) -> tuple[float, str]:
    kind = getattr(mark, "kind", "V")
    return mark.time + _RELEASE_LEAD * (kind.endswith("c") - kind.endswith("r")), kind


def describe(marks: list[Landmark | Consonant], ends: dict[float, VowelEnd]) -> np.ndarray:
    """A row of WIDTH for each landmark, laid out by COLUMNS. NaN is what it doesn't have."""
    rows = np.full((len(marks), WIDTH), np.nan, np.float32)
    detector = FeatureDetector("en")
    for row, mark in zip(rows, marks, strict=True):
        row[COLUMNS["kind"].start + KINDS.index(getattr(mark, "kind", "V"))] = 1
        row[COLUMNS["confidence"]] = mark.confidence
        if isinstance(mark, Consonant):
            row[COLUMNS["consonant"]] = _of_consonant(mark)
        else:
            _describe_vowel(row, mark, ends.get(mark.time), detector)
    levels, times = rows[:, COLUMNS["level"]], rows[:, COLUMNS["times"]]
    levels -= np.fmax.reduce(levels)
    times[1:, 0] = times[:-1, 1] = np.diff([mark.time for mark in marks])
    times[0, 0] = times[-1, 1] = 1
    return rows


def _describe_vowel(
    row: np.ndarray, mark: Landmark, end: VowelEnd | None, detector: FeatureDetector
) -> None:
    found, times = detector.detect(mark), row[COLUMNS["times"]]
    row[COLUMNS["vowel"]] = _of_vowel(found)
    row[COLUMNS["level"]] = mark.level
    row[COLUMNS["formants"]] = mark.f0, mark.f1, mark.f2, mark.f3
    values = cues(mark)
    row[COLUMNS["quality"]], row[COLUMNS["slopes"]] = values[_QUALITY], values[_SLOPES]
    if mark.onset is not None:
        times[2] = mark.time - mark.onset
    if end is not None:
        times[3] = end.time - mark.time
        if end.f1 and end.f2:
            found = detector.detect(end)
            row[COLUMNS["whole vowel"]] = _of_whole_vowel(found)
            row[COLUMNS["formants"]] = end.f0, end.f1, end.f2, end.f3
            values = cues(end)
            row[COLUMNS["moves"]], row[COLUMNS["whole quality"]] = values[_MOVES], values[_QUALITY]
    row[COLUMNS["names"]] = list(found.probabilities.values())


def scaled(rows: np.ndarray) -> np.ndarray:
    """The network's input: all near ±1, and 0 for what is unknown or even odds."""
    rows = rows.copy()
    chances = rows[..., _CHANCES].clip(0.003, 0.997)
    rows[..., _CHANCES] = np.log(chances / (1 - chances)) / 3
    rows[..., COLUMNS["names"]] = np.log1p(rows[..., COLUMNS["names"]] / 0.005) / 3
    ratios = rows[..., COLUMNS["formants"]] / _TYPICAL_HERTZ
    rows[..., COLUMNS["formants"]] = np.log(np.where(ratios > 0, ratios, 1)) * (2, 3, 4, 6)
    rows[..., COLUMNS["moves"]] *= 4
    rows[..., COLUMNS["level"]] /= 10
    rows[..., COLUMNS["quality"]] /= 4
    rows[..., COLUMNS["whole quality"]] /= 4
    rows[..., COLUMNS["slopes"]] = np.arcsinh(rows[..., COLUMNS["slopes"]] / 1500) / 1.5
    rows[..., COLUMNS["times"]] = np.arcsinh(rows[..., COLUMNS["times"]].clip(-1, 0.5) / 0.04) / 2
    return np.where(np.isnan(rows), 0, rows.clip(-3, 3))
