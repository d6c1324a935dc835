"""Both errors of "Say this": native speakers' words refused, and other words accepted.

Each word is held against its own text, and against a minimal pair's: one of its phones, drawn at
random, is asked for as one that learners confuse with it. That is done with the spoken word
listed as a rival, and without. The limits were chosen with `--set part tune`.
"""

import csv
import random
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from typing import Any

import numpy as np

import rtfront
from benchmarks.tables import Rows, table
from benchmarks.words import sentences
from models import corpora
from models.corpora import RATE, Part
from rtfront.analysis.phones.inventories import inventory
from rtfront.analysis.phones.spelling import spelled
from rtfront.analysis.phones.table import PHONES

_CONTRASTS = {
    "en": "i ɪ, ɛ æ, ɪ ɛ, u ʊ, ɑ ʌ, æ ʌ, eɪ ɛ, oʊ ɔ, ɝ ʌ, θ s, θ f, ð z, ɹ l, v w, b v, p b, t d, "
    "k ɡ, f v, s z, s ʃ, ʃ tʃ, n l, n ŋ, m n",
    "fr": "i y, u y, u o, i e, e ø, ø o, ɛ a, a ɑ̃, ɑ̃ ɔ̃, ɛ̃ ɑ̃, o ɔ̃, p b, t d, k ɡ, f v, s z, ʃ ʒ, "
    "s ʃ, b v, l ʁ, m n",
}
_DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_SENTENCES = "English sentences"
_MOST = 170  # of one kind of speech

Spoken = Iterator[tuple[np.ndarray, str]]


def _hvd(part: Part) -> Spoken:
    words = {vowel.arpabet: str(vowel.word) for vowel in inventory().vowels}
    return ((corpora.read(w.path), words[w.phones[0][2]]) for w in corpora.hillenbrand(part))


def _short_words(part: Part) -> Spoken:
    if part == "test":
        # The other speaker is no native: he has a French accent, by the dataset's own metadata.
        paths = sorted(corpora.data_folder().glob("digits/**/[0-9]_jackson_*.*"))
        return ((corpora.read(path), _DIGITS[int(path.name[0])]) for path in paths)
    return ((corpora.read(u.path), u.path.stem) for u in corpora.sentences("commands", part))


def _french(part: Part) -> Spoken:
    """For tuning there are only words that end a phrase, cut out of sentences."""
    name = "french-words/words.csv" if part == "test" else "common-voice/sentences.csv"
    listing = corpora.data_folder() / name
    for row in csv.DictReader(listing.read_text("utf-8").splitlines()):
        if part == "test":
            yield corpora.read(listing.parent / row["file"]), row["word"]
        elif row["language"] == "fr":
            samples = corpora.read(listing.parent / row["file"])
            *_, last = rtfront.align(samples, RATE, text=row["text"], language="fr")
            if last.start and len(last.phones) <= 6:
                yield samples[round(last.start * RATE) :], last.text


def _sentences(part: Part) -> Spoken:
    if part == "test":
        return ((sentence.samples, sentence.text) for sentence in sentences.timit()[::2])
    paths = (u.path for u in corpora.sentences("librispeech", part))
    texts = ((path, corpora.texts(path.parent)[path.stem]) for path in paths)
    return ((corpora.read(path), text) for path, text in texts if len(text.split()) < 45)


@cache
def _speech(part: Part) -> dict[str, tuple[str, list[tuple[np.ndarray, str]]]]:
    kinds = {
        "English /hVd/ words": ("en", _hvd),
        "English digits, at 8 kHz" if part == "test" else "English commands": ("en", _short_words),
        "French words": ("fr", _french),
        _SENTENCES: ("en", _sentences),
    }
    drawn = {}
    for name, (language, spoken) in kinds.items():
        found = [(np.pad(samples, RATE // 4), text) for samples, text in spoken(part)]
        drawn[name] = language, random.Random(0).sample(found, min(len(found), _MOST))
    return drawn


def _pair(text: str, language: str, rng: random.Random) -> tuple[str, dict[str, str], int] | None:
    """The text with one word in place of another, and that word's pronunciation and place."""
    pairs = [pair.split() for pair in _CONTRASTS[language].split(", ")]
    words = [word.strip('.,?!;:"') for word in text.split()]
    place = max(range(len(words)), key=lambda n: (3 <= len(words[n]) <= 7, rng.random()))
    [ways] = rtfront.pronounce([words[place]], language=language).values()
    phones = [PHONES[number] for phone in spelled(ways[0]) for number in phone.numbers]
    changes = [
        (n, b) for n, p in enumerate(phones) for q in pairs for a, b in (q, q[::-1]) if a == p
    ]
    if not changes:
        return None
    at, phones[at] = rng.choice(changes)
    words[place] = "otherword"
    return " ".join(words), {"otherword": " ".join(phones)}, place


def _outcomes(samples: np.ndarray, language: str, text: str, **options: Any) -> list[str]:
    """That of the whole, and then each word's, which is its worst sound's."""
    result = rtfront.assess(samples, RATE, text=text, language=language, **options)
    worst = partial(min, key=("wrong", "doubtful", "good").index, default="wrong")
    return [result.outcome, *(worst(s.outcome for s in word.sounds) for word in result.words)]


@table(
    "speech | texts | native: good, % | in doubt | with a pair listed: good "
    "| a pair's other word: good, % | with the pair listed | another text: not scored, %"
)
def errors(part: Part = "test") -> Rows:
    columns = [("native", "good"), ("native", "doubtful"), ("native, listed", "good")]
    columns += [("pair", "good"), ("pair, listed", "good"), ("other", "other")]
    for name, (language, spoken) in _speech(part).items():
        rng, whole = random.Random(0), defaultdict(list)
        words: defaultdict[str, list[str]] = defaultdict(list)
        for samples, text in spoken:
            outcomes = partial(_outcomes, samples, language)
            found = {"native": outcomes(text)}
            whole["other"].append(outcomes(rng.choice([t for _, t in spoken if t != text]))[0])
            if pair := _pair(text, language, rng):
                wrong, own, place = pair
                found["native, listed"] = outcomes(text, dictionary=own, rivals=[wrong])
                found["pair"] = outcomes(wrong, dictionary=own)
                found["pair, listed"] = outcomes(wrong, dictionary=own, rivals=[text])
            for kind, (outcome, *of_words) in found.items():
                whole[kind].append(outcome)
                words[kind] += of_words[place : place + 1] if pair else []
        rows = [(name, whole)]
        if name == _SENTENCES:
            rows.append(("one word of each", words))
        for label, results in rows:
            counts = ((results[kind].count(result), len(results[kind])) for kind, result in columns)
            yield [label, len(results["native"]), *(100 * n / of if of else "" for n, of in counts)]
