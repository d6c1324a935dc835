"""Scores vowel landmarks in other languages, voices and paces, and among other talkers."""

import csv
import unicodedata
from collections.abc import Callable, Iterable
from itertools import groupby

import numpy as np

import rtfront
from benchmarks.landmarks import alterations
from benchmarks.landmarks.scores import score
from benchmarks.tables import Rows, table
from models import corpora
from models.corpora import RATE, Phone
from models.landmarks.speech import Speech, amplified, joined, load
from models.phones import is_vowel
from rtfront.analysis.phones.table import NASAL

_SYLLABIC, _NOT_SYLLABIC, _VOICELESS = "\u0329", "\u032f", "\u0325"


def syllable_error(corpus: str) -> float:
    """Misses and extras, in percent of the runs of vowels.

    Transcribers split diphthongs, so a run may have a landmark for each of its vowels. A syllabic
    consonant or a voiceless vowel may have one too.
    """

    def landmarks_needed(phone: Phone) -> int | None:
        marks = unicodedata.normalize("NFD", phone[2])
        if _SYLLABIC in marks or _VOICELESS in marks:
            return 0
        return 1 if is_vowel(phone[2]) and _NOT_SYLLABIC not in marks else None

    runs = errors = 0
    for speech in map(load, corpora.transcribed(corpus)):
        times = [mark.time for mark in rtfront.analyze(speech.samples, RATE)]
        errors += len(times)
        for needed, group in groupby(speech.phones, landmarks_needed):
            if needed is not None:
                run = list(group)
                inside = sum(run[0][0] <= time < run[-1][1] for time in times)
                errors += (inside < needed) - min(inside, len(run))
                runs += needed
    return 100 * errors / runs


def french_error() -> float:
    """Words with the wrong count. A last consonant may be released into one more vowel."""
    folder, wrong = corpora.data_folder() / "french-words", []
    with (folder / "words.csv").open(encoding="utf-8") as table:
        for row in csv.DictReader(table):
            vowels = list(
                map(is_vowel, unicodedata.normalize("NFD", row["ipa"]).replace(NASAL, ""))
            )
            extra = len(rtfront.analyze(folder / row["file"])) - sum(vowels)
            wrong.append(not 0 <= extra <= (not vowels[-1]))
    return 100 * float(np.mean(wrong))


def held_error() -> float:
    """Recordings without exactly one landmark. This corpus has no test part, but one for tuning."""
    paths = (path for path in corpora.sounds("held-vowels") if path.stem != "phrase")
    held = [path for path in paths if corpora.part_of(corpora.speaker_of(path)) == "tune"]
    return 100 * float(np.mean([len(rtfront.analyze(path)) != 1 for path in held]))


def rows() -> dict[str, Callable[[], float]]:
    """Each gives an error in percent."""
    rng = np.random.default_rng(0)
    sentences = [load(sentence) for sentence in corpora.timit()]
    tested = corpora.hillenbrand("test")
    words, high = list(map(load, tested)), [load(word) for word in tested if word.group != "men"]

    def strict(recordings: Iterable[Speech]) -> Callable[[], float]:
        return lambda: score(recordings).tally.strict

    def crowd(talkers: int, decibels: float) -> Iterable[Speech]:
        for at in range(0, len(sentences), 4):
            others = [sentences[at - 13 * n] for n in range(1, talkers + 1)]
            yield alterations.among(joined(sentences[at : at + 2]), others, decibels)

    def quieter_turn(at: int) -> Speech:
        first, second = sentences[at], sentences[at - 15]
        step = 20 * np.log10(first.samples.std() / second.samples.std()) - 15
        return joined([first, amplified(second, [0], [step])])

    return {
        "French words with the wrong number of landmarks": french_error,
        "single words of 28 other languages": lambda: syllable_error("field-words"),
        "acted German sentences": lambda: syllable_error("german"),
        "Japanese songs": lambda: syllable_error("songs"),
        "held vowels, many of them hoarse, without exactly one": held_error,
        "English words said 5 s apart": strict(
            alterations.far_apart(words[at : at + 12], rng) for at in range(0, len(words), 12)
        ),
        "sentences with 250 ms nasals, glides and voiced fricatives": strict(
            map(alterations.hummed, sentences[1::2])
        ),
        "whispered words": strict(alterations.whispered(word, rng) for word in words[1::2]),
        "whispered sentences": strict(alterations.whispered(s, rng) for s in sentences[1::3]),
        "words in creak at 30 to 55 Hz": strict(alterations.creaky(w, rng) for w in words[1::2]),
        "words sung at 500 to 800 Hz": strict(alterations.sung(word, rng) for word in high[1::2]),
        "one other talker, 20 dB down": strict(crowd(1, 20)),
        "six other talkers, 10 dB down": strict(crowd(6, 10)),
        "two turns, the second 15 dB quieter": strict(
            map(quieter_turn, range(0, len(sentences), 4))
        ),
    }


@table("speech | error %")
def errors() -> Rows:
    return ([name, error()] for name, error in rows().items())
