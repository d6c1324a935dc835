"""python -m benchmarks.features [tune]: the LAFF detectors' figures in docs/features.md."""

import sys
import time
from collections.abc import Callable, Iterable
from itertools import chain
from statistics import mean

import numpy as np

from benchmarks.report import print_table
from examples.recognizer import LEXICON, recognize
from models import corpora
from models.corpora import Part
from models.laff.hearing import WORDS, Heard, Setting, speakers
from rtfront import FeatureDetector, Features, Landmark
from rtfront.analysis.laff.features import NAMES, SURE, VOWELS

Speaker = list[Heard]
Verdicts = list[tuple[Features, str]]  # with the vowel that was said


def hear(corpus: str, part: Part, setting: Callable[[int], Setting]) -> list[Speaker]:
    return [
        [setting(i + j).hear(utterance) for j, utterance in enumerate(utterances)]
        for i, utterances in enumerate(speakers(corpus, part, most=12))
    ]


def detect(heard: Iterable[tuple[Landmark, str | None]], detector: FeatureDetector) -> Verdicts:
    found = [(detector.detect(landmark), vowel) for landmark, vowel in heard]
    return [(features, vowel) for features, vowel in found if vowel]


def afresh(people: list[Speaker]) -> Verdicts:
    return [v for person in people for heard in person for v in detect(heard, FeatureDetector())]


def in_turn(person: Speaker, rng: np.random.Generator, detector: FeatureDetector) -> Verdicts:
    return detect(chain(*(person[i] for i in rng.permutation(len(person)))), detector)


def adapted(people: list[Speaker]) -> Verdicts:
    rng = np.random.default_rng(0)
    return [v for person in people for v in in_turn(person, rng, FeatureDetector())]


def bare(people: list[Speaker]) -> list[Speaker]:
    def strip(mark: Landmark) -> Landmark:
        hertz = mark.f0, mark.f1, mark.f2, mark.f3, mark.f4
        return Landmark(*hertz, time=mark.time, decided_at=0, confidence=mark.confidence)

    return [[[(strip(m), vowel) for m, vowel in heard] for heard in person] for person in people]


def table(verdicts: Verdicts) -> tuple[np.ndarray, list[str]]:
    chances = [[getattr(features, name) for name in NAMES] for features, _ in verdicts]
    return np.array(chances), [vowel for _, vowel in verdicts]


def balanced(vowels: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Where each feature is +, and weights that give its + and its - vowels half each."""
    signs = np.array([list(VOWELS[vowel][1]) for vowel in vowels])
    plus, minus = signs == "+", signs == "-"
    return plus, plus / (2 * plus.sum(axis=0)) + minus / (2 * minus.sum(axis=0))


def accuracy(chances: np.ndarray, vowels: list[str]) -> np.ndarray:
    """For each feature, the mean of the hit rates of its + and its - vowels, in percent."""
    plus, weights = balanced(vowels)
    return 100 * (weights * ((chances > 0.5) == plus)).sum(axis=0)


def bark_rules(people: list[Speaker]) -> tuple[np.ndarray, list[str]]:
    """They are given each speaker's mean F3. Rounding has no cue, so it is back and not low."""
    rows, vowels = [], []
    for person in people:
        heard = [(landmark, vowel) for landmark, vowel in chain(*person) if vowel]
        hertz = np.array([(m.f0, m.f1, m.f2, m.f3, m.f1_slope) for m, _ in heard], float).T
        hertz[0, np.isnan(hertz[0])] = np.nanmedian(hertz[0])
        z0, z1, z2, z3 = 26.81 * hertz[:4] / (1960 + hertz[:4])  # Traunmüller's, less its offset
        high, low, back = z1 - z0 < 3, z1 - z0 > 4.5, z3 - z2 > 3
        tense, rhotic = hertz[4] < 0, hertz[3] < 0.8 * np.nanmean(hertz[3])
        rows.append(np.column_stack([high, low, back, back & ~low, tense, rhotic]))
        vowels += [vowel for _, vowel in heard]
    return np.concatenate(rows), vowels


def calibration(verdicts: Verdicts) -> list[float]:
    chances, vowels = table(verdicts)
    plus, weights = balanced(vowels)
    tenths = np.minimum(10 * chances, 9).astype(int) + 10 * np.arange(len(NAMES))
    error = np.abs(np.bincount(tenths.ravel(), (weights * (chances - plus)).ravel())).sum()
    sure = weights * (np.maximum(chances, 1 - chances) >= SURE)
    return [
        100 * error / len(NAMES),
        100 - 100 * sure.sum() / len(NAMES),
        100 * np.average((chances > 0.5) == plus, weights=sure),
        100.0 * mean(features.arpabet == vowel for features, vowel in verdicts),
        100 * mean(features.vowel_probability for features, _ in verdicts),
    ]


def recovery(people: list[Speaker], changed: bool) -> list[float]:
    """Accuracy by place in a speaker's turn. The one before is from the other half by pitch."""
    rng, turns = np.random.default_rng(0), []
    people = sorted(people, key=lambda person: np.median([m.f0 for m, _ in chain(*person) if m.f0]))
    lower, higher = people[: len(people) // 2], people[len(people) // 2 :]
    for these, others in 20 * [(lower, higher), (higher, lower)]:
        for person in these:
            detector = FeatureDetector()
            in_turn(others[rng.integers(len(others))][:12], rng, detector)
            turns.append(in_turn(person, rng, detector if changed else FeatureDetector()))
    places = slice(0, 1), slice(1, 3), slice(3, 6), slice(6, 12)
    return [accuracy(*table([v for turn in turns for v in turn[at]])).mean() for at in places]


def recognized(people: list[Speaker], part: Part, one_detector: bool) -> float:
    """The percentage of words whose first answer is right. No answer is a wrong one."""
    words = dict(zip(VOWELS, LEXICON, strict=True))
    rng, right = np.random.default_rng(0), []
    for person, utterances in zip(people, speakers(WORDS, part), strict=True):
        detector = FeatureDetector()
        for i in rng.permutation(len(person)):
            detector = detector if one_detector else FeatureDetector()
            answers = [recognize(detector.detect(landmark)) for landmark, _ in person[i]]
            right.append(answers[:1] == [words[utterances[i].phones[0][2]]])
    return 100.0 * mean(right)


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
            "new, F0 to F4 only": table(afresh(bare(people))),
            "new, noise at 10 dB": table(afresh(noisy)),
            "new, telephone": table(afresh(telephone)),
        }.items():
            rows.append([kind, how, *(scores := accuracy(*found)), scores.mean()])
    print_table("Accuracy, %", f"speech | detector | {' | '.join(NAMES)} | mean", rows)
    print_table(
        "Calibration, %",
        "speech | calibration error | values that are ? | other values right | vowel right "
        "| mean `vowel_probability`",
        ([kind, *calibration(afresh(people))] for kind, people in clean.items()),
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
    named = [recognized(clean["words"], part, one_detector) for one_detector in (False, True)]
    print_table("Words recognized, %", "new detector | one detector a speaker", [named])
    heard, started = list(chain(*chain(*clean["sentences"]))), time.process_time()
    detect(heard, FeatureDetector())
    print(f"\n{1e6 * (time.process_time() - started) / len(heard):.0f} µs of CPU a landmark")


if __name__ == "__main__":
    main("tune" if sys.argv[1:] == ["tune"] else "test")
