"""Runs of vowels as a detector may meet them, with changes of speaker and unknown cues."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from models.acoustics import Rng
from models.laff.hearing import Heard
from rtfront.analysis.laff.cues import CUES, cues
from rtfront.analysis.laff.features import VOWELS

LENGTH = 20
UNLABELLED = len(VOWELS)
_NUMBERS = {name: number for number, name in enumerate(VOWELS)}
VOICE = [CUES.index(f"f{n}") for n in range(5)]
_OF_THE_PAST = np.isin(CUES, ["since_previous", "level_step"])
_OF_THE_SIZE = np.array([name[1] in "034" for name in CUES])  # F0, F3 and F4
_HIDDEN = (
    (0.1, ~np.isin(CUES, ["f0", "f1", "f2", "f3", "f4", "confidence"])),
    (0.03, np.isin(CUES, ["f0"])),
    (0.05, np.isin(CUES, ["f4", "b4", "f4_uncertainty"])),
)


class Stream(NamedTuple):
    """A row for each vowel. `voices` is laid out as `cues`, and holds its speaker's `voice`."""

    cues: np.ndarray
    vowels: np.ndarray
    voices: np.ndarray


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

    @cached_property
    def voice(self) -> np.ndarray:
        """The speaker's typical F0 to F4."""
        return np.ma.median(np.ma.masked_invalid(self.cues[:, VOICE]), axis=0).filled(np.nan)

    def draw(self, rng: Rng, count: int, in_order: bool) -> Stream:
        size = len(self.vowels)
        if rng.random() < 0.15:  # a drill on one vowel must not shift what that vowel is taken for
            picks = rng.choice(np.flatnonzero(self.vowels == rng.choice(self.vowels)), count)
        elif in_order:
            picks = (rng.integers(size) + np.arange(count)) % size
        else:
            picks = rng.integers(size, size=count)
        values, scale = self.cues[picks], _new_voice(rng)
        values[:, VOICE] *= scale * np.exp(rng.normal(0, 0.015, (count, len(scale))))
        if not in_order and rng.random() < 0.2:  # single words, one straight after another
            values[:, _OF_THE_PAST] = rng.uniform((0.25, -6), (0.5, 6), (count, 2))
        _hide_some(rng, values)
        voices = np.full_like(values, np.nan)
        voices[:, VOICE] = self.voice * scale
        return Stream(values, self.vowels[picks], voices)


def _new_voice(rng: Rng) -> np.ndarray:
    """Factors for F0 to F4. Some people speak or sing far from the pitch that suits their size."""
    size, pitch = rng.normal(0, 0.03), rng.normal(0, 0.3 if rng.random() < 0.2 else 0.08)
    return np.exp([2 * size + pitch, *rng.normal(size, 0.015, 4)])


def _hide_some(rng: Rng, values: np.ndarray) -> None:
    """As a record from another tool, a whisper or a narrow band does."""
    for chance, columns in _HIDDEN:
        if rng.random() < chance:
            values[:, columns] = np.nan
    # A vowel that doesn't show the speaker's size by itself teaches the judge to use its memory.
    if rng.random() < 0.3:
        values[np.ix_(rng.random(len(values)) < 0.4, _OF_THE_SIZE)] = np.nan
    if rng.random() < 0.05:
        values[rng.random(values.shape) < rng.random((len(values), 1)) ** 2] = np.nan


def draw_stream(rng: Rng, sessions: list[Session], in_order: bool) -> Stream:
    """LENGTH vowels. The speaker changes in a third of the streams."""
    turn = int(rng.integers(3, LENGTH - 2)) if rng.random() < 1 / 3 else LENGTH
    turns = [
        sessions[rng.integers(len(sessions))].draw(rng, count, in_order)
        for count in (turn, LENGTH - turn)
        if count
    ]
    return Stream(*map(np.concatenate, zip(*turns, strict=True)))
