"""Coefficients for the band filters, in closed form: importing scipy.signal takes a second."""

import numpy as np

from rtfront._kernels.stream import BAND_COUNT, ENERGY_RUN
from rtfront.analysis.sound.resampling import RATE

# Where F1 lies, so its energy peaks where the mouth is most open.
LANDMARK_BAND = (300.0, 900.0)


def band_poles(landmark_band: tuple[float, float] = LANDMARK_BAND) -> np.ndarray:
    """The landmark band, then mel-spaced bands that end below where resamplers roll off."""
    edges = 700 * np.expm1(np.linspace(np.log1p(80 / 700), np.log1p(7000 / 700), BAND_COUNT))
    low = _warp(np.r_[landmark_band[0], edges[:-1]])
    high = _warp(np.r_[landmark_band[1], edges[1:]])
    # A second-order Butterworth low-pass, moved to each band and through the bilinear transform.
    half = np.exp(0.75j * np.pi) * (high - low) / 2
    analogue = half + np.array([[1], [-1]]) * np.sqrt(half**2 - low * high)
    first, second = (1 + analogue) / (1 - analogue)
    gain = (high - low) ** 2 / np.prod(np.abs(1 - analogue) ** 2, axis=0)
    rows = [-2 * first.real, np.abs(first) ** 2, -2 * second.real, np.abs(second) ** 2, gain**2]
    return np.array(rows, np.float32)


def high_pass() -> np.ndarray:
    """Rows of b0, b1, b2, a1, a2: nulls at 0, 50 and 60 Hz, and a corner near 90 Hz."""
    zeros = np.exp(2j * np.pi * np.array([50, 60]) / RATE)
    poles = np.exp(2 * np.pi * 80 / RATE * np.exp(1j * np.pi * np.array([5, 7]) / 8))
    notches = [
        [1, -2 * zero.real, 1, -2 * pole.real, abs(pole) ** 2]
        for zero, pole in zip(zeros, poles, strict=True)
    ]
    return np.array([[1, -1, 0, -0.99, 0], *notches])


def energy_window() -> np.ndarray:
    """Howitt's 6 ms window, taken every 1 ms and averaged over 15 frames, as one 20 ms window."""
    every_millisecond = np.arange(14 * 16 + 1) % 16 == 0
    window = np.convolve(np.hamming(96) ** 2, every_millisecond)
    return (window / window.sum()).reshape(-1, ENERGY_RUN).mean(axis=1).astype(np.float32)


def _warp(hertz: np.ndarray) -> np.ndarray:
    return np.tan(np.pi * hertz / RATE)
