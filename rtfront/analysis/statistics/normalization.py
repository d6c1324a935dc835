"""Formants on scales that let speakers be compared."""

import numpy as np

from rtfront.analysis.statistics.bark import bark

METHODS = ("lobanov", "nearey", "bark")
# These place a formant among its speaker's others, so they need enough of those.
BY_SPEAKER = ("lobanov", "nearey")


def normalized(method: str, hertz: np.ndarray, speakers: np.ndarray) -> np.ndarray:
    """(rows, 3) from F1 to F3, with NaN for what is missing. `speakers` are numbers from 0."""
    with np.errstate(invalid="ignore", divide="ignore"):
        if method == "bark":
            return bark(hertz)
        if method == "nearey":
            return hertz / np.exp(_means(np.log(hertz), speakers).mean(axis=1, keepdims=True))
        departures = hertz - _means(hertz, speakers)
        deviations = np.sqrt(_means(departures**2, speakers, lost=1))
        return departures / np.where(deviations > 1e-9, deviations, np.nan)


def on_same_scale(
    hertz: np.ndarray, earlier: np.ndarray, scaled: np.ndarray, speakers: np.ndarray
) -> np.ndarray:
    """Normalizes `hertz` as the `earlier` values of its rows were `scaled`.

    For each speaker and formant, both methods of `BY_SPEAKER` are a straight line.
    """
    with np.errstate(invalid="ignore", divide="ignore"):
        known = np.where(np.isfinite(scaled), earlier, np.nan)
        centre, level = _means(known, speakers), _means(scaled, speakers)
        spread = _means((known - centre) ** 2, speakers)
        slope = _means((known - centre) * (scaled - level), speakers) / spread
        return np.where(hertz == earlier, scaled, level + slope * (hertz - centre))


def _means(values: np.ndarray, speakers: np.ndarray, lost: int = 0) -> np.ndarray:
    """For each value, its speaker's mean, with `lost` degrees of freedom."""
    means = [
        np.bincount(speakers, np.nan_to_num(v)) / (np.bincount(speakers, np.isfinite(v)) - lost)
        for v in values.T
    ]
    return np.column_stack(means)[speakers]
