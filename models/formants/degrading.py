"""Puts clips through rooms, microphones, noise and channels."""

from dataclasses import replace

import numpy as np
from scipy import signal

from models import acoustics, corpora
from models.acoustics import Rng, log_uniform
from models.corpora import RATE, Part
from models.formants.clips import Clip
from rtfront.analysis.sound.resampling import to_working_rate


class Degrader:
    """Puts a clip in a random room, with a random microphone, noise and channel."""

    def __init__(self, rng: Rng, part: Part) -> None:
        self.rng, self.rooms = rng, corpora.rooms()
        self.noises = corpora.noises(part) + 4 * list(corpora.ambiences().values())
        self.noises += corpora.noises(part, corpora.CREATURES)[::6]

    def noise(self, length: int) -> np.ndarray:
        rng = self.rng
        if rng.random() < 0.7:
            noise = acoustics.excerpt(rng, self.noises[rng.integers(len(self.noises))], length)
        else:
            noise = signal.lfilter([1], [1, -rng.choice([0, 0.7, 0.95])], rng.normal(size=length))
        return acoustics.colour(rng, noise) if rng.random() < 0.3 else noise

    def __call__(self, clip: Clip) -> Clip:
        rng, samples, top = self.rng, clip.samples, clip.top
        if rng.random() < 0.33:
            room = acoustics.simulate_room(rng, rng.uniform(0.15, 0.9), rng.uniform(-6, 14))
            if rng.random() < 0.1:
                room = self.rooms[rng.integers(len(self.rooms))][:RATE]
            samples = acoustics.reverberate(samples, room)
        if rng.random() < 0.5:
            samples = acoustics.colour(rng, samples, rng.uniform(1, 5))
        if rng.random() < 0.7:
            snr = rng.uniform(0, 20) if rng.random() < 0.6 else rng.uniform(20, 55)
            samples = acoustics.mix(samples, self.noise(len(samples)), snr)
        if rng.random() < 0.04:
            phase = 2 * np.pi * rng.choice([50, 60]) / RATE * np.arange(len(samples))
            hum = np.sin(phase) + rng.uniform(0, 0.3) * np.sin(rng.integers(2, 4) * phase)
            samples = acoustics.mix(samples, hum, rng.uniform(-5, 20))
        if rng.random() < 0.03:
            limit = rng.uniform(0.3, 0.8) * np.abs(samples).max()
            samples = samples.clip(-limit, limit)
        channel = rng.random()
        if channel < 0.09:
            samples, top = _widen(rng, acoustics.telephone(samples), 8000), 3500
        elif channel < 0.18:
            rate = int(rng.choice([8000, 8000, 10000, 11000]))
            narrow = signal.resample_poly(samples, rate, RATE).astype(np.float32)
            samples, top = _widen(rng, narrow, rate), 0.47 * rate
        if rng.random() < 0.3:
            step = np.abs(samples).max() / log_uniform(rng, 1000, 30000) + 1e-12
            samples = np.round(samples / step) * step
        return replace(clip, samples=samples.astype(np.float32), top=top)


def _widen(rng: Rng, samples: np.ndarray, rate: int) -> np.ndarray:
    """Back to 16 kHz, by rtfront's resampler or by another."""
    if rng.random() < 0.6:
        return to_working_rate(samples, rate)
    return signal.resample_poly(samples, RATE, rate)
