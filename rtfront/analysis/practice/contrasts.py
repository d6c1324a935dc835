"""Holds each phone of an aligned text against every phone that could have been said in its place.

An aligner's score says how well a phone fits. Telling "ship" from "sheep" takes more: whether
another would fit better between the same neighbours.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rtfront._kernels.search import Graph, Search
from rtfront.analysis.events import Landmark, Phone, VowelEnd
from rtfront.analysis.front_end import FrontEnd
from rtfront.analysis.laff.detector import FeatureDetector
from rtfront.analysis.phones.graphs import START, GraphBuilder
from rtfront.analysis.phones.inventories import CODES, inventory
from rtfront.analysis.phones.spelling import spelled
from rtfront.analysis.phones.table import NUMBER, PAUSE, PHONES, SEGMENTS, nearest
from rtfront.analysis.words.evidence import Evidence, likeness
from rtfront.analysis.words.hearing import FRAME, Hearing

_PAUSE = NUMBER[PAUSE]
_IS_VOWEL = np.array([segment.manner == "vowel" for segment in SEGMENTS])
# A longer gap between two phones is a pause. So much of one is heard beside a phone.
_GAP_FRAMES, _PAUSE_FRAMES = 8, 25
# The network also errs toward phones that no speaker would say instead, so those must win by more.
_ALLOWANCES = 0.9 * (-np.log(likeness()) - 3.6).clip(0, 3)
# The feature detector has heard the whole vowel and its formants, which the phone network has not.
_DETECTOR_SHARE, _DETECTOR_SCALE, _LEAST_PROBABILITY = 0.6, 0.7, 2e-3
# Phones that many native speakers say for one another.
_MERGED = {"en": ("ɑ ɔ",), "fr": ("e ɛ", "o ɔ", "ø œ ə", "a ɑ", "ʁ x ɣ")}
# An English vowel varies more without stress, and before an r.
_LOOSE_ALLOWANCE = 1.0


class Contrast(NamedTuple):
    # How much better the phone fits than its best rival, on a scale like that of log-odds.
    margin: float
    # Empty if nothing at all fits best.
    rival: str
    # Where the rival lies, in seconds. An aligner squeezes a phone that doesn't fit.
    span: tuple[float, float] | None = None


class _Slot(NamedTuple):
    number: int
    start: int
    stop: int
    # Its phone's place among those given. None for a pause.
    owner: int | None = None


def contrasts(
    samples: np.ndarray, rate: int, phones: Sequence[Phone], evidence: Evidence, language: str
) -> list[Contrast]:
    """One for each of `phones`, which an aligner has placed in the sound."""
    language = language.lower().partition("-")[0]
    rows = evidence.scores(np.concatenate(list(Hearing(rate).all([samples]))))
    vowels = list(_vowels(samples, rate, language, evidence))
    rivals, slots = _rivals(language, evidence), list(_slots(phones))
    found = [Contrast(np.inf, "")] * len(phones)
    for before, slot, after in zip(slots, slots[1:], slots[2:], strict=False):
        if slot.owner is None or slot.number == _PAUSE:
            continue
        graph, ends = _graph(before.number, after.number)
        search = Search(graph)
        search.advance(rows[before.start : after.stop])
        totals = np.maximum([search.score(end) for end in ends], -1e4)  # or the rows are too few
        # Neighbouring frames say much the same.
        margins = (totals[slot.number] - totals) / np.sqrt(10 * max(slot.stop - slot.start, 5))
        if _IS_VOWEL[slot.number]:
            margins = _with_detector(margins, slot, vowels)
            is_unstressed = str(phones[slot.owner].label).endswith("0")
            margins += _LOOSE_ALLOWANCE * (is_unstressed or PHONES[after.number] == "ɹ")
        margins = np.where(rivals[slot.number], margins + _ALLOWANCES[slot.number], np.inf)
        best = int(margins.argmin())
        if margins[best] < found[slot.owner].margin:
            times = [(before.start + frame) * FRAME for _, frame, _ in search.path(ends[best])]
            span = (times[1], times[2]) if len(times) == 3 else None
            rival = "" if best == _PAUSE else PHONES[best]
            found[slot.owner] = Contrast(float(margins[best]), rival, span)
    return found


def _slots(phones: Sequence[Phone]) -> Iterator[_Slot]:
    """The phones in frames, with the pauses around them. One such as [wa] has two slots."""
    stop = None
    for owner, phone in enumerate(phones):
        numbers = spelled(phone.label or phone.ipa)[0].numbers
        edges = np.linspace(phone.start, phone.end, len(numbers) + 1) / FRAME
        start = int(edges[0])
        if stop is not None and start - stop > _GAP_FRAMES:
            yield _Slot(_PAUSE, stop, min(start, stop + _PAUSE_FRAMES))
        if stop is None or start - stop > _GAP_FRAMES:
            yield _Slot(_PAUSE, max(stop or 0, start - _PAUSE_FRAMES), start)
        for number, first, last in zip(numbers, edges, edges[1:], strict=False):
            yield _Slot(number, int(first), stop := int(np.ceil(last)), owner)
    if stop is not None:
        yield _Slot(_PAUSE, stop, stop + _PAUSE_FRAMES)


@lru_cache(maxsize=512)
def _graph(before: int, after: int) -> tuple[Graph, list[int]]:
    """Each phone between these two, and none in place of the pause, with each path's last node."""
    builder = GraphBuilder()
    first = builder.phone(before, START)
    middles = (first if n == _PAUSE else builder.phone(n, first) for n in range(len(PHONES)))
    ends = [builder.phone(after, middle) for middle in middles]
    return builder.build(), ends


