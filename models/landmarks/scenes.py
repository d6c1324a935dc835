"""Training scenes: speech and other sounds, through a room and a microphone."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import signal

from models import acoustics, corpora
from models.acoustics import Rng, log_uniform, rms
from models.corpora import RATE, Phone
from models.landmarks import bodies, nonspeech, voices
from models.landmarks.speakers import Speakers
from models.landmarks.speech import Speech, cut, joined, silence
from models.landmarks.synthetic import lone_close_vowel
from rtfront.analysis.sound.resampling import to_working_rate

# Scenes last a whole number of the chunks that training takes at a time.
CHUNK_SECONDS = 1.5
CHUNK = int(CHUNK_SECONDS * RATE)
KINDS = ("sentences", "one word", "word list", "song", "lone vowel", "no speech")
VOICES: dict[str, Callable[[Rng, Speech], Speech]] = {
    "plain": lambda _, speech: speech,
    "whisper": voices.whisper,
    "creak": voices.creak,
    "hoarse": voices.hoarse,
    "sung": voices.sing,
}
# A baby's cry is a voice. Teaching the network to ignore it would lose small children and sopranos.
_CREATURES = {"dog-bark": 0.55, "person-sneeze": 0.3, "rooster": 0.15}


class Mix(NamedTuple):
    """The share of each of KINDS, and of each of VOICES."""

    kinds: tuple[float, ...]
    voices: tuple[float, ...]


FOR_LANDMARKS = Mix((0.3, 0.39, 0.025, 0.04, 0.02, 0.225), (0.8, 0.1, 0.045, 0.03, 0.025))
FOR_PHONES = Mix((0.7, 0.22, 0.01, 0.01, 0, 0.06), (0.96, 0.015, 0.01, 0.01, 0.005))
SINGLE_WORDS = FOR_LANDMARKS._replace(kinds=(0, 1, 0, 0, 0, 0))


@dataclass(frozen=True)
class Scene:
    samples: np.ndarray
    clean: np.ndarray  # the speech alone
    phones: list[Phone]
    kind: str
    voice: str = "plain"
    # Until the nearest speaker has spoken, nothing says that the others are to be ignored.
    known_from: float = 0


class Stage:
    """Makes scenes from one part of the data."""

    def __init__(self, part: corpora.Part) -> None:
        self.speakers = Speakers(part)
        self.backgrounds = corpora.noises(part)
        self.creatures = {kind: corpora.noises(part, (kind,)) for kind in _CREATURES}
        self.music = corpora.music()
        self.ambiences = corpora.ambiences()
        self.babble = self.ambiences.pop("coffee-shop")
        self.rooms = corpora.rooms()

    def scene(self, rng: Rng, mix: Mix) -> Scene:
        kind = rng.choice(KINDS, p=mix.kinds)
        if kind == "no speech":
            # Most false alarms come early, before there is a voice to compare with.
            return self._no_speech(rng, CHUNK * rng.choice([1, 1, 2, 3, 4]))
        if kind == "lone vowel":
            return _as_it_is(lone_close_vowel(rng), kind)
        voice = rng.choice(list(VOICES), p=mix.voices)
        voice = "plain" if kind == "song" else voice
        crowded = kind == "sentences" and voice == "plain" and rng.random() < 0.22
        speech = self._talk(rng, kind, VOICES[voice], crowded)
        length = len(speech.samples)
        sound = self._room(rng, speech.samples)
        # A word in a long pause is as loud as one in a sentence, so noise is set against the words.
        spoken = np.mean(speech.samples != 0) + 1e-3
        lift = 10 * np.log10(spoken) + 8 * (voice == "whisper")
        if crowded:
            talkers = rng.choice([1, 1, 2, 4, 7])
            snr = rng.uniform(15, 28) if talkers < 3 else rng.uniform(7, 22)
            sound = acoustics.mix(sound, self._others(rng, talkers, length), snr)
        elif rng.random() < (0.5 if kind == "sentences" else 0.35):
            babble = rng.random() < 0.05
            noise = (
                acoustics.excerpt(rng, self.babble, length) if babble else self._noise(rng, length)
            )
            sound = acoustics.mix(sound, noise, rng.uniform(8 if babble else 2, 28) + lift)
        if rng.random() < 0.7:
            steady = nonspeech.STEADY[rng.choice(3, p=[0.6, 0.2, 0.2])]
            sound = acoustics.mix(sound, steady(rng, length), rng.uniform(20, 65) + lift)
        if rng.random() < 0.03:
            sound = sound + _slam(rng, speech)
        known_from = speech.vowels[0][0] if crowded and speech.vowels else 0
        return Scene(
            self._record(rng, sound), speech.samples, speech.phones, kind, voice, known_from
        )

    def _talk(
        self, rng: Rng, kind: str, voice: Callable[[Rng, Speech], Speech], crowded: bool
    ) -> Speech:
        draw, chunks, pauses = {
            "sentences": (
                self.speakers.sentence,
                rng.choice([2, 3, 5, 7]),
                (0.03, 0.5 if crowded else 1),
            ),
            "one word": (self.speakers.word, 0, (0.02, 0.3)),
            "word list": (self.speakers.word, rng.choice([4, 6, 8]), (0.2, 6)),
            "song": (self.speakers.song, rng.choice([3, 5]), (0.05, 1)),
        }[kind]
        spread_db = 2 if crowded else rng.choice([2, 5, 9], p=[0.5, 0.3, 0.2])
        parts = [silence(log_uniform(rng, 0.01, 0.7) * (rng.random() < 0.8))]
        while len(parts) == 1 or sum(part.seconds for part in parts) < chunks * CHUNK_SECONDS - 0.4:
            speech = draw(rng)
            speech = voice(rng, speech) if speech.vowels else speech
            if len(parts) == 1 and not parts[0].seconds and speech.vowels and rng.random() < 0.6:
                speech = _from_inside_a_vowel(rng, speech)
            gain = 10 ** (rng.normal(0, spread_db) / 20) / rms(speech.samples)
            parts += [replace(speech, samples=speech.samples * np.float32(gain))]
            parts += [silence(log_uniform(rng, *pauses))]
            if chunks and not crowded and rng.random() < 0.04:
                other = (self._coughs, self._creature, nonspeech.signals)[rng.integers(3)](
                    rng, RATE
                )
                other = (
                    other * signal.windows.tukey(RATE, 0.1) * log_uniform(rng, 0.2, 2) / rms(other)
                )
                parts += [Speech(other.astype(np.float32), []), silence(log_uniform(rng, *pauses))]
        speech = joined(parts)
        seconds = (chunks or np.ceil(speech.seconds / CHUNK_SECONDS)) * CHUNK_SECONDS
        return cut(joined([speech, silence(CHUNK_SECONDS)]), 0, seconds)

    def _no_speech(self, rng: Rng, length: int) -> Scene:
        # What is most like a voice comes more often here than as noise.
        makers: list[tuple[Callable[[Rng, int], np.ndarray], float]] = [
            *((self._creature, 0.19), (self._coughs, 0.11), (self._music, 0.13)),
            *((nonspeech.band, 0.08), (nonspeech.music, 0.04), (nonspeech.signals, 0.07)),
            *((self._murmur, 0.03), (self._glottis, 0.015), (self._noise, 0.335)),
        ]
        sound = makers[rng.choice(len(makers), p=[share for _, share in makers])][0](rng, length)
        if rng.random() < 0.3:
            sound = np.pad(sound, (int(rng.uniform(0, 0.6) * RATE), 0))[:length]
        if rng.random() < 0.2:  # switched on and off, so that an onset alone means nothing
            switches = np.sort(rng.integers(0, length, rng.integers(1, 6)))
            sound = sound * (np.searchsorted(switches, np.arange(length)) % 2)
        if rng.random() < 0.4:
            sound = acoustics.mix(sound, self._noise(rng, length), rng.uniform(0, 50))
        if rng.random() < 0.4:
            sound = acoustics.mix(sound, nonspeech.hiss(rng, length), rng.uniform(25, 65))
        sound = self._record(rng, self._room(rng, sound), telephone=0.14)
        return Scene(sound, np.zeros(length, "f4"), [], "no speech")

    def _noise(self, rng: Rng, length: int) -> np.ndarray:
        kind = rng.random()
        if kind < 0.45:
            return nonspeech.ALL[rng.integers(len(nonspeech.ALL))](rng, length)
        if kind < 0.56:
            return self._creature(rng, length) if kind < 0.5 else self._music(rng, length)
        return _varied(rng, [*self.ambiences.values()] if kind < 0.67 else self.backgrounds, length)

    def _creature(self, rng: Rng, length: int) -> np.ndarray:
        clips = self.creatures[rng.choice(list(_CREATURES), p=list(_CREATURES.values()))]
        # Most of a clip is silence.
        return max((_varied(rng, clips, length) for _ in range(2)), key=rms)

    def _music(self, rng: Rng, length: int) -> np.ndarray:
        return _varied(rng, self.music, length)

    def _coughs(self, rng: Rng, length: int) -> np.ndarray:
        sneezes, speech = self.creatures["person-sneeze"], self.speakers.any_sentence(rng)
        return bodies.coughs(rng, speech, sneezes[rng.integers(len(sneezes))], length)

    def _glottis(self, rng: Rng, length: int) -> np.ndarray:
        return bodies.glottis(rng, self.speakers.sentence(rng), length)

    def _others(self, rng: Rng, talkers: int, length: int) -> np.ndarray:
        """People who talk on, further from the microphone."""
        sentences = [self.speakers.sentence(rng).samples for _ in range(talkers)]
        sound = np.sum([acoustics.excerpt(rng, s / rms(s), length) for s in sentences], axis=0)
        room = acoustics.simulate_room(rng, rng.uniform(0.2, 0.7), rng.uniform(-5, 10))
        return acoustics.reverberate(sound, room) if rng.random() < 0.5 else sound

    def _murmur(self, rng: Rng, length: int) -> np.ndarray:
        """Voices far off, behind a nearer noise. They are not talking to the microphone."""
        if rng.random() < 0.3:
            return acoustics.excerpt(rng, self.babble, length)
        room = acoustics.simulate_room(rng, rng.uniform(0.4, 1), rng.uniform(-20, -6))
        far = acoustics.reverberate(self._others(rng, int(rng.integers(3, 6)), length), room)
        return acoustics.mix(far, self._noise(rng, length), rng.uniform(-20, 5))

    def _room(self, rng: Rng, sound: np.ndarray) -> np.ndarray:
        kind = rng.random()
        if kind < 0.22:
            room = acoustics.simulate_room(rng, log_uniform(rng, 0.15, 0.9), rng.uniform(-3, 15))
            return acoustics.reverberate(sound, room)
        if kind < 0.24:
            echo = acoustics.reverberate(sound, self.rooms[rng.integers(len(self.rooms))])
            return acoustics.mix(sound, echo, rng.uniform(-3, 12))
        return sound

    def _record(self, rng: Rng, sound: np.ndarray, telephone: float = 0.07) -> np.ndarray:
        if rng.random() < 0.75:
            sound = acoustics.colour(rng, sound)
        kind = rng.random()
        if kind < telephone:
            sound = to_working_rate(acoustics.telephone(sound), 8000)
        elif kind < telephone + 0.06:
            sound = to_working_rate(signal.resample_poly(sound, 1, 2).astype(np.float32), 8000)
        sound = sound * (log_uniform(rng, 0.003, 1) / (np.abs(sound).max() + 1e-12))
        if rng.random() < 0.04:
            sound = np.clip(sound / np.abs(sound).max(initial=1e-12) * rng.uniform(2, 8), -1, 1)
        if rng.random() < 0.5:
            sound = np.round(sound * 32768) / 32768
        return sound.astype(np.float32)


@cache
def training_stage() -> Stage:
    return Stage("train")


def _varied(rng: Rng, clips: list[np.ndarray], length: int) -> np.ndarray:
    """A few clips are made to go further: at other speeds, backwards, ringing and swelling."""
    rate = max(int(RATE * 2 ** (round(rng.normal(0, 3)) / 6) / 400) * 400, 4000)
    clip = acoustics.excerpt(rng, clips[rng.integers(len(clips))], length * rate // RATE)
    clip = to_working_rate(np.ascontiguousarray(clip[:: rng.choice([1, 1, 1, -1])]), rate)
    if rng.random() < 0.3:
        clip = nonspeech.resonate(rng, clip)
    if rng.random() < 0.2:
        clip = nonspeech.swell(rng, clip)
    return acoustics.colour(rng, np.resize(clip, length))


def _as_it_is(speech: Speech, kind: str) -> Scene:
    """One chunk, with no room and no microphone."""
    speech = cut(speech, 0, CHUNK_SECONDS)
    samples = np.pad(speech.samples, (0, CHUNK - len(speech.samples)), "edge")
    return Scene(samples, samples, speech.phones, kind)


def _from_inside_a_vowel(rng: Rng, speech: Speech) -> Speech:
    """Cut as by a stream that opens while someone speaks, or an editor who keeps only a vowel."""
    start, end, _ = speech.vowels[0]
    return cut(speech, start + rng.uniform(0, 0.6) * max(end - start - 0.05, 0), speech.seconds)


def _slam(rng: Rng, speech: Speech) -> np.ndarray:
    """A bang far louder than the speech, that has died away before a vowel."""
    bang, out = nonspeech.slam(rng), np.zeros(len(speech.samples), np.float32)
    ends = [0.0] + [end for _, end, _ in speech.vowels]
    for end, (start, _, _) in zip(ends, speech.vowels, strict=False):
        if (start - end) * RATE > 0.7 * len(bang):
            bang = bang[: len(out) - int(end * RATE)]
            out[int(end * RATE) :][: len(bang)] = (
                bang / np.abs(bang).max() * log_uniform(rng, 5, 150)
            )
            break
    return out
