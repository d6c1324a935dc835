"""Training scenes: speech and other sounds, through a room and a microphone."""

from dataclasses import dataclass

import numpy as np
from scipy import signal

from models import acoustics, corpora
from models.acoustics import Rng, log_uniform, rms
from models.corpora import RATE, Phone
from models.landmarks import nonspeech
from models.landmarks.speech import Speakers, from_inside_a_vowel
from rtfront.analysis.resampling import to_working_rate

SECONDS = 12
LENGTH = SECONDS * RATE


@dataclass(frozen=True)
class Scene:
    samples: np.ndarray
    clean: np.ndarray  # the speech alone
    phones: list[Phone]


class Stage:
    """Makes scenes from one part of the data."""

    def __init__(self, part: corpora.Part) -> None:
        self.speakers = Speakers(part)
        self.backgrounds = corpora.noises(part)
        self.creatures = corpora.noises(part, corpora.CREATURES)
        self.ambiences = corpora.ambiences()
        self.babble = self.ambiences.pop("coffee-shop")
        self.rooms = corpora.rooms()

    def scene(self, rng: Rng) -> Scene:
        if rng.random() < 0.24:
            sound = self._murmur(rng) if rng.random() < 0.12 else self._gated(rng, self._noise(rng))
            if rng.random() < 0.5:
                sound = acoustics.mix(sound, self._noise(rng), rng.uniform(0, 50))
            return Scene(self._record(rng, self._room(rng, sound)), np.zeros(LENGTH, "f4"), [])
        clean, slams, phones = self._talk(rng)
        sound = self._room(rng, clean)
        if rng.random() < 0.6:
            babble = rng.random() < 0.06
            noise = acoustics.excerpt(rng, self.babble, LENGTH) if babble else self._noise(rng)
            sound = acoustics.mix(sound, noise, rng.uniform(8 if babble else 0, 28))
        if rng.random() < 0.6:
            steady = nonspeech.STEADY[rng.integers(len(nonspeech.STEADY))]
            sound = acoustics.mix(sound, steady(rng, LENGTH), rng.uniform(25, 60))
        return Scene(self._record(rng, sound + slams), clean, phones)

    def _talk(self, rng: Rng) -> tuple[np.ndarray, np.ndarray, list[Phone]]:
        clean, slams = np.zeros((2, LENGTH), np.float32)
        phones: list[Phone] = []
        spread_db = rng.choice([2, 5, 10], p=[0.6, 0.3, 0.1])
        at = int(rng.integers(2) * rng.exponential(0.4) * RATE) % (LENGTH // 2)
        while at < LENGTH - RATE // 4:
            if rng.random() < 0.03:
                bang = nonspeech.slam(rng)[: LENGTH - at]
                slams[at : at + len(bang)] = bang / np.abs(bang).max() * log_uniform(rng, 5, 150)
                at += int(len(bang) * rng.uniform(0.5, 1))
            speech = self.speakers.draw(rng)
            if at == 0 and rng.random() < 0.5:
                speech = from_inside_a_vowel(rng, speech)
            samples = speech.samples[: LENGTH - at] / rms(speech.samples)
            clean[at : at + len(samples)] = samples * 10 ** (rng.normal(0, spread_db) / 20)
            phones += [(s + at / RATE, e + at / RATE, label) for s, e, label in speech.phones]
            at += len(samples) + int(log_uniform(rng, 0.06, 1.2) * RATE)
        return clean, slams, [phone for phone in phones if phone[0] < SECONDS]

    def _noise(self, rng: Rng) -> np.ndarray:
        kind = rng.random()
        if kind < 0.38:
            return nonspeech.ALL[rng.integers(len(nonspeech.ALL))](rng, LENGTH)
        ambiences = list(self.ambiences.values())
        pool = ambiences if kind < 0.5 else self.creatures if kind < 0.6 else self.backgrounds
        # A few clips are made to go further: at other speeds, backwards, ringing and swelling.
        rate = int(RATE * 2 ** (round(rng.normal(0, 3)) / 6) / 400) * 400
        clip = acoustics.excerpt(rng, pool[rng.integers(len(pool))], SECONDS * rate)
        clip = to_working_rate(np.ascontiguousarray(clip[:: rng.choice([1, 1, 1, -1])]), rate)
        if rng.random() < 0.3:
            clip = nonspeech.resonate(rng, clip)
        if rng.random() < 0.2:
            clip = nonspeech.swell(rng, clip)
        return acoustics.colour(rng, np.resize(clip, LENGTH))

    def _murmur(self, rng: Rng) -> np.ndarray:
        """Voices far off, behind a nearer noise. They are not talking to the microphone."""
        if rng.random() < 0.2:
            return acoustics.excerpt(rng, self.babble, LENGTH)
        voices = np.sum([self._talk(rng)[0] for _ in range(rng.integers(2, 5))], axis=0)
        room = acoustics.simulate_room(rng, rng.uniform(0.4, 1), rng.uniform(-20, -6))
        far = acoustics.reverberate(voices, room)
        return acoustics.mix(far, self._noise(rng), rng.uniform(-20, 5))

    def _gated(self, rng: Rng, sound: np.ndarray) -> np.ndarray:
        """Sometimes switched on and off, so that an onset alone means nothing."""
        if rng.random() < 0.6:
            return sound
        switches = np.sort(rng.integers(0, LENGTH, rng.integers(1, 12)))
        return sound * (np.searchsorted(switches, np.arange(LENGTH)) % 2)

    def _room(self, rng: Rng, sound: np.ndarray) -> np.ndarray:
        kind = rng.random()
        if kind < 0.27:
            room = acoustics.simulate_room(rng, log_uniform(rng, 0.15, 0.9), rng.uniform(-3, 15))
            return acoustics.reverberate(sound, room)
        if kind < 0.3:
            echo = acoustics.reverberate(sound, self.rooms[rng.integers(len(self.rooms))])
            return acoustics.mix(sound, echo, rng.uniform(-3, 12))
        return sound

    def _record(self, rng: Rng, sound: np.ndarray) -> np.ndarray:
        if rng.random() < 0.75:
            sound = acoustics.colour(rng, sound)
        kind = rng.random()
        if kind < 0.06:
            sound = to_working_rate(acoustics.telephone(sound), 8000)
        elif kind < 0.1:
            sound = to_working_rate(signal.resample_poly(sound, 1, 2).astype(np.float32), 8000)
        sound = sound * (log_uniform(rng, 0.003, 1) / (np.abs(sound).max() + 1e-12))
        if rng.random() < 0.04:
            sound = np.clip(sound / np.abs(sound).max(initial=1e-12) * rng.uniform(2, 8), -1, 1)
        if rng.random() < 0.5:
            sound = np.round(sound * 32768) / 32768
        return sound.astype(np.float32)
