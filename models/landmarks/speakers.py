"""Draws sentences, single words and held vowels, in many voices and at many paces."""

from dataclasses import replace

import numpy as np
from scipy import signal

from models import corpora
from models.acoustics import Rng, log_uniform, rms
from models.cache import stage
from models.corpora import RATE, Phone
from models.landmarks import voices
from models.landmarks.speech import (
    Speech,
    add_vibrato,
    amplified,
    cut,
    joined,
    lengthened,
    load,
    played_at,
    retime,
)
from models.landmarks.synthetic import synthetic_vowel
from models.phones import ANY_CONSONANT, GLIDES, NASALS, STOPS, UNRELEASED, is_vowel
from models.teacher.labels import aligned, held_vowels
from rtfront.analysis.phones.table import FROM_ARPABET, PAUSE

_SHARES = {
    "librispeech": 0.22,
    "librispeech-other": 0.24,
    "librispeech-unlabelled": 0.12,
    "speechocean": 0.04,
    "accents": 0.04,
    "letters": 0.02,
    "common-voice": 0.31,
    "held-vowels": 0.01,  # their phrases
}
# Of single words. The rest are cut from sentences.
_WORD_SHARES = {
    "synthetic": 0.08,
    "drawn out": 0.04,
    "held": 0.07,
    "hvd": 0.1,
    "prompts": 0.07,
    "alone": 0.04,
    "commands": 0.12,
    "arabic-words": 0.09,
}
_HUMMED = {*NASALS, *GLIDES, "v", "z", "ʒ", "ð", "ʋ", "ʁ", "ɣ"}
_LIKE_VOWELS = {*GLIDES, "ʋ", "ʁ"}
_VOICED_CLOSURES = {stop + UNRELEASED for stop in "bdɡ"}


@stage
def _recordings(corpus: str, part: corpora.Part) -> list[Speech]:
    """As 16-bit sound."""
    found = held_vowels(part) if corpus == "held" else aligned(corpus, part)
    return [
        replace(s, samples=(s.samples / np.abs(s.samples).max() * 32767).astype(np.int16))
        for s in map(load, found)
        if s.vowels
    ]


