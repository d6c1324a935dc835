"""Gives a microphone that took another's place the stream's sample rate and channels."""

import math
from typing import NamedTuple

import numpy as np

_LOBES = 16  # of the filter, on each side


class Format(NamedTuple):
    sample_rate: int
    channels: int


class Conversion:
    """With `keep_apart`, channels for which there is no room are dropped instead of mixed in."""

    def __init__(self, given: Format, wanted: Format, *, keep_apart: bool = False) -> None:
        self._given, self._wanted = given, wanted
        self._mix = np.zeros((given.channels, wanted.channels), np.float32)
        for channel in range(wanted.channels if keep_apart else max(self._mix.shape)):
            self._mix[channel % given.channels, channel % wanted.channels] = 1
        self._mix /= self._mix.sum(axis=0)
        self._cutoff = min(1, wanted.sample_rate / given.sample_rate)
        self._reach = math.ceil(_LOBES / self._cutoff)
        self._held = np.zeros((self._reach, wanted.channels), np.float32)
        self._held_from = -self._reach
        self._made = 0

    def frames(self, given: int) -> int:
        return round(given * self._wanted.sample_rate / self._given.sample_rate)

    def convert(self, samples: np.ndarray) -> np.ndarray:
        if self._given.channels != self._wanted.channels:
            samples = samples @ self._mix
        if self._given.sample_rate != self._wanted.sample_rate:
            step = self._given.sample_rate // 10  # so that a backlog takes little memory
            pieces = np.split(samples, range(step, len(samples), step))
            samples = np.concatenate([self._resample(piece) for piece in pieces])
        return samples

    def _resample(self, samples: np.ndarray) -> np.ndarray:
        """The analysis has a faster resampler, but it gives only 16 kHz."""
        held = np.concatenate([self._held, samples])
        given, wanted, reach = self._given.sample_rate, self._wanted.sample_rate, self._reach
        stop = max(self._made, (self._held_from + len(held) - reach) * wanted // given)
        whole, part = np.divmod(np.arange(self._made, stop, dtype=np.int64) * given, wanted)
        taps = np.arange(1 - reach, reach + 1)
        distance = (taps - part[:, None] / wanted).astype(np.float32)
        weights = np.sinc(self._cutoff * distance) * np.cos(np.pi / 2 / reach * distance) ** 2
        weights /= weights.sum(axis=1, keepdims=True)
        made = np.einsum("ft,ftc->fc", weights, held[whole[:, None] + taps - self._held_from])
        passed = stop * given // wanted - reach - self._held_from
        self._held, self._held_from, self._made = held[passed:], self._held_from + passed, stop
        return made
