"""Version 2 of the features. Users' adapted models name it, so change no number here.

Nor in features-2-pitch.npz, the weights by which they choose F0.

| features | |
|---|---|
| 0-59 | 20 cepstral coefficients for each of three of the LPC analyses |
| 60-87 | a coarse spectrum of the whole band |
| 88-129 | the spectrum below 4 kHz of frames one pitch period long, which shows no harmonics |
| 130-175 | a spectrum below 1.7 kHz that is fine enough to show harmonics |
| 176-207 | the spectrum below 4 kHz of what repeats after a period, which leaves out noise |
| 208-210 | F0, aperiodicity, and the probability that F0 is right |
| 211-213 | the window's length, the sharpness of the pulses, and the rise in level |
"""

import numpy as np

from rtfront._kernels.features_2 import FEATURES, Analyzer
from rtfront.analysis.formants.lanes import LANES, flattened, lane_tables
from rtfront.analysis.formants.pitch import pitch_finder
from rtfront.analysis.sound.resampling import RATE

__all__ = ["DECIDES_VOICING", "FEATURES", "describe", "poles"]

DECIDES_VOICING = True


def _cosines(lags: int, hertz: np.ndarray, rate: int) -> np.ndarray:
    """With Bohman's window, whose spectrum is never negative."""
    x = np.arange(lags) / lags
    window = (1 - x) * np.cos(np.pi * x) + np.sin(np.pi * x) / np.pi
    return window[:, None] * np.cos(2 * np.pi * np.outer(np.arange(lags), hertz) / rate)


def _analyzer() -> Analyzer:
    bins = np.arange(64)
    waves = np.exp(2j * np.pi * np.outer(bins, 200 + 118 * bins[:32]) / (RATE // 2))
    tables = {
        "envelope_cosines": _cosines(32, 100 + 280 * bins, RATE),
        "low_envelope_cosines": np.cos(2 * np.pi * np.outer(bins, 100 + 90 * bins) / (RATE // 2)),
        "harmonic_cosines": _cosines(128, 80 + 36 * bins, RATE // 2),
        "repeat_waves": np.hstack([waves.real, waves.imag]) * np.hanning(66)[1:-1, None],
    }
    cepstral_lanes = [LANES.index(lane) for lane in ((8000, 14), (5500, 14), (4000, 12))]
    return Analyzer(lanes=LANES, cepstral_lanes=cepstral_lanes, **flattened(lane_tables() | tables))


_describe, _find_pitches = _analyzer().describe, pitch_finder().find


def describe(
    windows: np.ndarray, pitches: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`pitches` may come from more of the sound than the windows hold."""
    return _describe(windows, _find_pitches(windows) if pitches is None else pitches)


def poles(windows: np.ndarray) -> np.ndarray:
    return _describe(windows, None)[1]
