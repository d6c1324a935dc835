"""Measures the reference formants of the built-in inventories."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from models import corpora
from models.laff.chart_vowels import chart_formants
from models.laff.speakers import ENGLISH, Speaker
from rtfront.analysis.phones.inventories import ANY_LANGUAGE, entries
from rtfront.analysis.phones.languages import DEFAULT, LANGUAGES
from rtfront.analysis.phones.vowel_chart import CHART, VowelSound, ipa_vowel

GROUPS = ("men", "women", "children")
_HILLENBRAND = "means of the steady states in Hillenbrand, Getty, Clark and Wheeler (1995)"
_CAREFUL = "oral monophthongs moved halfway to the IPA chart's ideal, and all scaled by group"
# What is expected of a vowel's letter counts as this many tokens, which steadies a rare vowel.
_EXPECTED_TOKENS = 3

# Each token's length in seconds, and its F1 to F3 as a man would have said it.
Tokens = dict[VowelSound, list[np.ndarray]]


def measure(speakers: list[Speaker]) -> dict[str, dict[str, object]]:
    """What reference-formants.json holds."""
    american = _hillenbrand_means()
    twelve = np.array(list(american.values()))
    sizes = np.exp(np.log(twelve / twelve[:, :1]).mean(axis=0))
    tokens = _tokens(speakers, twelve[:, 0, 2].mean())

    def entry(source: str, formants: dict[str, np.ndarray]) -> dict[str, object]:
        rounded = {ipa: hertz.round().astype(int).tolist() for ipa, hertz in formants.items()}
        return {"source": source[0].upper() + source[1:] + ".", "formants": rounded}

    found, letters = {}, {letter: _across_languages(letter, tokens) for letter in CHART}
    for code in LANGUAGES:
        own = tokens[ENGLISH if code == DEFAULT else code]
        formants = {
            ipa: american.get(
                sound.arpabet, sizes * _careful(sound, _typical(own[sound], letters[sound.letter]))
            )
            for ipa, sound, _ in entries(code)
        }
        count = sum(len(own[sound]) for _, sound, _ in entries(code))
        source = (
            f"medians of {count:,} model-labelled vowels in Common Voice's sentences, {_CAREFUL}"
        )
        if code.startswith(ENGLISH):
            rest = f"; for the other four, medians of model-labelled LibriSpeech, {_CAREFUL}"
            source = _HILLENBRAND + rest * (code != DEFAULT)
        found[code] = entry(source, formants)
    scaled = {
        letter: sizes * _careful(ipa_vowel(letter), hertz) for letter, hertz in letters.items()
    }
    source = f"medians of each letter over model-labelled Common Voice languages, {_CAREFUL}"
    source += "; a letter that they lack has its ideal alone"
    return found | {ANY_LANGUAGE: entry(source, scaled | {"ɝ": american["er"]})}


def _hillenbrand_means() -> dict[str | None, np.ndarray]:
    """By vowel: a row of F1 to F3 for each of GROUPS."""
    rows = defaultdict(list)
    for part in ("train", "tune"):
        for word in corpora.hillenbrand(part):
            rows[word.phones[0][2], word.group].append(word.formants[:3])
    return {
        vowel: np.array([np.nanmean(rows[vowel, group], axis=0) for group in GROUPS])
        for vowel, _ in rows
    }


def _tokens(speakers: list[Speaker], mans_f3: float) -> dict[str, Tokens]:
    """A speaker's median F3 stands for the size of the vocal tract."""
    tokens: dict[str, Tokens] = defaultdict(lambda: defaultdict(list))
    for speaker in speakers:
        vowels = [
            (sound, end.duration, end.f1, end.f2, end.f3)
            for recording in speaker.recordings
            for _, end, phone in recording.vowels()
            if (sound := speaker.sound(phone)) and end and end.f1 and end.f2 and end.f3
        ]
        if len(vowels) >= 5:
            scale = mans_f3 / np.median([vowel[4] for vowel in vowels])
            for sound, *row in vowels:
                tokens[speaker.language][sound].append(np.array(row) * (1, scale, scale, scale))
    return tokens


def _typical(tokens: list[np.ndarray], expected: np.ndarray) -> np.ndarray:
    """The median of the longer half, which are nearest to a vowel said with care."""
    longer = sorted(tokens, key=lambda token: token[0])[len(tokens) // 2 :]
    if not longer:
        return expected
    measured = np.median(longer, axis=0)[1:]
    return np.average([measured, expected], axis=0, weights=(len(longer), _EXPECTED_TOKENS))


def _careful(sound: VowelSound, hertz: np.ndarray) -> np.ndarray:
    """Even the long vowels of sentences fall short of what a learner should aim at."""
    if sound.offglide or sound.nasal:
        return hertz
    return np.sqrt(hertz * chart_formants(sound.letter)[:3])


def _across_languages(letter: str, tokens: dict[str, Tokens]) -> np.ndarray:
    sound, ideal = ipa_vowel(letter), chart_formants(letter)[:3]
    heard = [own[sound] + own[replace(sound, long=True)] for own in tokens.values()]
    return np.median([_typical(found, ideal) for found in heard if len(found) >= 20] or [ideal], 0)
