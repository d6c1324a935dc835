"""Synthetic vowels, which reach pitches and vowel spaces that the corpora lack."""

import numpy as np
from scipy import signal

from models import synthesizer
from models.acoustics import Rng, log_uniform
from models.corpora import RATE
from models.landmarks.speech import Speech, joined, silence
from models.phones import ANY_VOWEL


def synthetic_vowel(rng: Rng, close: bool = False) -> Speech:
    """One vowel of no one language: short or held, steady or sliding, plain or sung."""
    frames = int(log_uniform(rng, 0.07, rng.choice([0.5, 0.5, 5])) * RATE / synthesizer.FRAME)
    scale = synthesizer.random_scale(rng)
    usual = min(110 * scale**2.7 * np.exp(rng.normal(0, 0.3)), 500)
    extremes = log_uniform(rng, 25, 70), log_uniform(rng, 350, 1050)
    f0 = rng.choice([usual, *extremes], p=[0.52, 0.18, 0.3])
    frames = max(frames, int(5 / f0 * RATE / synthesizer.FRAME))
    time = np.arange(frames) * synthesizer.FRAME / RATE
    targets = [synthesizer.random_vowel(rng, scale)]
    if close:
        targets[0][0] = scale * rng.uniform(230, 330)
    while not close and len(targets) < 1 + time[-1] / 0.6 and rng.random() < 0.4:
        targets.append(synthesizer.random_vowel(rng, scale))
    knots, path = np.linspace(0, time[-1], 2 * len(targets)), np.repeat(targets, 2, axis=0)
    formants = np.column_stack([np.interp(time, knots, track) for track in path.T])
    wave = np.sin(2 * np.pi * (rng.uniform(4, 7.5) * time + rng.random())) * rng.integers(2)
    f0 = f0 * np.geomspace(1, np.exp(rng.normal(0, 0.15) * rng.integers(2)), frames)
    f0 = f0 * (1 + rng.uniform(0.005, 0.07) * wave)
    attack, release = (min(log_uniform(rng, 0.003, 0.1), time[-1] / 3) for _ in range(2))
    amplitude = np.minimum(1, np.minimum((time + 0.003) / attack, (time[-1] - time) / release))
    amplitude *= (1 + rng.uniform(0, 0.3) * wave) * np.geomspace(
        1, np.exp(rng.normal(0, 0.4) * rng.integers(2)), frames
    )
    source = None
    # The flawless pulses of a textbook synthesizer, as in listening tests.
    if rng.random() < (0.5 if close else 0.25):
        cycles = np.cumsum(f0.repeat(synthesizer.FRAME)) / RATE
        harmonics, turn = int(7500 / f0.max()), np.pi * (cycles % 1) + 1e-9
        source = np.sin((2 * harmonics + 1) * turn) / np.sin(turn) - 1
        for _ in range(rng.integers(3)):
            source = signal.lfilter([1], [1, -rng.uniform(0.85, 0.98)], source)
    samples = synthesizer.synthesize(rng, formants, f0, amplitude, source=source)
    return Speech(samples, [(attack / 4, time[-1] - release / 4, ANY_VOWEL)])


def lone_close_vowel(rng: Rng) -> Speech:
    """As a learner holds it. Without many of these, it is taken for a hum before a vowel."""
    speech = joined(
        [silence(0.3 * rng.integers(2)), synthetic_vowel(rng, close=True), silence(0.1)]
    )
    floor = rng.normal(0, log_uniform(rng, 1e-7, 1e-3), len(speech.samples))
    return Speech((speech.samples + floor).astype(np.float32), speech.phones)
