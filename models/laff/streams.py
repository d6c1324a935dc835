"""Runs of vowels as a detector may meet them, with changes of speaker and unknown cues."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch

from models.acoustics import Rng
from models.laff.speakers import Speaker
from rtfront.analysis.laff.cues import CUES, cues
from rtfront.analysis.laff.detector import TYPICAL_VOICE, VOICE_SIZE, VOICE_SPREAD
from rtfront.analysis.phones.vowel_chart import VowelSound

LENGTH = 12
VOICE = [CUES.index(f"f{n}") for n in range(VOICE_SIZE)]
_DURATION, _SINCE_ONSET = CUES.index("duration"), CUES.index("since_onset")
_SLOPES = np.array([name.endswith("slope") for name in CUES])
_QUALITY = np.array([name.startswith("quality") for name in CUES])
_OF_THE_PAST = np.isin(CUES, ["since_previous", "level_step"])
_OF_THE_SIZE = np.array([name[1] in "034" for name in CUES]) | _QUALITY  # F0, F3 and F4
_BARE = np.isin(CUES, ["f0", "f1", "f2", "f3", "f4", "confidence", "whole", "duration"])
# The share of streams that lack these cues, as a whisper does.
_HIDDEN = (
    (0.12, _QUALITY),
    (0.03, np.isin(CUES, ["f0"])),
    (0.05, np.isin(CUES, ["f4", "b4", "f4_uncertainty"])),
    (0.12, np.isin(CUES, ["duration"])),
)


class Streams(NamedTuple):
    """By stream and vowel."""

    cues: np.ndarray
    # The speaker's median F0 to F4, each as something like a z-score.
    voices: np.ndarray
    # Indices into the pool's vowels.
    picks: np.ndarray


@dataclass
class Pool:
    """The vowels of one kind of speech, and how many streams of it each batch has."""

    speakers: list[Speaker]
    streams: int
    running: bool  # as against single words
    # From 0, where each token counts the same, to 1, where each letter does.
    evenness: float = 0
    # The share of its streams that have only F0 and the formants, as another tool's records do.
    bare: float = 0.07

    def __post_init__(self) -> None:
        rows: list[tuple[np.ndarray, np.ndarray]] = []
        lengths, doubts, counts = [], [], []
        self.sounds: list[VowelSound | None] = []
        self.languages: list[str] = []
        for speaker in self.speakers:
            before = len(rows)
            for recording in speaker.recordings:
                previous = None
                for landmark, end, phone in recording.vowels():
                    rows.append((cues(landmark, previous), cues(end or landmark)))
                    lengths.append(phone[1] - phone[0] if phone else 0)
                    doubts.append(getattr(phone and phone[2], "doubt", 0))
                    self.sounds.append(speaker.sound(phone))
                    self.languages.append(speaker.language)
                    previous = landmark
            counts += [len(rows) - before] * (len(rows) > before)
        # By vowel, and then at its landmark and as a whole.
        self.cues = np.array(rows, np.float32)
        # A short vowel falls short of its target, and its label is less sure.
        self.trust = np.clip((np.array(lengths) - 0.02) / 0.06, 0.2, 1.3)
        self.trust *= 1 - 0.7 * np.array(doubts)  # the teacher heard another vowel
        self._lax = np.array([bool(sound and sound.letter in "ɪʏʊə") for sound in self.sounds])
        self._counts, self._firsts = np.array(counts), np.cumsum(counts) - counts
        spans = [slice(at, at + n) for at, n in zip(self._firsts, counts, strict=True)]
        measured = torch.from_numpy(self.cues[:, 0, VOICE])
        self._voices = np.array([measured[span].nanmedian(0).values.numpy() for span in spans])
        self._next_alike = np.arange(len(rows))
        for span in spans:
            sounds, indices = np.array(self.sounds[span]), np.arange(span.start, span.stop)
            for sound in set(sounds):
                self._next_alike[indices[sounds == sound]] = np.roll(indices[sounds == sound], 1)

    def draw(self, rng: Rng, count: int) -> Streams:
        """The speaker changes in a third of the streams."""
        places = np.arange(LENGTH)
        turn = np.where(_some(rng, count, 1 / 3), rng.integers(3, LENGTH - 2, count), LENGTH)
        second = (places >= turn[:, None]).astype(int)
        by_turn = np.arange(count)[:, None], second
        sizes = np.sqrt(self._counts)
        speakers = rng.choice(len(sizes), (count, 2), p=sizes / sizes.sum())[by_turn]
        offsets = rng.integers(1 << 20, size=(count, 1 if self.running else LENGTH)) + places
        picks = self._firsts[speakers] + offsets % self._counts[speakers]
        # A drill on one vowel must not shift what that vowel is taken for.
        drills = _some(rng, count, 0.12) & (turn == LENGTH)
        for place in places[1:]:
            picks[drills, place] = self._next_alike[picks[drills, place - 1]]
        values = self.cues[picks, _some(rng, count, 0.45).astype(int)[:, None]]
        scale = _new_voices(rng, (count, 2))[by_turn]
        values[..., VOICE] *= scale * np.exp(rng.normal(0, 0.015, scale.shape))
        voices = self._voices[speakers] * scale
        if self.running:
            _say_with_care(rng, values, voices, self._lax[picks])
        else:
            _say_in_a_row(rng, values)
        _hide_some(rng, values, self.bare)
        voices = np.nan_to_num(np.log(voices / TYPICAL_VOICE) / VOICE_SPREAD)
        return Streams(values, voices.astype(np.float32), picks)


def _some(rng: Rng, count: int, share: float) -> np.ndarray:
    return rng.random(count) < share


def _new_voices(rng: Rng, shape: tuple[int, int]) -> np.ndarray:
    """Factors for F0 to F4. Some people speak or sing far from the pitch that suits their size."""
    size = rng.normal(0, 0.03, (*shape, 1))
    pitch = rng.normal(0, np.where(rng.random(size.shape) < 0.2, 0.3, 0.08))
    return np.exp(np.concatenate([2 * size + pitch, rng.normal(size, 0.015, (*shape, 4))], -1))


def _say_with_care(rng: Rng, values: np.ndarray, voices: np.ndarray, lax: np.ndarray) -> None:
    """Turns some running speech into single words: longer, and further from the centre."""
    careful = _some(rng, len(values), 0.4)
    care = careful[:, None] * np.where(lax, 0.4, 1)  # lax vowels stay short and central
    slower = 1 + care * rng.uniform(0, 1.8, (len(values), 1))
    values[..., _DURATION] *= slower
    values[..., _DURATION][values[..., _DURATION] > 0.5] = np.nan
    values[..., _SINCE_ONSET] *= np.sqrt(slower)
    values[..., _SLOPES] /= slower[..., None] ** 0.7
    wider = (care * rng.uniform(0, 0.22, (len(values), 1)))[..., None]
    # Close vowels can get no closer, so F1 only rises.
    values[..., 1:3] *= np.maximum(values[..., 1:3] / voices[..., 1:3], (1, 0)) ** wider
    values[..., _QUALITY] *= 1 + wider
    first = careful[:, None] & (rng.random(values.shape[:2]) < 0.7)
    values[first[..., None] & _OF_THE_PAST] = np.nan


def _say_in_a_row(rng: Rng, values: np.ndarray) -> None:
    """Some single words come one straight after another."""
    hurried = _some(rng, len(values), 0.2)[:, None] & np.isfinite(values[..., _SINCE_ONSET])
    steps = rng.uniform((0.25, -6), (0.5, 6), (hurried.sum(), 2))
    values[hurried[..., None] & _OF_THE_PAST] = steps.ravel()
    values[..., _DURATION] *= np.exp(rng.normal(0, 0.1, (len(values), 1)))


def _hide_some(rng: Rng, values: np.ndarray, bare: float) -> None:
    count = len(values)
    hidden = np.zeros(values.shape, bool)
    for share, columns in ((bare, ~_BARE), *_HIDDEN):
        hidden[_some(rng, count, share)] |= columns
    # A vowel that doesn't show the speaker's size by itself teaches the network to use its memory.
    hidden[_some(rng, count, 0.25)[:, None] & (rng.random((count, LENGTH)) < 0.4)] |= _OF_THE_SIZE
    for stream in np.flatnonzero(_some(rng, count, 0.05)):
        hidden[stream] |= rng.random(values.shape[1:]) < rng.random((LENGTH, 1)) ** 2
    values[hidden] = np.nan
