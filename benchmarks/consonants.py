"""Scores consonant landmarks on the test speakers: each kind, timing, confusions and features."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache

import numpy as np

import rtfront
from benchmarks.landmarks.conditions import conditions, without_speech
from benchmarks.landmarks.scores import calibration_error
from benchmarks.tables import Rows, table
from models import corpora
from models.corpora import NUCLEI, RATE, Phone
from models.landmarks.consonant_marks import Mark, consonant_marks, is_unscored, match
from models.landmarks.speech import Speech, load
from models.phones import (
    AFFRICATES,
    ANY_CONSONANT,
    ANY_VOWEL,
    STOPS,
    UNRELEASED,
    is_vowel,
)
from rtfront.analysis.landmarks.detectors import CONSONANT_KINDS
from rtfront.analysis.phones.table import BY_IPA, FROM_ARPABET, PAUSE

# Flaps, glottal sounds and syllabic consonants may have a landmark or none.
_OPEN = ("dx", "nx", "q", "hh", "hv", "el", "em", "en", "eng")
_GERMAN = (*STOPS, *(stop + UNRELEASED for stop in STOPS), *"szfʃmnŋlj", PAUSE)
# The kinds on which each feature tells phones apart.
_CONTRASTS = {
    "voiced": "Sr Fr",
    "strident": "Fr",
    "labial": "Sr Fr Nr G",
    "coronal": "Sr Fr Nr",
    "dorsal": "Sr Nr",
    "lateral": "G",
    "rhotic": "G",
    "anterior": "Fr",
}


def english() -> list[Speech]:
    def ipa(label: str) -> str:
        if label in _OPEN or label in NUCLEI:
            return ANY_CONSONANT if label in _OPEN else ANY_VOWEL
        if label.endswith("cl"):
            return ipa(label[0]) + UNRELEASED
        name = PAUSE if label in ("h#", "pau", "epi") else FROM_ARPABET.get(label, label)
        return name[1] if name in AFFRICATES else name

    return [_renamed(load(sentence), ipa) for sentence in corpora.timit()]


def german() -> list[Speech]:
    def plain(label: str) -> str:
        return label if label in _GERMAN or is_vowel(label) else ANY_CONSONANT

    return [_renamed(load(sentence), plain) for sentence in corpora.transcribed("german")]


def _renamed(speech: Speech, name: Callable[[str], str]) -> Speech:
    return Speech(
        speech.samples, [(start, end, name(label)) for start, end, label in speech.phones]
    )


def consonants(samples: np.ndarray) -> list[rtfront.Consonant]:
    events = rtfront.analyze(samples, RATE, consonants=True)
    return [event for event in events if isinstance(event, rtfront.Consonant)]


Heard = list[tuple[list[rtfront.Consonant], list[Phone]]]


def hear(recordings: Iterable[Speech]) -> Heard:
    return [(consonants(speech.samples), speech.phones) for speech in recordings]


@dataclass
class Score:
    hits: list[tuple[rtfront.Consonant, Mark]] = field(default_factory=list)
    false: list[rtfront.Consonant] = field(default_factory=list)
    # (labelled, found), with "" for nothing.
    confusions: Counter[tuple[str, str]] = field(default_factory=Counter)

    def f1(self, *kinds: str) -> float:
        kinds = kinds or CONSONANT_KINDS
        both = sum(n for pair, n in self.confusions.items() for kind in pair if kind in kinds)
        return 2 * sum(self.confusions[kind, kind] for kind in kinds) / both

    def feature(self, name: str) -> float:
        """The mean of the hit rates of + and -, in percent."""
        right: tuple[list[bool], list[bool]] = [], []
        for found, mark in self.hits:
            if mark.kind in _CONTRASTS[name].split():
                plus = BY_IPA[mark.phone].features[name]
                right[plus].append((getattr(found, name) > 0.5) == plus)
        return 50 * float(np.mean(right[0]) + np.mean(right[1]))

    def calibration_error(self) -> float:
        confidence = [c.confidence for c in (*(found for found, _ in self.hits), *self.false)]
        return calibration_error(confidence, [True] * len(self.hits) + [False] * len(self.false))


def score(heard: Heard, tolerance: float) -> Score:
    result = Score()
    for found, phones in heard:
        wanted = list(consonant_marks(phones))
        hits = match([(one.kind, one.time) for one in found], wanted, tolerance)
        missed = [mark for mark in wanted if mark not in hits]
        for one, hit in zip(found, hits, strict=True):
            if hit:
                result.hits.append((one, hit))
            elif is_unscored(one.time, phones, tolerance):
                continue
            else:
                result.false.append(one)
                near = (m for m in missed if m.start - tolerance <= one.time <= m.end + tolerance)
                if hit := next(near, None):
                    missed.remove(hit)
            result.confusions[hit.kind if hit else "", one.kind] += 1
        result.confusions.update((mark.kind, "") for mark in missed)
    return result


@cache
def clean(tolerance: float) -> Score:
    return score(hear(english()), tolerance)


@table("speech | F1 within 20 ms | 30 ms | calibration error | delay p50, ms | p95")
def by_condition() -> Rows:
    def row(name: str, recordings: Iterable[Speech]) -> list[object]:
        heard = hear(recordings)
        close, loose = score(heard, 0.02), score(heard, 0.03)
        delays = np.percentile([1000 * (c.decided_at - c.time) for c, _ in loose.hits], [50, 95])
        scores = f"{close.f1():.2f}", f"{loose.f1():.2f}", f"{loose.calibration_error():.3f}"
        return [name, *scores, *map(round, delays)]

    sentences = english()
    for name, alter in conditions().items():
        yield row(name, (Speech(alter(s.samples, n), s.phones) for n, s in enumerate(sentences)))
    yield row("acted German", german())


@table("kind | F1 within 20 ms | 30 ms | median error, ms | its size")
def by_kind() -> Rows:
    close, loose = clean(0.02), clean(0.03)
    for kind in CONSONANT_KINDS:
        off = [1000 * (c.time - (m.start + m.end) / 2) for c, m in loose.hits if m.kind == kind]
        scores = (f"{result.f1(kind):.2f}" for result in (close, loose))
        yield [kind, *scores, round(np.median(off)), round(np.median(np.abs(off)))]


@table(f"labelled, found | {' | '.join(CONSONANT_KINDS)} | nothing")
def confusions() -> Rows:
    names = (*CONSONANT_KINDS, "")
    return ([a or "nothing", *(clean(0.03).confusions[a, b] for b in names)] for a in names)


@table(" | ".join(_CONTRASTS))
def features() -> Rows:
    return [map(clean(0.03).feature, _CONTRASTS)]


@table("sound | source | a minute")
def false_alarms() -> Rows:
    return without_speech(consonants)
