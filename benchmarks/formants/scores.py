"""Turns estimates into the figures of docs/accuracy.md."""

from collections.abc import Iterable

import numpy as np

from rtfront import Formants, VowelEnd

MISSING = 500  # Hz of error for a formant that an estimator did not give


def fields(found: Iterable[Formants | VowelEnd], pattern: str) -> np.ndarray:
    """(tokens, 3) of a field such as "f{}" for F1 to F3, with NaN for None."""
    return np.array([[getattr(f, pattern.format(n)) for n in (1, 2, 3)] for f in found], float)


def mean_error(estimates: np.ndarray, truth: np.ndarray) -> np.ndarray:
    errors = np.where(np.isnan(estimates), MISSING, np.abs(estimates - truth))
    return errors.mean(axis=0, where=np.isfinite(truth))


def within(estimates: np.ndarray, truth: np.ndarray, tolerance: np.ndarray) -> np.ndarray:
    """The percentage of each formant's estimates that are this near the truth."""
    return 100 * (np.abs(estimates - truth) <= tolerance).mean(axis=0, where=np.isfinite(truth))


def slashed(values: np.ndarray) -> str:
    return "/".join(f"{value:.0f}" for value in values)