class Speakers:
    """One part of the corpora."""

    def __init__(self, part: corpora.Part) -> None:
        pools = self._pools = {name: _recordings(name, part) for name in (*corpora.SPEECH, "held")}
        pools["alone"] = [s for s in pools["common-voice"] if len(s.vowels) <= 5]
        pools["prompts"] = pools["prompts"] or pools["alone"]
        pools["hvd"] = [_hvd(word) for word in corpora.hillenbrand(part)]

    def sentence(self, rng: Rng, longest: float = 6) -> Speech:
        """A few seconds, cut between phones."""
        speech = self.any_sentence(rng)
        first = rng.integers(max(1, len(speech.phones) - 15)) if rng.random() < 0.6 else 0
        start = max(speech.phones[first][0], speech.phones[0][1] - 0.3 if first == 0 else 0)
        limit = start + rng.uniform(0.4, 1) * longest
        ends = [
            e for _, e, label in speech.phones if start + 0.3 < e < limit and not is_vowel(label)
        ]
        speech = cut(speech, start, max(ends, default=speech.seconds))
        kind = rng.random()
        if kind < 0.15:
            speech = retime(
                speech, [0, speech.seconds], [0, speech.seconds * log_uniform(rng, 0.7, 1.5)]
            )
        elif kind < 0.32:
            speech = _drawn_out(rng, speech, rng.choice([0.0, 0.1]), rng.uniform(0.1, 0.35))
        return _another_voice(rng, speech)

    def song(self, rng: Rng) -> Speech:
        longer = log_uniform(rng, 0.1, 0.7), log_uniform(rng, 0.04, 0.2)
        speech = _drawn_out(rng, self.sentence(rng, 2.5), *longer)
        return voices.sing(rng, speech) if rng.random() < 0.7 else add_vibrato(rng, speech)

    def word(self, rng: Rng) -> Speech:
        shares = list(_WORD_SHARES.values())
        kind = rng.choice([*_WORD_SHARES, "cut"], p=[*shares, 1 - sum(shares)])
        if kind == "synthetic":
            return synthetic_vowel(rng, close=rng.random() < 0.15)
        if kind == "held":
            return _another_voice(rng, _sustained(rng, _pick(rng, self._pools[kind])))
        if kind in self._pools:
            speech = _pick(rng, self._pools[kind])
            # What comes before and after a real word, such as a breath, is worth hearing too.
            speech = _trimmed(speech, rng.choice([0, 0.3]))
            if rng.random() < 0.3:
                speech = _drawn_out(rng, speech, 0.1, 0.12)
        else:
            speech = self._held(rng) if kind == "drawn out" else self._excerpt(rng)
        if speech.phones[0][2] in _VOICED_CLOSURES and rng.random() < 0.6:
            speech = _prevoiced(rng, speech)
        elif rng.random() < 0.14 and speech.phones[0][2] != PAUSE:
            speech = _led_in(rng, speech)
        return _another_voice(rng, speech)

    def any_sentence(self, rng: Rng) -> Speech:
        return _pick(rng, self._pools[rng.choice(list(_SHARES), p=list(_SHARES.values()))])

    def _excerpt(self, rng: Rng) -> Speech:
        """A few syllables of a sentence, slowed and faded as a word is when said alone."""
        foreign = rng.random() < 0.35
        speech = _trimmed(
            _pick(rng, self._pools["common-voice"]) if foreign else self.any_sentence(rng)
        )
        phones = speech.phones
        vowels = [at for at, phone in enumerate(phones) if is_vowel(phone[2])]
        chosen = _syllables(rng, phones, vowels)
        first, last = chosen[0], chosen[-1]
        for _ in range(rng.choice([0, 1, 2], p=[0.12, 0.68, 0.2])):
            if first > 0 and not is_vowel(phones[first - 1][2]):
                first -= 2 if phones[first - 1][2] in STOPS and first > 1 else 1
        while last + 1 < len(phones) and not is_vowel(phones[last + 1][2]):
            if chosen[-1] != vowels[-1] and phones[last + 1][2] not in STOPS and rng.random() < 0.5:
                break
            last += 1
        natural_end = last + 1 == len(phones) or phones[last + 1][2] == PAUSE
        word = cut(
            speech, phones[first][0], min(phones[last][1] + 0.08 * natural_end, speech.seconds)
        )
        word = _drawn_out(rng, word, rng.uniform(0.03, 0.22), rng.uniform(0.03, 0.2))
        if not word.vowels:
            return speech
        if rng.random() < 0.2:
            word = voices.fade_out(rng, word)
        (_, onset, _), (start, end, _) = word.phones[0], word.vowels[-1]
        weak = -rng.uniform(0, 16) * (len(word.vowels) > 1 and rng.random() < 0.6)
        times = [
            0,
            rng.uniform(0.1, 0.6) * min(onset, start + 0.06),
            start - 0.06,
            start,
            (start + end) / 2,
        ]
        times = np.maximum.accumulate([*times, word.seconds - 0.03, word.seconds]).tolist()
        return amplified(word, times, [-30, 0, 0, weak, weak, weak - rng.uniform(0, 14), -50])

    def _held(self, rng: Rng) -> Speech:
        speech = _pick(rng, self._pools["hvd"]) if rng.random() < 0.5 else self.any_sentence(rng)
        start, end, _ = max(speech.vowels, key=lambda vowel: vowel[1] - vowel[0])
        held = lengthened(cut(speech, start, end), [log_uniform(rng, 0.2, 4)], 0.25)
        held = amplified(
            held, [0, 0.02, held.seconds - 0.04, held.seconds], [-30, 0, rng.normal(-2, 3), -40]
        )
        return add_vibrato(rng, held) if rng.random() < 0.6 else held


def _hvd(word: corpora.Word) -> Speech:
    [(start, end, label)], speech = word.phones, load(word)
    phones = [(0, start, ANY_CONSONANT), (start, end, FROM_ARPABET[label])]
    return Speech(speech.samples * 32767, [*phones, (end, speech.seconds, ANY_CONSONANT)])


def _pick(rng: Rng, pool: list[Speech]) -> Speech:
    speech = pool[rng.integers(len(pool))]
    return replace(speech, samples=speech.samples.astype(np.float32) / 32768)


def _syllables(rng: Rng, phones: list[Phone], vowels: list[int]) -> list[int]:
    """A few vowels in a row, as their places among the phones."""
    count = rng.choice([1, 2, 3], p=[0.45, 0.4, 0.15])
    latest = max(len(vowels) - count, 0)
    starts = [0, latest, int(rng.integers(latest + 1))]
    # A word that starts with a glide or a liquid is the likeliest to get a landmark too many.
    hard = [n for n, at in enumerate(vowels) if at and phones[at - 1][2] in _LIKE_VOWELS]
    chosen = vowels[rng.choice(hard if hard and rng.random() < 0.35 else starts) :][:count]
    # Vowels touch far more often between words than within one.
    touching = [n for n in range(1, len(chosen)) if chosen[n] == chosen[n - 1] + 1]
    return chosen[: touching[0]] if touching and rng.random() < 0.85 else chosen


