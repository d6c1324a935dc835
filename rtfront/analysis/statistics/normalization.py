"""Formants on scales that let speakers be compared."""

import numpy as np

from rtfront.analysis.statistics.bark import bark

METHODS = ("lobanov", "nearey", "bark")
# These place a formant among its speaker's others, so they need enough of those.
BY_SPEAKER = ("lobanov", "nearey")
_ROUNDING = 0.01  # of a normalized value, by a spreadsheet
# A scale is sought among the lines through pairs of so many rows, and tried on so many.
_ROWS_PAIRED, _MOST_ROWS = 16, 1000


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


def agree(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return np.isclose(one, other, rtol=0, atol=_ROUNDING, equal_nan=True)


def renewed(
    method: str, hertz: np.ndarray, speakers: np.ndarray, stored: np.ndarray, earlier: np.ndarray
) -> np.ndarray:
    """Normalizes `hertz` in place of `stored`, which was made from most of the `earlier` values.

    Values that normalize to themselves were made from just these rows, and are made afresh.
    Other speakers' scales came from vowels that have no row here, and are kept.
    """
    scaled = normalized(method, hertz, speakers)
    if method not in BY_SPEAKER:
        return scaled
    in_part = ~agree(normalized(method, stored, speakers), stored).all(axis=1)
    for speaker in np.unique(speakers[in_part]):
        rows = np.flatnonzero(speakers == speaker)
        for n in range(scaled.shape[1]):
            kept = _on_same_scale(hertz[rows, n], earlier[rows, n], stored[rows, n])
            scaled[rows, n] = scaled[rows, n] if kept is None else kept
    return scaled


def _on_same_scale(hertz: np.ndarray, earlier: np.ndarray, stored: np.ndarray) -> np.ndarray | None:
    """One speaker's scale of one formant is a straight line: that on which most of the rows lie."""
    known = np.flatnonzero(np.isfinite(earlier + stored))
    known = known[np.argsort(stored[known])][:: 1 + len(known) // _MOST_ROWS]
    x, y = earlier[known], stored[known]
    if len(set(x.tolist())) < 2:
        return np.where(hertz == earlier, stored, np.nan)
    some = np.linspace(0, len(x) - 1, _ROWS_PAIRED).astype(int)
    a, b = some[np.array(np.nonzero(x[some, None] < x[some]))]
    slopes = (y[b] - y[a]) / (x[b] - x[a])
    levels = y[a] - slopes * x[a]
    misses = np.abs(levels[:, None] + slopes[:, None] * x - y)
    misses = np.quantile(misses, 0.5, axis=1, method="higher")
    if not len(misses) or misses[best := misses.argmin()] > _ROUNDING:
        return None
    on_line = levels[best] + slopes[best] * hertz
    return np.where((hertz == earlier) & agree(on_line, stored), stored, on_line)


def _means(values: np.ndarray, speakers: np.ndarray, lost: int = 0) -> np.ndarray:
    """For each value, its speaker's mean, with `lost` degrees of freedom."""
    means = [
        np.bincount(speakers, np.nan_to_num(v)) / (np.bincount(speakers, np.isfinite(v)) - lost)
        for v in values.T
    ]
    return np.column_stack(means)[speakers]
