"""The 16 LPC analyses among whose poles the network picks. Every stored model relies on them."""

import numpy as np

from rtfront.analysis.sound.resampling import RATE, bessel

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


def low_pass(offsets: np.ndarray, cutoff: float, reach: float, beta: float) -> np.ndarray:
    """A Kaiser-windowed sinc, with its cutoff as a fraction of half the rate."""
    inside = np.maximum(1 - (offsets / reach) ** 2, 0)
    window = (bessel(beta * beta * inside) - 1) / (bessel(beta * beta) - 1)
    return cutoff * np.sinc(cutoff * offsets) * window


def _bands() -> np.ndarray:
    """Resamples an autocorrelation to each band's rate, which is cheaper than doing so to sound."""
    lags = np.arange(64)[:, None, None]
    cutoffs = np.array([ceiling for ceiling, _ in _BANDS]) / (RATE / 2)
    wanted = np.arange(15)[:, None] / cutoffs
    matrix = low_pass(lags - wanted, cutoffs, 42, 9) + low_pass(lags + wanted, cutoffs, 42, 9)
    matrix[0] /= 2
    return np.pad(matrix.reshape(64, -1), [(0, 0), (0, 192 - wanted.size)])


def lane_tables() -> dict[str, np.ndarray]:
    half_band = low_pass(np.arange(-12, 12), 0.5, 13, 4).reshape(-1, 2).T
    return {"bands": _bands(), "half_band": half_band}


def flattened(tables: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {name: table.astype(np.float32).ravel() for name, table in tables.items()}
