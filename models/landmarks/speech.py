"""A stretch of labelled speech, and ways to cut it and change its pace."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import signal

from models import corpora
from models.acoustics import Rng
from models.corpora import RATE, Phone
from models.phones import is_vowel
from rtfront.analysis.sound.resampling import to_working_rate


@dataclass(frozen=True)
class Speech:
    samples: np.ndarray
    phones: list[Phone]

    @property
    def seconds(self) -> float:
        return len(self.samples) / RATE

    @property
    def vowels(self) -> list[Phone]:
        return [phone for phone in self.phones if is_vowel(phone[2])]


def load(utterance: corpora.Utterance) -> Speech:
    return Speech(corpora.read(utterance.path), utterance.phones)


def cut(speech: Speech, start: float, end: float) -> Speech:
    phones = [
        (max(s, start) - start, min(e, end) - start, label)
        for s, e, label in speech.phones
        if min(e, end) - max(s, start) > 1e-3
    ]
    return Speech(speech.samples[round(start * RATE) : round(end * RATE)], phones)


def joined(parts: Sequence[Speech]) -> Speech:
    starts = np.cumsum([0] + [part.seconds for part in parts[:-1]])
    phones = [
        (s + at, e + at, label)
        for part, at in zip(parts, starts, strict=True)
        for s, e, label in part.phones
    ]
    return Speech(np.concatenate([part.samples for part in parts]), phones)


def silence(seconds: float) -> Speech:
    return Speech(np.zeros(int(seconds * RATE), np.float32), [])


def played_at(speech: Speech, rate: int) -> Speech:
    """Playing it faster or slower moves pitch and formants too, which makes a new voice."""
    phones = [(s * RATE / rate, e * RATE / rate, label) for s, e, label in speech.phones]
    return Speech(to_working_rate(np.ascontiguousarray(speech.samples, np.float32), rate), phones)


def amplified(speech: Speech, times: Sequence[float], decibels: Sequence[float]) -> Speech:
    gain = np.interp(np.arange(len(speech.samples)) / RATE, times, 10 ** (np.array(decibels) / 20))
    return replace(speech, samples=(speech.samples * gain).astype(np.float32))


def retime(speech: Speech, before: Sequence[float], after: Sequence[float]) -> Speech:
    """Moves the times `before` to `after` and keeps the pitch, by overlap-add of alike grains."""
    hop, reach = 160, 90
    source = np.pad(speech.samples, (hop + reach, 4 * hop + 2 * reach))
    places = np.interp(np.arange(0, after[-1] * RATE + hop, hop) / RATE, after, before) * RATE
    window, out = signal.windows.hann(2 * hop, sym=False), np.zeros((len(places) + 1) * hop)
    start = reach - hop
    for k, place in enumerate(places.clip(0, len(speech.samples)).astype(int)):
        sequel = source[start + hop : start + 3 * hop]
        start = place + int(
            np.correlate(source[place : place + 2 * (reach + hop)], sequel).argmax()
        )
        out[k * hop : (k + 2) * hop] += window * source[start : start + 2 * hop]
    times = np.interp([phone[:2] for phone in speech.phones], before, after)
    phones = [(s, e, phone[2]) for (s, e), phone in zip(times, speech.phones, strict=True)]
    return Speech(out[hop : hop + int(after[-1] * RATE)].astype(np.float32), phones)


def lengthened(speech: Speech, added: Sequence[float], edges: float) -> Speech:
    """Adds seconds to each phone, in all of it but the share `edges` at each end."""
    before, after, total = [0.0], [0.0], 0.0
    for (start, end, _), more in zip(speech.phones, added, strict=True):
        margin = edges * (end - start)
        before += [start + margin, end - margin]
        after += [start + margin + total, end - margin + total + more]
        total += more
    return retime(speech, [*before, speech.seconds], [*after, speech.seconds + total])


def add_vibrato(rng: Rng, speech: Speech) -> Speech:
    """From a singer's to a tremor that shakes the level too."""
    clock, hertz = np.arange(len(speech.samples)), rng.uniform(3.5, 8)
    wave = np.sin(2 * np.pi * hertz * clock / RATE)
    read_at = clock + rng.uniform(0.01, 0.07) * RATE / (2 * np.pi * hertz) * wave
    depth = 0.7 * rng.random() ** 2
    samples = np.interp(read_at, clock, speech.samples) * (1 + depth * wave)
    return Speech(samples.astype(np.float32), speech.phones)
