"""Gives a microphone that took another's place the stream's sample rate and channels."""

from typing import NamedTuple

import numpy as np

from rtfront.analysis.sound.resampling import Resampler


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
        self._resampler = None
        if given.sample_rate != wanted.sample_rate:
            self._resampler = Resampler(given.sample_rate, wanted.sample_rate, given.channels)

    def frames(self, given: int) -> int:
        return round(given * self._wanted.sample_rate / self._given.sample_rate)

    def convert(self, samples: np.ndarray) -> np.ndarray:
        if self._resampler:
            samples = self._resampler.feed(samples)
        return samples if self._given.channels == self._wanted.channels else samples @ self._mix
