"""Stretches of labelled speech in many voices and at many paces, for scenes to be built from."""

from dataclasses import dataclass

import numpy as np
from scipy import signal

from models import corpora, synthesizer
from models.acoustics import Rng, log_uniform
from models.corpora import RATE, VOWELS, Phone
from rtfront.analysis.resampling import to_working_rate

ANY_VOWEL, ANY_CONSONANT = "vowel", "consonant"  # labels that name no one phone
NUCLEI = corpora.NUCLEI | {ANY_VOWEL}
CORPORA = ("librispeech", "librispeech-unlabelled", "speechocean")


@dataclass(frozen=True)
class Speech:
    samples: np.ndarray
    phones: list[Phone]


def load(utterance: corpora.Utterance) -> Speech:
    return Speech(corpora.read(utterance.path), utterance.phones)


class Speakers:
    """Draws speech from one part of the corpora, and from the synthesizer."""

    def __init__(self, part: corpora.Part) -> None:
        self.sentences = {
            name: [load(u) for u in corpora.sentences(name, part) if u.phones] for name in CORPORA
        }
        self.words = [load(word) for word in corpora.hillenbrand(part)]

    def draw(self, rng: Rng) -> Speech:
        kind = rng.choice([*CORPORA, "word", "synthetic"], p=[0.31, 0.24, 0.1, 0.2, 0.15])
        if kind == "synthetic":
            return synthetic_vowel(rng)
        if kind == "word":
            speech = self._word(rng)
        else:
            pool = self.sentences[kind]
            speech = crop(rng, pool[rng.integers(len(pool))])
            if rng.random() < 0.25:
                seconds = len(speech.samples) / RATE
                speech = retime(speech, [0, seconds], [0, seconds * log_uniform(rng, 0.7, 1.5)])
        # Playing it faster or slower moves pitch and formants too, which makes a new voice.
        rate = RATE if rng.random() < 0.25 else 400 * int(rng.integers(35, 50))
        phones = [(s * RATE / rate, e * RATE / rate, label) for s, e, label in speech.phones]
        return Speech(to_working_rate(speech.samples, rate), phones)

    def _word(self, rng: Rng) -> Speech:
        word = self.words[rng.integers(len(self.words))]
        [(start, end, _)], seconds = word.phones, len(word.samples) / RATE
        phones = [(0, start, ANY_CONSONANT), *word.phones, (end, seconds, ANY_CONSONANT)]
        word = Speech(word.samples, phones)
        if rng.random() < 0.7:
            return word
        added, length = log_uniform(rng, 0.1, 4), end - start
        before = np.array([0, start + 0.3 * length, start + 0.7 * length, seconds])
        held = retime(word, list(before), list(before + added * np.array([0, 0, 1, 1])))
        return add_vibrato(rng, held) if rng.random() < 0.6 else held


def crop(rng: Rng, speech: Speech) -> Speech:
    """A few seconds, cut between phones."""
    first = rng.integers(max(1, len(speech.phones) - 15)) if rng.random() < 0.8 else 0
    start, longest = speech.phones[first][0], rng.uniform(1, 6)
    kept = [phone for phone in speech.phones[first:] if phone[0] - start < longest]
    while len(kept) > 1 and kept[-1][2] in VOWELS:
        kept.pop()
    samples = speech.samples[round(start * RATE) : round(kept[-1][1] * RATE)]
    return Speech(samples, [(s - start, e - start, label) for s, e, label in kept])


def from_inside_a_vowel(rng: Rng, speech: Speech) -> Speech:
    """Cut as by a stream that opens while someone speaks, or an editor who keeps only a vowel."""
    start, end = next((phone[:2] for phone in speech.phones if phone[2] in NUCLEI), (0, 0))
    cut = start + rng.uniform(0, 0.6) * max(end - start - 0.04, 0)
    phones = [(max(s - cut, 0), e - cut, label) for s, e, label in speech.phones if e > cut]
    return Speech(speech.samples[round(cut * RATE) :], phones)


