"""Sounds of a throat that are not speech. They are made from real breath and voice."""

import numpy as np
from scipy import signal

from models.acoustics import Rng, log_uniform, rms
from models.corpora import RATE
from models.landmarks import nonspeech, voices
from models.landmarks.speech import Speech, cut, played_at, retime


def coughs(rng: Rng, sentence: Speech, sneeze: np.ndarray, length: int) -> np.ndarray:
    """Bouts of them: a blast, breath that dies away through an open mouth, and often some voice."""
    start, end, _ = sentence.vowels[rng.integers(len(sentence.vowels))]
    vowel = played_at(cut(sentence, start, max(end, start + 0.02)), 400 * int(rng.integers(34, 56)))
    loudest = int(np.abs(sneeze).argmax())
    real = sneeze[max(loudest - int(rng.uniform(0.01, 0.08) * RATE), 0) :]
    share_real, ring = rng.choice([0, 0, 0.5, 3]), log_uniform(rng, 0.04, 0.2)

    def cough() -> np.ndarray:
        held = retime(vowel, [0, vowel.seconds], [0, rng.uniform(0.18, 0.5)])
        size, time = len(held.samples), np.arange(len(held.samples)) / RATE
        breath, voice = voices.whisper(rng, held).samples, voices.hoarse(rng, held).samples
        air = nonspeech.resonate(rng, nonspeech.hiss(rng, size))
        blast = np.pad(real[:size], (0, size - len(real[:size])))
        noise = (
            rng.random() * breath / rms(breath) + air / rms(air) + share_real * blast / rms(blast)
        )
        noise *= np.exp(-time / ring) + rng.uniform(0, 3) * np.exp(-time / rng.uniform(0.01, 0.04))
        at_first = rng.uniform(0, 2) * rng.integers(2) * np.exp(-time / rng.uniform(0.02, 0.06))
        at_last = np.exp(-(((time[-1] - time - 0.05) / rng.uniform(0.015, 0.04)) ** 2))
        voiced = at_first + log_uniform(rng, 0.1, 1.2) * (rng.random() < 0.6) * at_last
        edges = np.minimum(1, np.minimum(time / rng.uniform(0.001, 0.02), (time[-1] - time) / 0.02))
        return (noise + voiced * voice / rms(voice)) * edges

    return nonspeech.scatter(rng, length, cough, log_uniform(rng, 0.04, 0.8), overlap=False)


def glottis(rng: Rng, sentence: Speech, length: int) -> np.ndarray:
    """What an electroglottograph records: the voice's pulses, without a mouth."""
    low = signal.sosfilt(signal.butter(4, 300, fs=RATE, output="sos"), sentence.samples)
    closing = np.diff(np.sign(low), prepend=0) > 0
    pulses = closing * signal.lfilter([0.01], [1, -0.99], np.abs(low))
    return np.resize(signal.lfilter([1], [1, -rng.choice([0, 0.96, 0.98])], pulses), length)
