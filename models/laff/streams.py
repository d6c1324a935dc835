"""Runs of vowels as a detector may meet them, with changes of speaker and unknown cues."""

from dataclasses import dataclass

import numpy as np

from models.acoustics import Rng
from models.laff.hearing import Heard
from rtfront.analysis.laff.cues import CUES, cues
from rtfront.analysis.laff.features import VOWELS

LENGTH = 16
UNLABELLED = len(VOWELS)
_NUMBERS = {name: number for number, name in enumerate(VOWELS)}
_F0, _F1, _F4 = (CUES.index(name) for name in ("f0", "f1", "f4"))
_CONTRACT = np.isin(CUES, ["f0", "f1", "f2", "f3", "f4", "confidence"])
_OF_THE_PAST = np.isin(CUES, ["since_previous", "level_step"])


@dataclass(frozen=True)
class Session:
    """The cues and vowel numbers of one speaker in one setting."""

    cues: np.ndarray
    vowels: np.ndarray

    @classmethod
    def of(cls, recordings: list[Heard]) -> "Session":
        rows = [
            cues(landmark, heard[i - 1][0] if i else None)
            for heard in recordings
            for i, (landmark, _) in enumerate(heard)
        ]
        vowels = [_NUMBERS.get(name or "", UNLABELLED) for heard in recordings for _, name in heard]
        return cls(np.array(rows), np.array(vowels))

    def draw(self, rng: Rng, count: int, in_order: bool) -> tuple[np.ndarray, np.ndarray]:
        size = len(self.vowels)
        if rng.random() < 0.15:  # a drill on one vowel must not shift what that vowel is taken for
            picks = rng.choice(np.flatnonzero(self.vowels == rng.choice(self.vowels)), count)
        elif in_order:
            picks = (rng.integers(size) + np.arange(count)) % size
        else:
            picks = rng.integers(size, size=count)
        return _vary(rng, self.cues[picks], in_order), self.vowels[picks]


def _vary(rng: Rng, values: np.ndarray, in_order: bool) -> np.ndarray:
    """Makes a new voice, and hides cues as a narrow band, a whisper or a hand-built record do."""
    size = rng.normal(0, 0.03)
    values[:, _F0] *= np.exp(2 * size + rng.normal(0, 0.3 if rng.random() < 0.2 else 0.08))
    values[:, _F1 : _F4 + 1] *= np.exp(size + rng.normal(0, 0.015, 4))
    values[:, _F0 : _F4 + 1] *= np.exp(rng.normal(0, 0.015, (len(values), 5)))
    bare, whisper, narrow, patchy, hurried = rng.random(5) < (0.1, 0.03, 0.05, 0.05, 0.15)
    if hurried and not in_order:  # single words, one straight after another
        values[:, _OF_THE_PAST] = rng.normal((0.43, 0), (0.04, 3), (len(values), 2))
    if bare:
        values[:, ~_CONTRACT] = np.nan
    if whisper:
        values[:, _F0] = np.nan
    if narrow:
        values[:, np.isin(CUES, ["f4", "b4", "f4_uncertainty"])] = np.nan
    if patchy:
        values[rng.random(values.shape) < rng.random((len(values), 1)) ** 2] = np.nan
    return values


def draw_stream(rng: Rng, sessions: list[Session], in_order: bool) -> tuple[np.ndarray, np.ndarray]:
    """LENGTH vowels. The speaker changes in a third of the streams."""
    turn = int(rng.integers(3, LENGTH - 2)) if rng.random() < 1 / 3 else LENGTH
    turns = [
        sessions[rng.integers(len(sessions))].draw(rng, count, in_order)
        for count in (turn, LENGTH - turn)
        if count
    ]
    values, vowels = zip(*turns, strict=True)
    return np.concatenate(values), np.concatenate(vowels)
