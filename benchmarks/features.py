"""python -m benchmarks.features [tune]: the LAFF detectors on English, for docs/features.md."""

import sys
import time
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from statistics import mean
from typing import NamedTuple

import numpy as np

from benchmarks.report import print_table
from models import corpora
from models.corpora import Part
from models.laff.hearing import Setting, bare
from models.laff.speakers import ENGLISH, TRANSCRIBED, WORDS, Speaker, recorded
from rtfront import FeatureDetector, Features, Landmark, VowelEnd
from rtfront.analysis.bark import bark
from rtfront.analysis.laff.features import NAMES, SURE, features_of
from rtfront.analysis.laff.inventories import inventory
from rtfront.analysis.laff.vowel_chart import VowelSound

TWELVE = {vowel.sound for vowel in inventory().vowels}


class Token(NamedTuple):
    landmark: Landmark
    end: VowelEnd | None
    # None for a vowel that is heard, but not scored.
    said: VowelSound | None


Person = list[list[Token]]  # by recording
Verdicts = list[tuple[Features, VowelSound]]


def tokens(speaker: Speaker) -> Person:
    return [
        [Token(mark, end, speaker.sound(phone)) for mark, end, phone in recording.vowels()]
        for recording in speaker.recordings
    ]


def hear(corpus: str, part: Part, setting: Callable[[int], Setting]) -> list[Person]:
    """With every labelled vowel of the twelve, and no other, to be scored."""
    people = []
    for i, group in enumerate(recorded(corpus, part, most=12)):
        heard = [setting(i + j).hear(corpora.read(u.path), u.phones) for j, u in enumerate(group)]
        speaker = Speaker(TRANSCRIBED if part == "test" else ENGLISH, heard)
        people.append([
            [t if t.said in TWELVE else t._replace(said=None) for t in recording]
            for recording in tokens(speaker)
        ])  # fmt: skip
    return people


def detect(heard: Iterable[Token], detector: FeatureDetector, whole: bool = False) -> Verdicts:
    found = [(detector.detect(t.end if whole and t.end else t.landmark), t.said) for t in heard]
    return [(features, said) for features, said in found if said]


def afresh(people: list[Person], whole: bool = False) -> Verdicts:
    return [v for heard in chain(*people) for v in detect(heard, FeatureDetector(), whole)]


def in_turn(
    person: Person, rng: np.random.Generator, detector: FeatureDetector, whole: bool = False
) -> Verdicts:
    return detect(chain(*(person[i] for i in rng.permutation(len(person)))), detector, whole)


def adapted(people: list[Person], whole: bool = False) -> Verdicts:
    rng = np.random.default_rng(0)
    return [v for person in people for v in in_turn(person, rng, FeatureDetector(), whole)]


def formants_only(people: list[Person]) -> list[Person]:
    return [[[t._replace(landmark=bare(t.landmark)) for t in heard] for heard in p] for p in people]


def table(verdicts: Verdicts, names: Sequence[str] = NAMES) -> tuple[np.ndarray, np.ndarray]:
    """Each vowel's probabilities, and its `signs`."""
    chances = [[getattr(features, name) for name in names] for features, _ in verdicts]
    return np.array(chances, float), signs([said for _, said in verdicts], names)


def signs(sounds: list[VowelSound], names: Sequence[str] = NAMES) -> np.ndarray:
    """1 for +, 0 for -, and NaN where unspecified."""
    return np.array([[features_of(sound).get(name) for name in names] for sound in sounds], float)


def balance(truth: np.ndarray) -> np.ndarray:
    """Weights that give each feature's + and its - vowels half each."""
    plus, minus = truth == 1, truth == 0
    return plus / (2 * plus.sum(axis=0)) + minus / (2 * minus.sum(axis=0))


