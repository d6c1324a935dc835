"""Scores a detector through the public interface."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

import rtfront
from models.corpora import NUCLEI, RATE, Phone
from models.landmarks.scoring import Tally
from models.landmarks.speech import Speech

COLUMNS = "strict % | deleted | inserted | lenient % | delay p50, ms | p95"
_NEIGHBOURS = {
    "next to a vowel": NUCLEI,
    "next to a glide or liquid": {"w", "y", "r", "l"},
    "next to a nasal": {"m", "n", "ng", "nx"},
}


@dataclass
class Score:
    tally: Tally = field(default_factory=Tally)
    confidences: list[float] = field(default_factory=list)
    # For each vowel: its context, whether it was missed, and the insertions in or beside it.
    vowels: list[tuple[str, bool, float]] = field(default_factory=list)


def score(recordings: Iterable[Speech], **settings: Any) -> Score:
    result = Score()
    for speech in recordings:
        found = rtfront.analyze(speech.samples, RATE, **settings)
        missed = result.tally.add(speech.phones, [(m.time, in_blocks(m.decided_at)) for m in found])
        result.confidences += [mark.confidence for mark in found]
        nuclei = [i for i, phone in enumerate(speech.phones) if phone[2] in NUCLEI]
        spans = np.array([speech.phones[i][:2] for i in nuclei])
        correct = result.tally.correct[len(result.tally.correct) - len(found) :]
        wrong = [mark.time for mark, right in zip(found, correct, strict=True) if not right]
        nearest = [int(np.argmin(np.abs(time - np.clip(time, *spans.T)))) for time in wrong]
        result.vowels += [
            (context(speech.phones, i), i in missed, nearest.count(k)) for k, i in enumerate(nuclei)
        ]
    return result


def in_blocks(seconds: float) -> float:
    """When a caller who pushes 10 ms at a time gets it."""
    return math.ceil(round(seconds * 100, 6)) / 100


def context(phones: Sequence[Phone], index: int) -> str:
    """The first that applies."""
    if phones[index][2] in ("el", "em", "en", "eng"):
        return "syllabic consonant"
    beside = {phone[2] for phone in [*phones[index - 1 : index], *phones[index + 1 : index + 2]]}
    if beside & NUCLEI:
        return "next to a vowel"
    if phones[index][2] in ("ax", "ix", "axr", "ax-h"):
        return "reduced"
    return next((name for name, labels in _NEIGHBOURS.items() if beside & labels), "other")


def columns(tally: Tally) -> list[float | int]:
    deleted, inserted = (
        100 * count / tally.vowels for count in (tally.deletions, tally.insertions)
    )
    delays = [round(delay) for delay in np.percentile(tally.delays, [50, 95])]
    return [tally.strict, deleted, inserted, tally.lenient, *delays]


def calibration_error(confidences: Sequence[float], right: Sequence[bool]) -> float:
    """The mean gap between confidence and hit rate, over ten bins of equal width."""
    confidence, correct = np.array(confidences), np.array(right)
    bins = np.minimum(10 * confidence, 9).astype(int)
    return float(np.abs(np.bincount(bins, confidence - correct)).sum() / len(bins))
