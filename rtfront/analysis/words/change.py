"""Finds where one sound turns into the next, to a fraction of a frame."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from rtfront.analysis.sound.resampling import RATE

_HOP, _WINDOW, _BANDS = 80, 256, 28
_STEP = _HOP / RATE
# The bands below 500 Hz, in which a voice shows before anything else.
_VOICE_BANDS = 4
# Steps on each side: for any change, and for the start of a voice.
_REACH, _VOICE_REACH = 12, 5


def changes(sound: np.ndarray, times: np.ndarray, voice_starts: np.ndarray) -> np.ndarray:
    """For each of some ascending times, where the spectrum changes between it and its neighbours.

    That is the mean of where it has gone half of the way, and of where it moves fastest. Where
    `voice_starts`, only the rise of the lowest bands counts, or a burst would take the boundary.
    """
    spectra, places = _spectra(sound), times / _STEP
    middles = (places[1:] + places[:-1]) / 2
    reach = np.where(voice_starts, _VOICE_REACH, _REACH)
    first = np.maximum(np.append(0, middles), places - reach).round().astype(int)
    last = np.minimum(np.append(middles, len(spectra)), places + reach).round().astype(int)
    steps, rows = np.arange(2 * _REACH + 1), np.arange(len(times))[:, None]
    lengths = (last - first).clip(0, steps[-1])[:, None]
    # With one more spectrum on each side, for the slope.
    near = spectra.take(first[:, None] + np.arange(-1, len(steps) + 1), axis=0, mode="clip")
    before, after = near[:, :3].mean(axis=1), near[rows, lengths + np.arange(3)].mean(axis=1)
    direction = np.where(voice_starts[:, None], np.arange(_BANDS) < _VOICE_BANDS, after - before)
    along = np.einsum("tsb,tb->ts", near - before[:, None], direction)
    whole_way = np.abs(((after - before) * direction).sum(axis=1, keepdims=True)) + 1e-6
    inside = steps <= lengths
    halfway = ((1 - (along[:, 1:-1] / whole_way).clip(0, 1)) * inside).sum(axis=1) - 0.5
    speeds = (np.maximum(along[:, 2:] - along[:, :-2], 0).astype(float) ** 3 + 1e-9) * inside
    fastest = speeds @ steps / speeds.sum(axis=1)
    return np.where(lengths[:, 0] > 2, (first + (halfway + fastest) / 2) * _STEP, times)


def _spectra(sound: np.ndarray) -> np.ndarray:
    """Mel bands in dB. Row n is centred on n steps."""
    bright = np.pad(np.diff(sound), (_WINDOW // 2 + 1, _WINDOW // 2))
    window, bands = _filters()
    spectra = np.fft.rfft(sliding_window_view(bright, _WINDOW)[::_HOP] * window)
    power = np.square(spectra.view(np.float32)) @ bands
    # Far below the speech there is only noise, or the room's echo dying away.
    return 10 * np.log10(power + np.float32(1e-4) * power.mean() + np.float32(1e-20))


@cache
def _filters() -> tuple[np.ndarray, np.ndarray]:
    """A window, and each band's weights of the real and imaginary parts."""
    edges = 700 * np.expm1(np.linspace(np.log1p(100 / 700), np.log1p(7000 / 700), _BANDS + 2))
    hertz = np.fft.rfftfreq(_WINDOW, 1 / RATE).repeat(2)
    bands = [np.interp(hertz, edges[n : n + 3], [0, 1, 0]) for n in range(_BANDS)]
    return np.hanning(_WINDOW).astype(np.float32), np.array(bands, np.float32).T
