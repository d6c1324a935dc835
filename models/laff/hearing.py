"""What the front end emits for labelled speech, in many voices and surroundings."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from models import acoustics, corpora
from models.acoustics import Rng
from models.corpora import RATE, Part, Phone, Utterance
from rtfront import Landmark, analyze
from rtfront.analysis.laff.features import VOWELS

WORDS = "hillenbrand"
# The aligner's dictionary spells reduced vowels as these too. Shorter ones get no label.
_SHORTEST = {"ah": 0.075, "ih": 0.055}

# A recording's landmarks. The first in each of VOWELS has that vowel's name.
Heard = list[tuple[Landmark, str | None]]


def label(landmarks: Iterable[Landmark], phones: list[Phone], pace: float = 1) -> Heard:
    """`pace` is how much faster the sound was played than its phones say."""
    unclaimed = [phone for phone in phones if phone[2] in VOWELS]
    heard: Heard = []
    for landmark in landmarks:
        phone = next((p for p in unclaimed if p[0] <= landmark.time * pace < p[1]), None)
        heard.append((landmark, phone[2] if phone else None))
        if phone:
            unclaimed.remove(phone)
    return heard


def speakers(corpus: str, part: Part, most: int | None = None) -> list[list[Utterance]]:
    """Up to `most` recordings of each speaker. The test part of any sentences is TIMIT's."""
    found: Iterable[Utterance]
    if corpus == WORDS:
        found = corpora.hillenbrand(part)
    elif part == "test":
        found = corpora.timit()
    else:
        found = (
            Utterance(u.path, u.speaker, [p for p in u.phones if _is_full(p)])
            for u in corpora.sentences(corpus, part)
            if u.phones
        )
    grouped = defaultdict(list)
    for utterance in found:
        grouped[utterance.speaker].append(utterance)
    return [group[:: -(-len(group) // (most or len(group)))] for group in grouped.values()]


def _is_full(phone: Phone) -> bool:
    return phone[1] - phone[0] >= _SHORTEST.get(phone[2], 0)


@dataclass(frozen=True)
class Setting:
    """How one speaker is heard: at what pace, in what room and noise, and through what."""

    pace: float = 1
    room: np.ndarray | None = None
    noise: np.ndarray | None = None
    snr_db: float = 10
    microphone: int | None = None  # the seed of its response
    telephone: bool = False

    @classmethod
    def random(cls, rng: Rng, noises: list[np.ndarray]) -> "Setting":
        room = acoustics.simulate_room(rng, rng.uniform(0.15, 0.7), rng.uniform(0, 15))
        return cls(
            pace=rng.integers(36, 47) / 40,
            room=room if rng.random() < 0.2 else None,
            noise=noises[rng.integers(len(noises))] if rng.random() < 0.3 else None,
            snr_db=rng.uniform(5, 30),
            microphone=int(rng.integers(1 << 30)) if rng.random() < 0.5 else None,
            telephone=rng.random() < 0.08,
        )

    def hear(self, utterance: Utterance) -> Heard:
        samples, rate = corpora.read(utterance.path), round(RATE * self.pace)
        if self.room is not None:
            samples = acoustics.reverberate(samples, self.room)
        if self.noise is not None:
            samples = acoustics.mix(samples, self.noise, self.snr_db)
        if self.microphone is not None:
            samples = acoustics.colour(np.random.default_rng(self.microphone), samples)
        if self.telephone:
            return label(analyze(acoustics.telephone(samples), 8000), utterance.phones)
        return label(analyze(samples, rate), utterance.phones, self.pace)
