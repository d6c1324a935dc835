"""The detectors on the twelve English vowels."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from statistics import mean
from typing import NamedTuple

import numpy as np

from benchmarks.tables import Rows, table
from models import corpora
from models.corpora import Part
from models.laff.hearing import Setting, bare
from models.laff.speakers import ENGLISH, TRANSCRIBED, WORDS, Speaker, recorded
from rtfront import FeatureDetector, Features, Landmark, VowelEnd
from rtfront.analysis.laff.features import NAMES, features_of
from rtfront.analysis.phones.inventories import inventory
from rtfront.analysis.phones.vowel_chart import VowelSound
from rtfront.analysis.statistics.bark import bark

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


def in_turn(person: Person, rng: np.random.Generator, detector: FeatureDetector) -> Verdicts:
    return detect(chain(*(person[i] for i in rng.permutation(len(person)))), detector)


def adapted(people: list[Person]) -> Verdicts:
    rng = np.random.default_rng(0)
    return [v for person in people for v in in_turn(person, rng, FeatureDetector())]


def formants_only(people: list[Person]) -> list[Person]:
    return [[[t._replace(landmark=bare(t.landmark)) for t in heard] for heard in p] for p in people]


def chances_and_signs(
    verdicts: Verdicts, names: Sequence[str] = NAMES
) -> tuple[np.ndarray, np.ndarray]:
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


def calibration_error(chances: np.ndarray, truth: np.ndarray) -> float:
    """The mean gap between probability and frequency over ten bins, in percent."""
    tenths = np.minimum(10 * chances, 9).astype(int) + 10 * np.arange(len(NAMES))
    gaps = np.bincount(tenths.ravel(), (balance(truth) * (chances - (truth == 1))).ravel())
    return 100 * np.abs(gaps).sum() / len(NAMES)


def named(verdicts: Verdicts) -> float:
    return 100.0 * mean(features.arpabet == said.arpabet for features, said in verdicts)


def after_another(people: list[Person]) -> Verdicts:
    """A speaker's first three vowels. The speaker before is from the other half by pitch."""
    rng, found = np.random.default_rng(0), Verdicts()
    people = sorted(people, key=lambda p: np.median([m.f0 for m, *_ in chain(*p) if m.f0]))
    lower, higher = people[: len(people) // 2], people[len(people) // 2 :]
    for these, others in 10 * [(lower, higher), (higher, lower)]:
        for person in these:
            detector = FeatureDetector()
            in_turn(others[rng.integers(len(others))], rng, detector)
            found += in_turn(person, rng, detector)[:3]
    return found


@table(f"speech | from | {' | '.join(NAMES)} | mean | named | calibration error")
def twelve_vowels(part: Part = "test") -> Rows:
    noises = corpora.noises(part)
    for kind, corpus in {"words": WORDS, "sentences": "librispeech-unlabelled"}.items():
        people = hear(corpus, part, lambda _: Setting())
        noisy = hear(corpus, part, lambda i: Setting(noise=noises[i % len(noises)]))
        scores = accuracy(*bark_rules(people))
        yield [kind, "Bark rules", *scores, scores.mean(), "", ""]
        for how, verdicts in {
            "landmark": afresh(people),
            "one detector a speaker": adapted(people),
            "after another speaker": after_another(people),
            "whole vowel": afresh(people, whole=True),
            "F0 to F4 only": afresh(formants_only(people)),
            "noise at 10 dB": afresh(noisy),
            "telephone": afresh(hear(corpus, part, lambda _: Setting(telephone=True))),
        }.items():
            found = chances_and_signs(verdicts)
            scores = accuracy(*found)
            yield [kind, how, *scores, scores.mean(), named(verdicts), calibration_error(*found)]
