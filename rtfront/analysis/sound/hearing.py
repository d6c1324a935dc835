"""What the network hears on each channel of a whole recording, every 10 ms."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rtfront._kernels.samples import formant_reliefs
from rtfront._kernels.stream import FRAME_SAMPLES, FRAMES_KEPT
from rtfront.analysis.sound.resampling import RATE
from rtfront.analysis.sound.samples import as_block
from rtfront.analysis.stream.intake import Intake

STEP = FRAME_SAMPLES / RATE


class Hearing(NamedTuple):
    """Arrays of (frames, channels). Frame n lasts from n steps to n + 1."""

    vowel: np.ndarray  # the probability of one
    speech: np.ndarray
    level: np.ndarray  # dB around F1
    relief: np.ndarray  # from 0 to 1: how plainly there are formants
    clipped: np.ndarray  # (channels,): the share of the samples that are at full scale


def hear(blocks: Iterable[ArrayLike], rate: int, channel: int | None = None) -> Hearing:
    """Of every channel, or only of this one. There must be some sound."""
    ears: list[_Ear] = []
    for block in blocks:
        samples = as_block(block, channel)
        ears = ears or [_Ear(rate) for _ in samples.T]
        for ear, own in zip(ears, samples.T, strict=True):
            ear.hear(np.ascontiguousarray(own))
    vowel, speech, level, relief = np.stack([ear.finish() for ear in ears], axis=2)
    return Hearing(vowel, speech, level, relief, np.array([ear.clipped for ear in ears]))


def totals(values: np.ndarray, times: np.ndarray) -> np.ndarray:
    """The integral of one value for each frame, from the sound's start until each of the times."""
    sums = np.append(0, values.cumsum(dtype=float)) * STEP
    return np.interp(times, np.arange(len(sums)) * STEP, sums)


def means(values: np.ndarray, spans: np.ndarray) -> np.ndarray:
    """Over each (start, end) in seconds. What lies beyond the sound counts as 0."""
    return np.diff(totals(values, spans))[:, 0] / np.diff(spans)[:, 0]


class _Ear:
    def __init__(self, rate: int) -> None:
        self._intake = Intake(rate)
        self._parts: list[np.ndarray] = []
        self.clipped = 0.0

    def hear(self, samples: np.ndarray) -> None:
        self.clipped += np.count_nonzero(np.abs(np.abs(samples) - 1) < 1e-3)
        block = self._intake.admit(samples)
        if self._intake.stream:
            self._stream = self._intake.stream
            self._feed(block)

    def finish(self) -> np.ndarray:
        self.clipped /= self._intake.received
        self._feed(self._intake.close(self._stream))
        rows, first = np.concatenate(self._parts, axis=1), self._stream.first_frame
        # The inputs are of the newest sound, and the rest describes that a few frames later.
        rows[3] = np.roll(rows[3], self._intake.detector.band_lag)
        return rows[:, first : max(self._stream.stop_frame, first + 1)]

    def _feed(self, block: np.ndarray) -> None:
        stream, at = self._stream, 0
        while at < len(block):
            before = stream.frame_count
            # The kernel keeps a little over a second.
            at, _ = stream.feed(block, at, min(at + stream.rate, len(block)))
            new = stream.frames.take(np.arange(before, stream.frame_count) % FRAMES_KEPT)
            reliefs = formant_reliefs(np.ascontiguousarray(new["inputs"]))
            self._parts.append(np.array([new["vowel"], new["speech"], new["band"], reliefs]))
