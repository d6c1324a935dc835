"""The detectors beyond the twelve English vowels."""

import csv
import re
from collections import defaultdict
from functools import cache
from itertools import chain
from statistics import mean

import numpy as np

from benchmarks.laff.english import (
    Person,
    Verdicts,
    accuracy,
    chances_and_signs,
    detect,
    named,
    tokens,
)
from benchmarks.tables import Rows, table
from models import corpora
from models.corpora import RATE, Part, Utterance
from models.laff.hearing import Setting, listen
from models.laff.speakers import (
    ENGLISH,
    TRANSCRIBED,
    Speaker,
    by_speaker,
    hear,
    language_of,
    recorded,
)
from models.landmarks.speech import load
from rtfront import FeatureDetector, Features, VowelEnd
from rtfront.analysis.phones.inventories import CODES, inventory
from rtfront.analysis.phones.table import NASAL
from rtfront.analysis.phones.vowel_chart import CHART, VowelSound, ipa_vowel, spelled_out

QUALITIES = ("high", "low", "back", "round")
# Contrasts that many speakers of French don't make.
_FRENCH_MERGERS = {"ɛ": "e", "œ": "ø", "ə": "ø", "ɔ": "o", "ɑ": "a", "œ̃": "ɛ̃"}


def labelled(corpus: str) -> list[Person]:
    """Each of its folders is one speaker, or one language's recording session."""
    return [tokens(_heard("", group)) for group in by_speaker(corpora.transcribed(corpus))]


def _heard(language: str, utterances: list[Utterance]) -> Speaker:
    return hear(language, list(map(load, utterances)), Setting())


def monophthongs(people: list[Person], whole: bool) -> Verdicts:
    found = (v for person in people for v in detect(chain(*person), FeatureDetector(), whole))
    return [(features, said) for features, said in found if not said.offglide]


def named_among_their_own(people: list[Person], whole: bool) -> list[float]:
    """Each speaker's inventory is the letters of their labels. The mean size, and the % right."""
    right, sizes = [], []
    for person in people:
        letters = sorted({t.said.letter for t in chain(*person) if t.said and not t.said.offglide})
        if len(letters) > 1:
            verdicts = detect(chain(*person), FeatureDetector(letters), whole)
            right += [found.ipa == said.letter for found, said in verdicts if not said.offglide]
            sizes.append(len(letters))
    return [float(mean(sizes)), 100.0 * mean(right)]


def french_words() -> list[tuple[Features | None, str]]:
    """The longest vowel heard in each word of one syllable, and the vowel that it has."""
    folder, found = corpora.data_folder() / "french-words", []
    detectors: dict[str, FeatureDetector] = defaultdict(lambda: FeatureDetector("fr"))
    with (folder / "words.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            events = listen(corpora.read(folder / row["file"]), RATE)
            ends = [event for event in events if isinstance(event, VowelEnd)]
            by_length = {end.duration: detectors[row["speaker"]].detect(end) for end in ends}
            vowels = re.findall(f"[{''.join(CHART)}]{NASAL}?", spelled_out(row["ipa"]))
            if len(vowels) == 1:
                found.append((by_length[max(by_length)] if by_length else None, vowels[0]))
    return found


def french_right(words: list[tuple[Features | None, str]]) -> float:
    def merged(ipa: str) -> str:
        return _FRENCH_MERGERS.get(ipa, ipa)

    return 100.0 * mean(bool(found and merged(found.ipa) == merged(said)) for found, said in words)


def named_in_languages(speakers: list[Speaker]) -> list[float]:
    right = []
    for speaker in speakers:
        if speaker.language in CODES:
            symbols = {vowel.sound: vowel.ipa for vowel in inventory(speaker.language).vowels}
            verdicts = detect(chain(*tokens(speaker)), FeatureDetector(speaker.language), True)
            right += [found.ipa == symbols[said] for found, said in verdicts if said in symbols]
    return [len(right), 100.0 * mean(right)]


def directions(verdicts: Verdicts) -> list[list[object]]:
    """English [e] and [o] are said with and without movement, so they are left out."""
    heard = defaultdict(list)
    for found, said in verdicts:
        if said.arpabet not in ("ey", "ow"):
            heard[said.direction].append(found.direction == said.direction)
    return [
        [f"`direction` is {name}", len(hits), 100.0 * mean(hits)] for name, hits in heard.items()
    ]


def whole_feature(verdicts: Verdicts, name: str) -> list[float]:
    chances, truth = chances_and_signs(verdicts, [name])
    return [int(np.sum(truth == 1)), *accuracy(chances, truth)]


@table(f"speech | from | {' | '.join(QUALITIES)} | mean | vowels to choose from | named")
def transcribed() -> Rows:
    for name, corpus in {"field words": "field-words", "German": "german"}.items():
        yield from _qualities(name, labelled(corpus))


@table(transcribed.header)
def tuning_speakers() -> Rows:
    """Needs the training labels."""
    return _qualities("Common Voice, model-labelled", list(map(tokens, common_voice())))


@table("vowels | right, %")
def tuning_speakers_named() -> Rows:
    """Among the vowels of their built-in language. Needs the training labels."""
    return [named_in_languages(common_voice())]


@cache
def common_voice() -> list[Speaker]:
    groups = recorded("common-voice", "tune")
    return [_heard(language_of(group[0]), group) for group in groups]


def _qualities(name: str, people: list[Person]) -> Rows:
    for whole in (False, True):
        scores = accuracy(*chances_and_signs(monophthongs(people, whole), QUALITIES))
        naming = named_among_their_own(people, whole)
        yield [name, "whole vowel" if whole else "landmark", *scores, scores.mean(), *naming]


@table("task | vowels | right, %")
def whole_vowels(part: Part = "test") -> Rows:
    """Of TIMIT, and of Lingua Libre's French words of one syllable, where the mid and the low pairs
    count as one vowel each. For `reduced` and `nasal` the count is of the + vowels.
    """
    language = TRANSCRIBED if part == "test" else ENGLISH
    english = [tokens(_heard(language, g)) for g in recorded("librispeech-unlabelled", part)]
    verdicts = [
        v for person in english for v in detect(chain(*person), FeatureDetector("en"), True)
    ]
    rows: list[list[object]] = [
        ["English sentences: named among `en`", len(verdicts), named(verdicts)],
        *([f"English sentences: {what}", *figures] for what, *figures in directions(verdicts)),
        ["English sentences: `reduced`", *whole_feature(verdicts, "reduced")],
    ]
    if part == "test":
        words = french_words()
        heard: list[tuple[Features, VowelSound]] = [(f, ipa_vowel(said)) for f, said in words if f]
        rows.append(["French words: named among `fr`", len(words), french_right(words)])
        rows.append(["French words: `nasal`", *whole_feature(heard, "nasal")])
    return rows
