"""Changes the rate of sound, mostly to the 16 kHz that the kernels work at."""

import math
from functools import lru_cache

import numpy as np

from rtfront._kernels.resample import resample

RATE = 16000
# The filter reaches this many samples of the slower rate each way: 1 ms, or 2 ms from 8 kHz.
_REACH = 16
# An odd rate has thousands of distinct phases. The nearest of this many is within -60 dB.
_MOST_PHASES = 1024


def bessel(square: np.ndarray | float) -> np.ndarray:
    """I0 of a number up to 10, from its square. With `np.i0`, commands start 4 ms later."""
    return np.polyval([1 / (2**k * math.factorial(k)) ** 2 for k in range(22, -1, -1)], square)


@lru_cache(maxsize=16)
def filter_phases(sample_rate: int, wanted: int = RATE) -> np.ndarray:
    """A Kaiser-windowed sinc, laid out as cext/common/resampler.pxd describes."""
    if sample_rate == wanted:
        return np.ones((2, 1), np.float32)
    stretch = max(1.0, sample_rate / wanted)
    half = 8 * math.ceil(_REACH * stretch / 8)  # whole vectors of taps
    count = min(wanted // math.gcd(wanted, sample_rate), _MOST_PHASES)
    offsets = np.arange(1 - half, half + 1) - np.arange(count + 1)[:, None] / count
    taps = np.sinc(offsets / stretch) * bessel(49 * (1 - (offsets / half) ** 2))
    return (taps / taps.sum(axis=1, keepdims=True)).astype(np.float32)


def to_working_rate(samples: np.ndarray, sample_rate: int) -> np.ndarray:
    """A whole mono float32 segment at 16 kHz, with no delay."""
    if sample_rate == RATE:
        return samples
    phases = filter_phases(sample_rate)
    half = phases.shape[1] // 2
    # Holding the ends, rather than padding with zeros, keeps a DC offset from becoming a click.
    padded = np.empty(len(samples) + 2 * half, np.float32)
    padded[: half - 1], padded[-half - 1 :] = samples[0], samples[-1]
    padded[half - 1 : -half - 1] = samples
    out = np.empty(len(samples) * RATE // sample_rate, np.float32)
    resample(padded, phases, sample_rate, RATE, out)
    return out


class Resampler:
    """Of float32 blocks of (frames, channels), with no shift in time. It holds a few back."""

    def __init__(self, sample_rate: int, wanted: int, channels: int) -> None:
        self._rates, self._phases = (sample_rate, wanted), filter_phases(sample_rate, wanted)
        self._half = self._phases.shape[1] // 2
        self._held = np.zeros((channels, self._half - 1), np.float32)
        self._received = self._made = 0

    def feed(self, samples: np.ndarray) -> np.ndarray:
        (given, wanted), first = self._rates, self._made
        held = np.ascontiguousarray(np.hstack([self._held, samples.T]))
        self._received += len(samples)
        self._made = max(0, -((self._half - self._received) * wanted // given))  # rounded up
        out = np.empty((len(held), self._made - first), np.float32)
        for channel, made in zip(held, out, strict=True):
            resample(channel, self._phases, given, wanted, made, first)
        self._held = held[:, self._made * given // wanted - first * given // wanted :]
        return np.ascontiguousarray(out.T)
