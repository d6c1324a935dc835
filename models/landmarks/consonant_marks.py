"""The consonant landmarks that a string of phones implies."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from models.corpora import Phone
from models.phones import (
    ANY_CONSONANT,
    FRICATIVES,
    GLIDES,
    NASALS,
    STOPS,
    UNRELEASED,
    VARIABLE,
)
from rtfront.analysis.phones.table import PAUSE

UNSCORED = (*VARIABLE, ANY_CONSONANT)


class Mark(NamedTuple):
    """A landmark belongs anywhere from `start` to `end`, which differ only for a glide."""

    kind: str
    start: float
    end: float
    phone: str


def consonant_marks(phones: Sequence[Phone]) -> Iterator[Mark]:
    before, touching = PAUSE, 0.0
    for at, (start, end, label) in enumerate(phones):
        before = before if start - touching < 1e-3 else PAUSE
        goes_on = (
            at + 1 < len(phones) and phones[at + 1][2] == label and phones[at + 1][0] - end < 1e-3
        )
        if label.endswith(UNRELEASED) and before != PAUSE and not before.endswith(UNRELEASED):
            yield Mark("Sc", start, start, label[0])
        if label in STOPS:
            yield Mark("Sr", start, start, label)
        elif label in ("ʃ", "ʒ") and before in ("t" + UNRELEASED, "d" + UNRELEASED):
            yield Mark("Sr", start, start, before[0])
        for manner, labels in (("F", FRICATIVES), ("N", NASALS)):
            if label in labels and before != label:
                yield Mark(manner + "c", start, start, label)
            if label in labels and not goes_on:
                yield Mark(manner + "r", end, end, label)
        if label in GLIDES:
            yield Mark("G", start, end, label)
        before, touching = label, end


def is_unscored(time: float, phones: Sequence[Phone], tolerance: float) -> bool:
    """Whether it is in or beside a sound that may have a landmark or none."""
    return any(
        label in UNSCORED and start - tolerance <= time <= end + tolerance
        for start, end, label in phones
    )


def match(
    found: Iterable[tuple[str, float]], wanted: Iterable[Mark], tolerance: float
) -> list[Mark | None]:
    """The mark that each (kind, time) hits. The first to reach a mark takes it."""
    left = list(wanted)
    hits = []
    for kind, time in found:
        near = (
            m for m in left if m.kind == kind and m.start - tolerance <= time <= m.end + tolerance
        )
        hits.append(hit := next(near, None))
        if hit:
            left.remove(hit)
    return hits