def _trimmed(speech: Speech, margin: float = 0) -> Speech:
    spoken = [phone for phone in speech.phones if phone[2] != PAUSE]
    start, end = spoken[0][0] - margin, spoken[-1][1] + max(margin, 0.1)
    return cut(speech, max(start, 0), min(end, speech.seconds))


def _sustained(rng: Rng, vowel: Speech) -> Speech:
    """Held vowels were recorded without their onsets and ends, and most for about a second."""
    if rng.random() < 0.3:
        vowel = retime(vowel, [0, vowel.seconds], [0, vowel.seconds * rng.uniform(1, 3)])
    rise, fall = (min(log_uniform(rng, 0.002, 0.15), vowel.seconds / 3) for _ in range(2))
    return amplified(vowel, [0, rise, vowel.seconds - fall, vowel.seconds], [-30, 0, 0, -40])


def _drawn_out(rng: Rng, speech: Speech, vowels: float, consonants: float) -> Speech:
    """Up to this many seconds more for vowels and for the consonants that can be hummed."""

    def added(label: str) -> float:
        if is_vowel(label):
            return vowels * rng.uniform(0.2, 1)
        if label in _HUMMED:
            return consonants * rng.uniform(0.2, 1)
        return 0 if label in (*STOPS, PAUSE, "r") else min(consonants, 0.08) * rng.random()

    return lengthened(
        speech, [added(phone[2]) for phone in speech.phones], rng.choice([0, 0.2, 0.3])
    )


def _prevoiced(rng: Rng, speech: Speech) -> Speech:
    """A voice bar before the first stop: the vowel's own voice, heard through closed lips."""
    start, end, _ = speech.vowels[0]
    voice = cut(speech, start, (start + end) / 2 + 0.01)
    bar = retime(voice, [0, voice.seconds], [0, rng.uniform(0.05, 0.22)])
    low = signal.sosfilt(
        signal.butter(rng.integers(2, 5), rng.uniform(180, 400), fs=RATE, output="sos"), bar.samples
    )
    bar = Speech(low / rms(low) * rms(voice.samples), [(0, bar.seconds, speech.phones[0][2])])
    level = -rng.uniform(2, 20)
    bar = amplified(
        bar,
        [0, 0.03, bar.seconds - 0.005, bar.seconds],
        [-40, level, level - rng.uniform(-2, 8), -30],
    )
    return joined([bar, cut(speech, max(speech.phones[0][1] - 0.005, 0), speech.seconds)])


def _led_in(rng: Rng, speech: Speech) -> Speech:
    """A voiced consonant of no one language in place of the first: the vowel, with F1 far lower.

    Its upper formants may be as clear as a high vowel's, so only what follows tells it from one.
    """
    start, end, _ = speech.vowels[0]
    voice = cut(speech, start + 0.15 * (end - start), (start + end) / 2 + 0.015)
    held = retime(voice, [0, voice.seconds], [0, rng.uniform(0.07, 0.25)])

    def band(kind: str, hertz: float | list[float]) -> np.ndarray:
        part = signal.sosfilt(signal.butter(3, hertz, kind, fs=RATE, output="sos"), held.samples)
        return part / rms(part)

    low = log_uniform(rng, 900, 3000)
    sound = band("lowpass", rng.uniform(240, 430))
    sound += log_uniform(rng, 0.01, 0.25) * band("bandpass", [low, low * rng.uniform(1.3, 2.5)])
    level, seconds = -rng.uniform(2, 15), held.seconds
    lead = Speech(sound / rms(sound) * rms(voice.samples), [(0, seconds, ANY_CONSONANT)])
    times = [0, rng.uniform(0.2, 0.6) * seconds, seconds - 0.004, seconds]
    lead = amplified(lead, times, [-25, level - rng.uniform(0, 4), level, level - 6])
    rest = cut(speech, start, speech.seconds)
    return joined([lead, amplified(rest, [0, log_uniform(rng, 0.005, 0.05)], [level - 4, 0])])


def _another_voice(rng: Rng, speech: Speech) -> Speech:
    kind = rng.random()  # as it is, a near relative, or a small child
    rate = (
        RATE
        if kind < 0.3
        else 400 * int(rng.integers(35, 48) if kind < 0.93 else rng.integers(48, 60))
    )
    speech = played_at(speech, rate)
    return (
        speech
        if rate < 19200
        else retime(speech, [0, speech.seconds], [0, speech.seconds * rate / RATE])
    )
