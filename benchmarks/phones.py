"""Scores the live string of phones."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

import rtfront
from benchmarks.landmarks.conditions import conditions
from benchmarks.landmarks.scores import calibration_error
from benchmarks.tables import Rows, table
from models import corpora
from models.corpora import RATE, Phone
from models.landmarks.speech import Speech, load
from models.phones import UNRELEASED
from rtfront.analysis.phones.table import BY_IPA, FROM_ARPABET, PAUSE, nearest

# As is usual on TIMIT, flaps count as t, and two pairs that many speakers merge are one each.
_MERGED = {"ao": "aa", "zh": "sh"}
_TIMIT = FROM_ARPABET | {"dx": "t", "el": "l", "em": "m", "en": "n", "eng": "ŋ"}


def phones(samples: np.ndarray) -> list[rtfront.Phone]:
    events = rtfront.analyze(samples, RATE, phones=True)
    return [event for event in events if isinstance(event, rtfront.Phone)]


def english() -> list[Speech]:
    """The TIMIT sample in IPA, without the two sentences that every speaker reads."""

    def ipa(label: str) -> str:
        return _TIMIT[label[0]] + UNRELEASED if label.endswith("cl") else _TIMIT.get(label, PAUSE)

    told = (load(one) for one in corpora.timit() if not one.path.stem.startswith("sa"))
    return [Speech(s.samples, [(a, b, ipa(label)) for a, b, label in s.phones]) for s in told]


def broad(ipa: str) -> str:
    name = BY_IPA[ipa].arpabet
    return _MERGED.get(name, name)


def spelled(labels: Sequence[Phone]) -> list[str]:
    """A closure and its release are one phone."""
    kept = [
        nearest(label)
        for (_, _, label), (_, _, after) in pairwise([*labels, (0, 0, PAUSE)])
        if label != PAUSE and not (label.endswith(UNRELEASED) and label == after[0] + UNRELEASED)
    ]
    return [broad(phone) for phone in kept if phone]


def edits(wanted: Sequence[str], found: Sequence[str]) -> tuple[int, list[bool]]:
    """The fewest edits, and for each phone that was found whether it is right."""
    row: list[tuple[int, list[bool]]] = [(j, [False] * j) for j in range(len(found) + 1)]
    for i, one in enumerate(wanted, 1):
        above, row = row, [(i, [])]
        for j, other in enumerate(found):
            paired = above[j][0] + (one != other), [*above[j][1], one == other]
            missed, extra = (above[j + 1][0] + 1, above[j + 1][1]), row[j]
            ways = paired, missed, (extra[0] + 1, [*extra[1], False])
            row.append(min(ways, key=lambda way: way[0]))
    return row[-1]


def score(recordings: Iterable[Speech]) -> tuple[float, float, float]:
    """The phone error in percent, the calibration error, and the 95th percentile of delay in ms."""
    errors, count, heard, right = 0, 0, [], []
    for speech in recordings:
        found, wanted = phones(speech.samples), spelled(speech.phones)
        cost, hits = edits(wanted, [broad(phone.ipa) for phone in found])
        errors, count = errors + cost, count + len(wanted)
        heard += found
        right += hits
    delay = 1000 * float(np.percentile([phone.decided_at - phone.end for phone in heard], 95))
    return 100 * errors / count, calibration_error([p.confidence for p in heard], right), delay


@table("speech | phone error % | calibration error | p95 ms after a phone's end")
def by_condition() -> Rows:
    def row(name: str, recordings: Iterable[Speech]) -> list[object]:
        error, calibration, delay = score(recordings)
        return [name, error, f"{calibration:.3f}", round(delay)]

    sentences = english()
    for name, alter in conditions().items():
        if name in ("clean", "noise at 10 dB", "telephone") or name.startswith("office"):
            altered = (Speech(alter(s.samples, n), s.phones) for n, s in enumerate(sentences))
            yield row(name, altered)
    yield row("acted German", map(load, corpora.transcribed("german")))
    yield row("single words of 28 other languages", map(load, corpora.transcribed("field-words")))
