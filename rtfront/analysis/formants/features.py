"""What the formant network sees of a window, and the tables that its kernel works from.

| features | |
|---|---|
| 0-299 | 30 cepstral coefficients for each LPC order from 8 to 17 |
| 300-349 | the DCT of the log spectrum of frames one pitch period long |
| 350-394 | a spectrum below 1.7 kHz that is fine enough to show harmonics |
| 395-426 | the spectrum below 5 kHz of what repeats after a period, which leaves out noise |
| 427-431 | F0, aperiodicity, the window's length, the sharpness of the pulses, the rise in level |

It also gets the poles of 16 LPC analyses, among which it picks.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from rtfront._kernels.segment import Analyzer, tabulate
from rtfront.analysis.resampling import RATE

FEATURE_VERSION = "1"  # that new models are trained on
PAPER_FEATURES = 350

# The (ceiling in Hz, order) of each analysis. No one of them suits every voice.
_BANDS = (
    *((ceiling, 10) for ceiling in (4500, 5000, 5500, 6000, 6600)),
    *((ceiling, 14) for ceiling in (5500, 6800, 8000)),
    (5000, 12),
    (3500, 8),
    (4000, 10),
)
_HALVES = ((4000, 10), (4000, 10))  # early and late, for slopes
_BETWEEN_PULSES = ((4000, 8), (4000, 10), (4000, 12))
LANES = _BANDS + _HALVES + _BETWEEN_PULSES


def _low_pass(offsets: np.ndarray, cutoff: float, reach: float, beta: float) -> np.ndarray:
    """A Kaiser-windowed sinc, with its cutoff as a fraction of half the rate."""
    inside = np.maximum(1 - (offsets / reach) ** 2, 0)
    window = (np.i0(beta * np.sqrt(inside)) - 1) / (np.i0(beta) - 1)
    return cutoff * np.sinc(cutoff * offsets) * window


def _bands() -> np.ndarray:
    """Resamples an autocorrelation to each band's rate, which is cheaper than doing so to sound."""
    lags = np.arange(64)[:, None, None]
    cutoffs = np.array([ceiling for ceiling, _ in _BANDS]) / (RATE / 2)
    wanted = np.arange(15)[:, None] / cutoffs
    matrix = _low_pass(lags - wanted, cutoffs, 42, 9) + _low_pass(lags + wanted, cutoffs, 42, 9)
    matrix[0] /= 2
    return np.pad(matrix.reshape(64, -1), [(0, 0), (0, 192 - wanted.size)])


def _analyzer() -> Analyzer:
    bins, taps = np.arange(64), np.arange(-32, 33)
    # Pitch is clearest in the lowest harmonics, once rumble and hum are gone.
    rumble = _low_pass(taps, 1e-3, 33, 3)
    pitch_band = _low_pass(taps, 700 / 4000, 7, 3)
    dct = np.cos(np.pi * (bins[:, None] + 0.5) * bins / 64) / 64
    waves = np.exp(2j * np.pi * np.outer(np.arange(128), 250 + 150 * bins[:32]) / RATE)
    tables = {
        "bands": _bands(),
        "half_band": _low_pass(np.arange(-12, 12), 0.5, 13, 4).reshape(-1, 2).T,
        "pitch_band": pitch_band / pitch_band.sum() - rumble / rumble.sum(),
        "lag_window": np.cos(np.pi / 2 * np.arange(128) / 128) ** 2,
        "harmonic_cosines": np.cos(2 * np.pi * np.outer(np.arange(162), 80 + 36 * bins) / 8000),
        "period_cosines": np.cos(np.pi * np.outer(np.arange(320), bins + 0.5) / 64),
        "repeat_waves": np.hstack([waves.real, waves.imag]) * np.hanning(128)[:, None],
        "dct": dct,
    }
    return Analyzer(lanes=LANES, **{k: v.astype(np.float32).ravel() for k, v in tables.items()})


class Extractor(NamedTuple):
    """From windows to features, poles and voice, and from those poles to the network's table."""

    describe: Callable[[np.ndarray], tuple[np.ndarray, np.ndarray, np.ndarray]]
    tabulate: Callable[[np.ndarray], np.ndarray]


# Users keep adapted models, and those hold a core that was trained on these very numbers. To
# change them, add a version and go on computing the old one for the files that name it.
EXTRACTORS = {"1": Extractor(_analyzer().describe, tabulate)}
describe = EXTRACTORS[FEATURE_VERSION].describe
