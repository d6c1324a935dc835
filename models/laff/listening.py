"""Plays all the training speech to the shipped front end."""

from collections import defaultdict
from dataclasses import replace

from models import corpora
from models.acoustics import Rng
from models.laff.cut_words import cut_words
from models.laff.hearing import Setting
from models.laff.speakers import ENGLISH, WORDS, Speaker, hear, language_of, recorded, synthetic
from models.landmarks.speech import Speech, load
from rtfront.analysis.phones.table import FROM_ARPABET

# These have vowels that few others have, so their sentences are cut up this many times.
CUTS = {"fr": 5, "de": 3, "pt": 2, "nl": 2}


def listen_to_all(rng: Rng) -> dict[str, list[Speaker]]:
    """By kind of speech. The recordings of the kinds that begin with "cut" are `CutWord`s."""
    noises = corpora.noises("train")
    found: dict[str, list[Speaker]] = defaultdict(list)

    def setting(chance: float = 1, narrow: float = 0.25) -> Setting:
        return Setting.random(rng, noises, narrow) if rng.random() < chance else Setting()

    def cut(speech: list[Speech], language: str = ENGLISH) -> Speaker:
        # Common Voice comes with rooms and microphones of its own.
        english = language == ENGLISH
        heard_in = setting(narrow=0.5) if english else setting(0.6)
        return Speaker(language, cut_words(rng, speech, heard_in, english))

    for group in recorded(WORDS, "train"):
        words = list(map(load, group))
        found["words"] += [hear(ENGLISH, words, setting(chance)) for chance in (0, 1, 1, 1)]
        # Their vowels alone show the lexicon how far a careful vowel can be trusted.
        found["cut vowels"] += [cut(list(map(_in_ipa, words))) for _ in range(3)]
    for corpus in ("librispeech", "librispeech-unlabelled"):
        for group in recorded(corpus, "train", 16):
            sentences = list(map(load, group))
            found["readers"].append(hear(ENGLISH, sentences[::3], setting(0.45)))
            found["cut readers"] += [cut([sentence]) for sentence in sentences]
    for group in recorded("speechocean", "train"):
        sentences = list(map(load, group))
        found["learners"].append(hear(ENGLISH, sentences[:1], setting(0.5)))
        found["cut learners"].append(cut(sentences))
    for group in recorded("common-voice", "train"):
        sentences, code = list(map(load, group)), language_of("common-voice", group[0])
        found["languages"].append(hear(code, sentences, Setting()))
        found["cut languages"] += [cut(sentences, code) for _ in range(CUTS.get(code, 1))]
    for group in recorded("prompts", "train"):
        prompts, code = list(map(load, group)), language_of("prompts", group[0])
        found["prompts"] += [hear(code, prompts, setting(chance)) for chance in (0, 1)]
    found["synthetic"] = [synthetic(rng, setting()) for _ in range(200)]
    return dict(found)


def _in_ipa(word: Speech) -> Speech:
    return replace(word, phones=[(start, end, FROM_ARPABET[x]) for start, end, x in word.phones])