def retime(speech: Speech, before: list[float], after: list[float]) -> Speech:
    """Moves the times `before` to `after` and keeps the pitch, by overlap-add of alike grains."""
    hop, reach = 200, 110
    source = np.pad(speech.samples, (hop + reach, 4 * hop + 2 * reach))
    places = np.interp(np.arange(0, after[-1] * RATE + hop, hop) / RATE, after, before) * RATE
    window, out = signal.windows.hann(2 * hop, sym=False), np.zeros((len(places) + 1) * hop)
    start = reach - hop
    for k, place in enumerate(places.astype(int)):
        sequel = source[start + hop : start + 3 * hop]
        start = place + int(
            np.correlate(source[place : place + 2 * (reach + hop)], sequel).argmax()
        )
        out[k * hop : (k + 2) * hop] += window * source[start : start + 2 * hop]
    times = np.interp([phone[:2] for phone in speech.phones], before, after)
    phones = [(s, e, phone[2]) for (s, e), phone in zip(times, speech.phones, strict=True)]
    return Speech(out[hop : hop + int(after[-1] * RATE)].astype(np.float32), phones)


def add_vibrato(rng: Rng, speech: Speech) -> Speech:
    clock, hertz = np.arange(len(speech.samples)), rng.uniform(4, 7.5)
    wave = np.sin(2 * np.pi * hertz * clock / RATE)
    read_at = clock + rng.uniform(0.01, 0.07) * RATE / (2 * np.pi * hertz) * wave
    samples = np.interp(read_at, clock, speech.samples) * (1 + rng.uniform(0, 0.3) * wave)
    return Speech(samples.astype(np.float32), speech.phones)


def synthetic_vowel(rng: Rng) -> Speech:
    """One vowel of no one language: short or held, steady or sliding, plain or sung."""
    frames = int(log_uniform(rng, 0.07, rng.choice([0.5, 6])) * RATE / synthesizer.FRAME)
    time = np.arange(frames) * synthesizer.FRAME / RATE
    scale = synthesizer.random_scale(rng)
    targets = [synthesizer.random_vowel(rng, scale)]
    while len(targets) < 1 + time[-1] / 0.6 and rng.random() < 0.4:
        targets.append(synthesizer.random_vowel(rng, scale))
    knots, path = np.linspace(0, time[-1], 2 * len(targets)), np.repeat(targets, 2, axis=0)
    formants = np.column_stack([np.interp(time, knots, track) for track in path.T])
    wave = np.sin(2 * np.pi * (rng.uniform(4, 7.5) * time + rng.random())) * rng.integers(2)
    f0 = min(110 * scale**2.7 * np.exp(rng.normal(0, 0.3)), 500)
    f0 = f0 * np.geomspace(1, np.exp(rng.normal(0, 0.15) * rng.integers(2)), frames)
    f0 = np.maximum(f0, 65) * (1 + rng.uniform(0.005, 0.07) * wave)
    attack, release = (min(log_uniform(rng, 0.003, 0.1), time[-1] / 3) for _ in range(2))
    amplitude = np.minimum(1, np.minimum((time + 0.003) / attack, (time[-1] - time) / release))
    amplitude *= (1 + rng.uniform(0, 0.3) * wave) * np.geomspace(
        1, np.exp(rng.normal(0, 0.4) * rng.integers(2)), frames
    )
    source = None
    if rng.random() < 0.25:  # the flawless pulses of a textbook synthesizer, as in listening tests
        cycles = np.cumsum(f0.repeat(synthesizer.FRAME)) / RATE
        harmonics, turn = int(7500 / f0.max()), np.pi * (cycles % 1) + 1e-9
        source = np.sin((2 * harmonics + 1) * turn) / np.sin(turn) - 1
        for _ in range(rng.integers(3)):
            source = signal.lfilter([1], [1, -rng.uniform(0.85, 0.98)], source)
    samples = synthesizer.synthesize(rng, formants, f0, amplitude, source=source)
    return Speech(samples, [(attack / 4, time[-1] - release / 4, ANY_VOWEL)])
