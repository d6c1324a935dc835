"""Plays the training speech to the shipped front end."""

from collections import defaultdict
from dataclasses import replace
from functools import cache

import numpy as np

from models import corpora
from models.cache import stage
from models.corpora import Utterance
from models.laff.cut_words import cut_words
from models.laff.hearing import Setting
from models.laff.speakers import (
    ENGLISH,
    WORDS,
    Speaker,
    by_speaker,
    hear,
    language_of,
    recorded,
    synthetic,
)
from models.landmarks.speech import Speech, cut, load
from models.provenance import Run, digest
from models.teacher.labels import held_vowels
from rtfront.analysis.landmarks.detectors import WEIGHTS
from rtfront.analysis.phones.languages import LANGUAGES
from rtfront.analysis.phones.table import FROM_ARPABET

# These have vowels that few others have, so their sentences are cut up this many times.
_CUTS = {"fr": 5, "de": 3, "pt": 2, "nl": 2}
_FRONT_END = ("landmarks-learned.npz", "formants.onnx", "pitch.npz")


def heard(run: Run, kind: str) -> list[Speaker]:
    """The recordings of the kinds that begin with "cut" are `CutWord`s."""
    return _listen(run, digest(*((WEIGHTS / name).read_bytes() for name in _FRONT_END)))[kind]


@cache
@stage
def _listen(run: Run, front_end: str) -> dict[str, list[Speaker]]:
    rng, noises = np.random.default_rng(run.seed), corpora.noises("train")
    found: dict[str, list[Speaker]] = defaultdict(list)

    def speakers(corpus: str, most: int | None = None) -> list[list[Utterance]]:
        return [group for group in recorded(corpus, "train", most) if rng.random() < run.scale]

    def setting(chance: float = 1, narrow: float = 0.25) -> Setting:
        return Setting.random(rng, noises, narrow) if rng.random() < chance else Setting()

    def cut_up(speech: list[Speech], language: str = ENGLISH) -> Speaker:
        # Common Voice comes with rooms and microphones of its own.
        english = language == ENGLISH
        heard_in = setting(narrow=0.5) if english else setting(0.6)
        return Speaker(language, cut_words(rng, speech, heard_in, english))

    for group in speakers(WORDS):
        words = list(map(load, group))
        found["words"] += [hear(ENGLISH, words, setting(chance)) for chance in (0, 1, 1)]
        # Their vowels alone show the lexicon how far a careful vowel can be trusted.
        found["cut vowels"] += [cut_up(list(map(_in_ipa, words))) for _ in range(2)]
    for group in speakers("librispeech", 10) + speakers("librispeech-unlabelled"):
        sentences = list(map(load, group))
        found["readers"].append(hear(ENGLISH, sentences[::3], setting(0.45)))
        found["cut readers"] += [cut_up([sentence]) for sentence in sentences]
    for group in speakers("speechocean", 2):
        sentences = list(map(load, group))
        found["learners"].append(hear(ENGLISH, sentences[:1], setting(0.5)))
        found["cut learners"].append(cut_up(sentences))
    for group in speakers("common-voice"):
        code = language_of(group[0])
        if code in LANGUAGES or rng.random() < 0.7:
            sentences = list(map(load, group))
            found["languages"].append(hear(code, sentences, Setting()))
            found["cut languages"] += [cut_up(sentences, code) for _ in range(_CUTS.get(code, 1))]
    for group in by_speaker(held_vowels("train"))[:: round(1 / run.scale)]:
        vowels = [cut(speech, 0, min(speech.seconds, 1)) for speech in map(load, group)]
        found["held"].append(hear("de", vowels, setting(0.5)))
    found["synthetic"] = [synthetic(rng, setting()) for _ in range(round(150 * run.scale))]
    return dict(found)


def _in_ipa(word: Speech) -> Speech:
    return replace(word, phones=[(start, end, FROM_ARPABET[x]) for start, end, x in word.phones])
