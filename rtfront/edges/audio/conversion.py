"""Gives a microphone that took another's place the stream's sample rate and channels."""

import math
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

_LOBES = 16  # of the filter, on each side
_PHASES = 2048  # of the filter, between two samples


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
            self._resampler = _Resampler(given, wanted.sample_rate)

    def frames(self, given: int) -> int:
        return round(given * self._wanted.sample_rate / self._given.sample_rate)

    def convert(self, samples: np.ndarray) -> np.ndarray:
        if self._resampler:
            step = self._given.sample_rate // 10  # so that a backlog takes little memory
            pieces = np.split(samples, range(step, len(samples), step))
            samples = np.concatenate([self._resampler.feed(piece) for piece in pieces])
        return samples if self._given.channels == self._wanted.channels else samples @ self._mix


class _Resampler:
    """The analysis has a faster one, but it gives only 16 kHz."""

    def __init__(self, given: Format, sample_rate: int) -> None:
        self._rates = given.sample_rate, sample_rate
        cutoff = min(1, sample_rate / given.sample_rate)
        reach = self._reach = math.ceil(_LOBES / cutoff)
        distance = np.arange(1 - reach, reach + 1) - np.arange(_PHASES)[:, None] / _PHASES
        weights = np.sinc(cutoff * distance) * np.cos(np.pi / 2 / reach * distance) ** 2
        self._weights = (weights / weights.sum(axis=1, keepdims=True)).astype(np.float32)
        self._held = np.zeros((given.channels, 2 * reach), np.float32)
        self._received = self._made = 0

    def feed(self, samples: np.ndarray) -> np.ndarray:
        (given, wanted), reach = self._rates, self._reach
        held, held_from = np.hstack([self._held, samples.T]), self._received - 2 * reach
        self._held, self._received = held[:, -2 * reach :], self._received + len(samples)
        stop = max(0, -((reach - self._received) * wanted // given))  # rounded up
        whole, part = np.divmod(np.arange(self._made, stop) * given, wanted)
        self._made = stop
        windows = sliding_window_view(held, 2 * reach, axis=1)[:, whole + 1 - reach - held_from]
        return np.einsum("cft,ft->fc", windows, self._weights[part * _PHASES // wanted], order="C")