def accuracy(chances: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """For each feature, the mean of the hit rates of its + and its - vowels, in percent."""
    return 100 * (balance(truth) * ((chances > 0.5) == truth)).sum(axis=0)


def bark_rules(people: list[Person]) -> tuple[np.ndarray, np.ndarray]:
    """They are given each speaker's mean F3. Rounding has no cue, so it is back and not low."""
    rows, sounds = [], []
    for person in people:
        heard = [(mark, said) for mark, _, said in chain(*person) if said]
        hertz = np.array([(m.f0, m.f1, m.f2, m.f3, m.f1_slope) for m, _ in heard], float).T
        hertz[0, np.isnan(hertz[0])] = np.nanmedian(hertz[0])
        z0, z1, z2, z3 = bark(hertz[:4])
        high, low, back = z1 - z0 < 3, z1 - z0 > 4.5, z3 - z2 > 3
        tense, rhotic = hertz[4] < 0, hertz[3] < 0.8 * np.nanmean(hertz[3])
        rows.append(np.column_stack([high, low, back, back & ~low, tense, rhotic]))
        sounds += [said for _, said in heard]
    return np.concatenate(rows), signs(sounds)


def calibration(verdicts: Verdicts) -> list[float]:
    chances, truth = table(verdicts)
    plus, weights = truth == 1, balance(truth)
    tenths = np.minimum(10 * chances, 9).astype(int) + 10 * np.arange(len(NAMES))
    error = np.abs(np.bincount(tenths.ravel(), (weights * (chances - plus)).ravel())).sum()
    sure = weights * (np.maximum(chances, 1 - chances) >= SURE)
    return [
        100 * error / len(NAMES),
        100 - 100 * sure.sum() / len(NAMES),
        100 * np.average((chances > 0.5) == plus, weights=sure),
        100.0 * mean(features.arpabet == said.arpabet for features, said in verdicts),
        100 * mean(features.vowel_probability for features, _ in verdicts),
    ]


def recovery(people: list[Person], changed: bool) -> list[float]:
    """Accuracy by place in a speaker's turn. The one before is from the other half by pitch."""
    rng, turns = np.random.default_rng(0), []
    people = sorted(people, key=lambda p: np.median([m.f0 for m, *_ in chain(*p) if m.f0]))
    lower, higher = people[: len(people) // 2], people[len(people) // 2 :]
    for these, others in 10 * [(lower, higher), (higher, lower)]:
        for person in these:
            detector = FeatureDetector()
            in_turn(others[rng.integers(len(others))][:12], rng, detector)
            turns.append(in_turn(person, rng, detector if changed else FeatureDetector()))
    places = slice(0, 1), slice(1, 3), slice(3, 6), slice(6, 12)
    return [accuracy(*table([v for turn in turns for v in turn[at]])).mean() for at in places]


def main(part: Part) -> None:
    noises = corpora.noises(part)
    kinds = {"words": WORDS, "sentences": "librispeech-unlabelled"}
    clean = {kind: hear(corpus, part, lambda _: Setting()) for kind, corpus in kinds.items()}
    rows = []
    for kind, people in clean.items():
        noisy = hear(kinds[kind], part, lambda i: Setting(noise=noises[i % len(noises)]))
        telephone = hear(kinds[kind], part, lambda _: Setting(telephone=True))
        for how, found in {
            "Bark rules": bark_rules(people),
            "new detector": table(afresh(people)),
            "one detector a speaker": table(adapted(people)),
            "new, whole vowel": table(afresh(people, whole=True)),
            "new, F0 to F4 only": table(afresh(formants_only(people))),
            "new, noise at 10 dB": table(afresh(noisy)),
            "new, telephone": table(afresh(telephone)),
        }.items():
            rows.append([kind, how, *(scores := accuracy(*found)), scores.mean()])
    print_table("Accuracy, %", f"speech | detector | {' | '.join(NAMES)} | mean", rows)
    print_table(
        "Calibration, %",
        "speech | from | calibration error | values that are ? | other values right "
        "| vowel right | mean `vowel_probability`",
        (
            [kind, "whole vowel" if whole else "landmark", *calibration(afresh(people, whole))]
            for kind, people in clean.items()
            for whole in (False, True)
        ),
    )
    print_table(
        "Mean accuracy in a speaker's turn, %",
        "speech | detector | vowel 1 | 2–3 | 4–6 | 7–12",
        (
            [kind, "after another speaker" if changed else "new", *recovery(people, changed)]
            for kind, people in clean.items()
            for changed in (False, True)
        ),
    )
    heard, started = list(chain(*chain(*clean["sentences"]))), time.process_time()
    detect(heard, FeatureDetector())
    print(f"\n{1e6 * (time.process_time() - started) / len(heard):.0f} µs of CPU a landmark")


if __name__ == "__main__":
    main("tune" if sys.argv[1:] == ["tune"] else "test")
