"""Whether `measure` lays labels on the right time and the right channel of real speech."""

import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soundfile
from praatio import textgrid

import rtfront
from benchmarks.tables import Rows, table
from models import corpora
from models.acoustics import reverberate, rms, simulate_room
from models.corpora import RATE, Part, Phone
from rtfront.edges.tables.formats import Row
from tests.sounds import distractor

_OUTCOMES = ("right", "refused", "wrong")


@table("a single word whose TextGrid | right, % | refused, % | wrong, %")
def offsets(part: Part = "test") -> Rows:
    """On a fifth of the field words. "Right" is within 30 ms."""
    counts: dict[str, Counter[str]] = {}
    words = (
        corpora.transcribed("field-words")[::5]
        if part == "test"
        else corpora.hillenbrand(part)[::2]
    )
    for word in words:
        samples, phones = corpora.read(word.path), [p for p in word.phones if p[2] != "sil"]
        longer, length = np.r_[np.resize(samples[:320], 1440), samples], len(samples) / RATE
        cases = {
            "ends at its last phone": (samples, phones[-1][1], 0),
            "ends 60 ms early": (samples, max(length - 0.06, phones[-1][1]), 0),
            "lacks the sound's first 90 ms": (longer, length, 0.09),
            "lacks those, and ends at its last phone": (longer, phones[-1][1], 0.09),
        }
        for case, (sound, end, offset) in cases.items():
            rows = _measure(sound, phones, end)
            if rows != []:
                outcome = 1 if rows is None else 2 * (abs(rows[0]["offset"] - offset) > 0.0301)
                counts.setdefault(case, Counter())[_OUTCOMES[outcome]] += 1
    for case, count in counts.items():
        yield case, *(100 * count[outcome] / count.total() for outcome in _OUTCOMES)


@table("one tier, and two channels with | vowels on their own channel, % | speakers named right, %")
def channels(part: Part = "test") -> Rows:
    """The channels hold TIMIT's sentences, in simulated rooms."""
    sentences = corpora.timit() if part == "test" else corpora.sentences("librispeech", part)
    rng = np.random.default_rng(0)
    scores: dict[str, list[tuple[list[bool], bool]]] = {}
    people = sorted({sentence.speaker for sentence in sentences if sentence.phones})[:6]
    for ann, bob in zip(people, np.roll(people, 1), strict=True):
        turns = [s for s in sentences if s.speaker == ann][:5]
        turns.insert(2, next(s for s in sentences if s.speaker == bob))
        parts = [corpora.read(turn.path)[: 3 * RATE] for turn in turns]
        starts = np.cumsum([0, *map(len, parts)]) / RATE
        phones = [
            (start + a, start + b, label)
            for turn, start in zip(turns, starts, strict=False)
            for a, b, label in turn.phones
            if b < 3
        ]
        both = np.concatenate([0.03 * part / rms(part) for part in parts])
        is_bob = np.repeat(np.arange(6) == 2, list(map(len, parts)))
        for case, stereo, own in _recordings(rng, both, is_bob):
            rows = _measure(stereo + rng.normal(0, 1e-4, stereo.shape), phones, starts[-1]) or []
            found = [row["channel"] - 1 for row in rows]
            meant = (
                found[:1] * len(rows) if own is None else [own[int(r["time"] * RATE)] for r in rows]
            )
            named = len({row["speaker"] for row in rows}) == len(set(meant))
            scores.setdefault(case, []).append((list(np.equal(found, meant)), bool(rows) and named))
    for case, results in scores.items():
        right, names = zip(*results, strict=True)
        yield case, float(100 * np.concatenate(right).mean()), float(100 * np.mean(names))


def _recordings(
    rng: np.random.Generator, both: np.ndarray, is_bob: np.ndarray
) -> Iterator[tuple[str, np.ndarray, np.ndarray | None]]:
    """Each with the right channel for each sample, or None where any one channel is."""

    def afar(samples: np.ndarray, decibels: float) -> np.ndarray:
        heard = reverberate(samples, simulate_room(rng, 0.4, 0))
        return np.asarray(heard * rms(samples) / rms(heard) * 10 ** (decibels / 20))

    ann, bob = both * ~is_bob, both * is_bob * rng.uniform(0.5, 1.5)
    yield "two sides of a call; one says a sixth", np.c_[ann, bob], is_bob
    for bleed in (20, 12):
        stereo = np.c_[ann + afar(bob, -bleed), bob + afar(ann, -bleed)] * [1, rng.uniform(0.3, 2)]
        yield f"the same in a room, with bleed at -{bleed} dB", stereo, is_bob
    yield "two microphones in a room, for everybody", np.c_[afar(both, 0), afar(both, 0)], None
    yield "a near microphone and a far one", np.c_[afar(both, 3), both], np.ones(len(both))
    for kind in ("electroglottograph", "beeps"):
        yield f"{kind} on one", np.c_[distractor(kind, both), both], np.ones(len(both))


def _measure(samples: np.ndarray, phones: list[Phone], end: float) -> list[Row] | None:
    """None where it is refused."""
    with tempfile.TemporaryDirectory() as folder:
        soundfile.write(sound := Path(folder, "a.wav"), samples, RATE, "FLOAT")
        entries = [(float(a), float(b), label) for a, b, label in phones if a < b]
        grid = textgrid.Textgrid(0, float(end))
        grid.addTier(textgrid.IntervalTier("phones", entries, 0, float(end)))
        grid.save(str(sound.with_suffix(".TextGrid")), "short_textgrid", includeBlankSpaces=True)
        is_english = (
            all(label.isascii() for *_, label in phones) and max(len(p[2]) for p in phones) > 1
        )
        try:
            return rtfront.measure(sound, alphabet="arpabet" if is_english else "ipa")
        except rtfront.InputError:
            return None