def _rivals(language: str, evidence: Evidence) -> np.ndarray:
    """For each phone, whether each other would be a mistake in this language."""
    rivals = evidence.expected & (evidence.pooling == 0)
    if language in CODES:
        spoken = [NUMBER[str(nearest(vowel.ipa))] for vowel in inventory(language).vowels]
        rivals &= ~_IS_VOWEL | np.isin(np.arange(len(PHONES)), spoken)
    for phones in _MERGED.get(language, ()):
        merged = [NUMBER[ipa] for ipa in phones.split()]
        rivals[np.ix_(merged, merged)] = False
    return rivals


def _vowels(
    samples: np.ndarray, rate: int, language: str, evidence: Evidence
) -> Iterator[tuple[float, float, np.ndarray]]:
    """Each vowel's first and last frame, and the log-probability of each phone. NaN is unknown."""
    if language not in CODES:
        return
    front_end, detector = FrontEnd(rate), FeatureDetector(language)
    for event in front_end.push_events(samples) + front_end.flush_events():
        if isinstance(event, Landmark):
            detector.detect(event)  # which learns the voice
        elif isinstance(event, VowelEnd):
            chances, is_named = np.zeros((2, len(PHONES)))
            for ipa, probability in detector.detect(event).probabilities.items():
                chances[number := NUMBER[str(nearest(ipa))]] += probability
                is_named[number] = 1
            logs = np.log(chances @ evidence.pooling + _LEAST_PROBABILITY)
            logs[is_named @ evidence.pooling == 0] = np.nan
            yield (event.time - event.duration) / FRAME, event.time / FRAME, logs


def _with_detector(
    margins: np.ndarray, slot: _Slot, vowels: Sequence[tuple[float, float, np.ndarray]]
) -> np.ndarray:
    overlaps = [min(slot.stop, last) - max(slot.start, first) for first, last, _ in vowels]
    if max(overlaps, default=0) < (slot.stop - slot.start) / 3:
        return margins
    logs = vowels[int(np.argmax(overlaps))][2]
    own = _DETECTOR_SCALE * (logs[slot.number] - logs)
    return np.where(np.isnan(own), margins, margins + _DETECTOR_SHARE * (own - margins))
