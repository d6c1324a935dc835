"""What the front end emits for labelled speech, in many voices and surroundings."""

from dataclasses import dataclass

import numpy as np
from scipy.signal import resample_poly

from models import acoustics
from models.acoustics import Rng
from models.corpora import RATE, Phone
from rtfront import FrontEnd, Landmark, VowelEnd
from rtfront.analysis.events import Consonant

Mark = Landmark | VowelEnd | Consonant
_PACES = 40  # a pace is a whole number of 1/40, which keeps its resampler short


@dataclass(frozen=True)
class Heard:
    """One recording's events, and its phones on the same clock."""

    events: list[Mark]
    phones: list[Phone]

    def vowels(self) -> list[tuple[Landmark, VowelEnd | None, Phone | None]]:
        """Each landmark, with its vowel's end. The first landmark in a phone has that phone."""
        ends = {event.landmark_time: event for event in self.events if isinstance(event, VowelEnd)}
        unclaimed, found = list(self.phones), []
        for mark in self.events:
            if isinstance(mark, Landmark):
                phone = next((p for p in unclaimed if p[0] <= mark.time < p[1]), None)
                found.append((mark, ends.get(mark.time), phone))
                if phone:
                    unclaimed.remove(phone)
        return found


def bare(mark: Landmark) -> Landmark:
    """As another tool might give it."""
    hertz = mark.f0, mark.f1, mark.f2, mark.f3, mark.f4
    return Landmark(*hertz, time=mark.time, decided_at=0, confidence=mark.confidence)


def listen(samples: np.ndarray, rate: int, consonants: bool = False) -> list[Mark]:
    front_end = FrontEnd(rate)
    events = front_end.push_events(samples, consonants=consonants)
    events += front_end.flush_events(consonants=consonants)
    return [event for event in events if isinstance(event, Mark)]


@dataclass(frozen=True)
class Setting:
    """How one speaker is heard: at what pace, in what room and noise, and through what."""

    pace: float = 1
    room: np.ndarray | None = None
    noise: np.ndarray | None = None
    snr_db: float = 10
    microphone: int | None = None  # the seed of its response
    telephone: bool = False
    narrow: bool = False  # recorded at 8 kHz, but with its low frequencies
    upsampled: bool = False  # either of those, and then saved at 16 kHz

    @classmethod
    def random(cls, rng: Rng, noises: list[np.ndarray], narrow: float = 0.25) -> "Setting":
        room = acoustics.simulate_room(rng, rng.uniform(0.15, 0.7), rng.uniform(0, 15))
        band = rng.random() / narrow
        return cls(
            pace=rng.integers(36, 47) / _PACES,
            room=room if rng.random() < 0.2 else None,
            noise=noises[rng.integers(len(noises))] if rng.random() < 0.3 else None,
            snr_db=rng.uniform(5, 30),
            microphone=int(rng.integers(1 << 30)) if rng.random() < 0.5 else None,
            telephone=band < 0.5,
            narrow=0.5 <= band < 1,
            upsampled=rng.random() < 0.6,
        )

    def record(self, samples: np.ndarray) -> tuple[np.ndarray, int]:
        """The sound as it reaches a file, and its rate."""
        if self.pace != 1:
            samples = resample_poly(samples, _PACES, round(_PACES * self.pace))
        if self.room is not None:
            samples = acoustics.reverberate(samples, self.room)
        if self.noise is not None:
            samples = acoustics.mix(samples, self.noise, self.snr_db)
        if self.microphone is not None:
            samples = acoustics.colour(np.random.default_rng(self.microphone), samples)
        if not (self.telephone or self.narrow):
            return samples, RATE
        low = acoustics.telephone(samples) if self.telephone else resample_poly(samples, 1, 2)
        return (resample_poly(low, 2, 1), RATE) if self.upsampled else (low, 8000)

    def hear(self, samples: np.ndarray, phones: list[Phone]) -> Heard:
        phones = [(start / self.pace, end / self.pace, label) for start, end, label in phones]
        return Heard(listen(*self.record(samples)), phones)
