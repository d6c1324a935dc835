"""Other voices and paces, made with Praat: the training scenes' own would flatter the detector."""

from collections.abc import Sequence

import numpy as np
import parselmouth
from parselmouth.praat import call

from models import acoustics
from models.corpora import NUCLEI, RATE
from models.landmarks.speech import Speech, joined, silence

_HUMMED = ("m", "n", "ng", "w", "y", "r", "l", "v", "z")


def whispered(speech: Speech, rng: np.random.Generator) -> Speech:
    return _with_source(speech, rng.standard_normal(len(speech.samples)))


def creaky(speech: Speech, rng: np.random.Generator) -> Speech:
    """Uneven pulses at 30 to 55 Hz in a word's vowel. Its consonants stay as they are."""
    count = len(speech.samples)
    gaps = RATE / rng.uniform(30, 55) * rng.uniform(0.85, 1.15, count // 200)
    creak = _with_source(speech, np.bincount(gaps.cumsum().astype(int), minlength=count)[:count])
    [(start, end, _)], samples = speech.phones, speech.samples.copy()
    vowel = slice(int(start * RATE), int(end * RATE))
    samples[vowel] = creak.samples[vowel] * (np.abs(samples).max() / np.abs(creak.samples).max())
    return Speech(samples, speech.phones)


def sung(speech: Speech, rng: np.random.Generator) -> Speech:
    """On one note from 500 to 800 Hz."""
    tier = call("Create PitchTier", "note", 0, speech.seconds)
    call(tier, "Add point", 0, rng.uniform(500, 800))
    return Speech(_overlap_add(speech, tier, "pitch"), speech.phones)


def hummed(speech: Speech, seconds: float = 0.25) -> Speech:
    """Each nasal, glide and voiced fricative before a vowel lasts this long."""
    tier, edges = call("Create DurationTier", "slow", 0, speech.seconds), [speech.phones[0][0]]
    labels = [label for _, _, label in speech.phones]
    for (start, end, label), following in zip(speech.phones, [*labels[1:], ""], strict=True):
        length = end - start
        if label in _HUMMED and following in NUCLEI and length > 0.04:
            length = max(length, seconds)
        for time in (start + 5e-5, end - 5e-5):
            call(tier, "Add point", time, length / (end - start))
        edges.append(edges[-1] + length)
    phones = list(zip(edges[:-1], edges[1:], labels, strict=True))
    return Speech(_overlap_add(speech, tier, "duration"), phones)


def far_apart(words: Sequence[Speech], rng: np.random.Generator) -> Speech:
    """Five seconds of a quiet room before each."""
    speech = joined([part for word in words for part in (silence(5), word)])
    room = 3e-4 * rng.standard_normal(len(speech.samples), np.float32)
    return Speech(speech.samples + room, speech.phones)


def among(speech: Speech, others: Sequence[Speech], decibels: float) -> Speech:
    """The others talk throughout, together this much quieter."""
    count = len(speech.samples)
    voices = [np.resize(other.samples / acoustics.rms(other.samples), count) for other in others]
    return Speech(acoustics.mix(speech.samples, np.sum(voices, axis=0), decibels), speech.phones)


def _sound(samples: np.ndarray) -> parselmouth.Sound:
    return parselmouth.Sound(samples.astype(float), RATE)


def _with_source(speech: Speech, source: np.ndarray) -> Speech:
    tract = call(_sound(speech.samples), "To LPC (autocorrelation)", 18, 0.025, 0.005, 50)
    samples = call([_sound(source), tract], "Filter", True).values[0]
    return Speech((0.3 * samples / np.abs(samples).max()).astype(np.float32), speech.phones)


def _overlap_add(speech: Speech, tier: parselmouth.Data, kind: str) -> np.ndarray:
    manipulation = call(_sound(speech.samples), "To Manipulation", 0.01, 70, 600)
    call([manipulation, tier], f"Replace {kind} tier")
    return call(manipulation, "Get resynthesis (overlap-add)").values[0].astype(np.float32)
