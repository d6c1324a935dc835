"""The spectral moments of a fricative or a burst, as Praat defines them with a power of 2."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from rtfront.analysis.sound.excerpt import excerpt
from rtfront.analysis.sound.samples import check_rate

# A burst's window is centred on the release, where it weighs most.
BURST_WINDOW = 0.02
_SHORTEST = 0.005
_hamming = lru_cache(maxsize=32)(np.hamming)  # live phones have few lengths


@dataclass(frozen=True, slots=True)
class Moments:
    """Of the power spectrum, from 0 to half the sample rate."""

    # In Hz.
    centre_of_gravity: float
    spread: float
    skewness: float
    # 0 for a Gaussian shape.
    kurtosis: float


def fricative_moments(
    samples: ArrayLike, sample_rate: int, start: float, end: float
) -> Moments | None:
    """Through a Hamming window from `start` to `end`. None for silence, or under 5 ms."""
    rate = check_rate(sample_rate)
    return moments_of(excerpt(samples, rate, start, end)[0], rate)


def burst_moments(samples: ArrayLike, sample_rate: int, release: float) -> Moments | None:
    """Of the 20 ms around a release."""
    half = BURST_WINDOW / 2
    return fricative_moments(samples, sample_rate, release - half, release + half)


def moments_of(sound: np.ndarray, sample_rate: int) -> Moments | None:
    """Of one channel, without its mean, so that a recorder's offset is no part of the sound."""
    if len(sound) < _SHORTEST * sample_rate or sound.min() == sound.max():
        return None
    size = 1 << (len(sound) - 1).bit_length()
    spectrum = np.fft.rfft((sound - sound.mean(dtype=float)) * _hamming(len(sound)), size)
    power = spectrum.real**2 + spectrum.imag**2
    power /= power.sum()
    hertz = np.arange(len(power)) * (sample_rate / size)
    centre = float(power @ hertz)
    off = hertz - centre
    weighted = power * off * off
    variance = float(weighted.sum())
    skewness = float(weighted @ off) / variance**1.5
    kurtosis = float(weighted @ (off * off)) / variance**2 - 3
    return Moments(
        round(centre, 1), round(variance**0.5, 1), round(skewness, 3), round(kurtosis, 3)
    )
