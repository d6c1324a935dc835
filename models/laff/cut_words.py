"""Stretches of one to three syllables, cut from sentences and heard alone, as words are."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from models.acoustics import Rng, rms
from models.corpora import RATE, Phone
from models.laff.hearing import Heard, Setting, listen
from models.landmarks.speech import Speech, amplified, cut, lengthened
from models.phones import STOPS, UNRELEASED, is_vowel, phone_class
from rtfront.analysis.phones.table import PAUSE

_SYLLABLES = (1, 2, 3), (0.6, 0.32, 0.08)
# A word said alone has a vowel at least this long.
_FULL_VOWEL = 0.075
_SILENCE, _FADE = 0.12, 0.008


@dataclass(frozen=True)
class CutWord(Heard):
    """Its `phones` are its full vowels: a reduced one that is slowed would pass for another."""

    # The IPA of all its phones.
    spelling: list[str]


def cut_words(rng: Rng, sentences: list[Speech], setting: Setting, english: bool) -> list[CutWord]:
    """They are recorded as one list, which is quicker, and then each is heard alone."""
    words = [
        cut(Speech(sentence.samples, phones), phones[0][0], phones[-1][1])
        for sentence in sentences
        for phones in stretches(rng, sentence.phones)
    ]
    if not words:
        return []
    said = [_said_alone(rng, word) if rng.random() < 0.6 else word for word in words]
    pieces = [in_silence(word.samples) for word in said]
    sound = np.concatenate(pieces)
    sound += rms(sound) * 10 ** rng.uniform(-3, -1.2) * rng.standard_normal(len(sound), np.float32)
    recorded, rate = setting.record(sound * 10 ** rng.uniform(-1, 0))
    ends = np.cumsum(list(map(len, pieces))) * len(recorded) // len(sound)
    found = []
    for word, slowed, piece in zip(words, said, np.split(recorded, ends[:-1]), strict=True):
        samples, shift = _as_a_file(rng, piece, rate)
        begins = _SILENCE / setting.pace + shift
        vowels = [
            (begins + start / setting.pace, begins + end / setting.pace, ipa)
            for (start, end, ipa), before in zip(slowed.phones, word.phones, strict=True)
            if is_vowel(ipa) and before[1] - before[0] >= _FULL_VOWEL
        ]
        events = listen(samples, rate, consonants=True)
        found.append(CutWord(events, vowels, _spelling(rng, word.phones, english)))
    return found


def _as_a_file(rng: Rng, piece: np.ndarray, rate: int) -> tuple[np.ndarray, float]:
    """Some are trimmed so closely that their noise stops with them. Also the shift in seconds."""
    if rng.random() < 0.5:
        return piece, 0
    head, tail = (rate * _SILENCE * np.minimum(rng.uniform(0.3, 1.5, 2), 1.1)).astype(int)
    before = int(rate * rng.uniform(0.05, 0.25))
    return np.pad(piece[head:-tail], (before, rate // 20)), (before - head) / rate


def in_silence(word: np.ndarray) -> np.ndarray:
    ramp = np.minimum(1, np.arange(len(word)) / (_FADE * RATE))
    return np.pad(word * ramp * ramp[::-1], round(_SILENCE * RATE)).astype(np.float32)


def _said_alone(rng: Rng, word: Speech) -> Speech:
    """Slower, and swelling and fading at its ends."""
    slower = rng.uniform(0.2, 1.3)
    added = [
        0 if label in STOPS else (end - start) * slower * rng.uniform(0.3, 1)
        for start, end, label in word.phones
    ]
    word = lengthened(word, added, 0.1)
    times = word.seconds * np.array([0, rng.uniform(0.05, 0.25), rng.uniform(0.4, 0.8), 1])
    return amplified(word, list(times), [-rng.uniform(0, 20), 0, 0, -rng.uniform(0, 30)])


def stretches(rng: Rng, phones: list[Phone]) -> Iterator[list[Phone]]:
    """Each begins and ends at a pause, or else anywhere among the consonants between vowels."""
    pauses = [-1, *(n for n, phone in enumerate(phones) if phone[2] == PAUSE), len(phones)]
    for before, after in pairwise(pauses):
        phrase = phones[before + 1 : after]
        vowels = [n for n, phone in enumerate(phrase) if is_vowel(phone[2])]
        first = 0
        while first < len(vowels):
            stop = min(first + rng.choice(_SYLLABLES[0], p=_SYLLABLES[1]), len(vowels))
            start = _edge(rng, phrase, vowels[first], vowels[first - 1]) if first else 0
            end = len(phrase) - 1
            if stop < len(vowels):
                end = _edge(rng, phrase, vowels[stop - 1], vowels[stop])
            longest = max(phrase[n][1] - phrase[n][0] for n in vowels[first:stop])
            word, first = phrase[start : end + 1], stop
            if longest >= _FULL_VOWEL and all(phone_class(label) for *_, label in word):
                yield word


def _edge(rng: Rng, phrase: list[Phone], own_vowel: int, next_vowel: int) -> int:
    """The outermost phone on that side. A stop's closure stays with its release."""
    step = 1 if next_vowel > own_vowel else -1
    allowed = [
        n
        for n in range(own_vowel, next_vowel, step)
        if UNRELEASED not in phrase[min(n, n + step)][2]
    ]
    odds = np.array([0.4, 1, 0.5, 0.2, *[0.1] * len(allowed)])[: len(allowed)]
    return int(rng.choice(allowed, p=odds / odds.sum()))


def _spelling(rng: Rng, phones: list[Phone], english: bool) -> list[str]:
    labels = []
    for (_, _, label), after in zip(phones, [*phones[1:], None], strict=True):
        if UNRELEASED in label and after and after[2][0] == label[0] and after[2] != label:
            continue
        if english and label == "ə":  # dictionaries write a schwa either way
            label = "ʌə"[rng.integers(2)]
        labels.append(label.replace(UNRELEASED, ""))
    return labels
