"""A formant's track through a labelled vowel, and its shape as coefficients of cosines."""

from typing import NamedTuple

import numpy as np

from rtfront._kernels.readings import FIELDS
from rtfront.analysis.formants.model import FormantModel
from rtfront.analysis.formants.segments import LONGEST_POINT, SHORTEST_POINT, SILENCE
from rtfront.analysis.sound.resampling import RATE

STEP = 0.01  # seconds
MOST_COEFFICIENTS = 8  # and the fewest frames of a track
_F1, _B1, _LEVEL = map(FIELDS.index, ("f1", "b1", "level"))


class Track(NamedTuple):
    """An item for each frame. NaN is for silence, and for what is above the recorded band."""

    hertz: np.ndarray  # F1 to F4
    bandwidths: np.ndarray
    level: np.ndarray


def dct(tracks: np.ndarray, count: int) -> np.ndarray:
    """(count, formants) from (frames, formants) at even steps through a vowel.

    As in fasttrackpy, this is a least-squares fit of √2 and 2 cos(πkx), with x from 0 to 1. So
    the mean is √2 times coefficient 0, and none depends on the number of frames. NaNs are left
    out of the fit, and a track with too few values left gets NaNs.
    """
    basis = cosines((np.arange(len(tracks)) + 0.5) / len(tracks), count)
    known = np.isfinite(tracks)
    if known.all() and len(tracks) >= count:
        return basis.T @ tracks / (2 * len(tracks))  # the cosines are orthogonal
    coefficients = np.full((count, tracks.shape[1]), np.nan)
    for formant, frames in enumerate(known.T):
        # Across a long gap the cosines could swing anywhere.
        if frames.sum() >= max(count, 0.7 * len(frames)):
            coefficients[:, formant] = np.linalg.lstsq(basis[frames], tracks[frames, formant])[0]
    return coefficients


def cosines(shares: np.ndarray, count: int) -> np.ndarray:
    """(shares, count): what each coefficient adds to a track, from its start (0) to its end (1)."""
    basis = 2 * np.cos(np.pi * np.outer(shares, np.arange(count)))
    basis[:, 0] = np.sqrt(2)
    return basis


def dct_columns(count: int) -> list[str]:
    """Names for `dct(F1 to F3).T.ravel()`."""
    return [f"f{formant}_dct{k}" for formant in (1, 2, 3) for k in range(count)]


def frame_shares(seconds: float) -> np.ndarray:
    """Where a vowel is tracked, from 0 to 1: at the middles of equal parts of 10 ms or less."""
    count = max(round(seconds / STEP), MOST_COEFFICIENTS)
    return (np.arange(count) + 0.5) / count


def windows_around(sound: np.ndarray, times: np.ndarray, vowel_seconds: float) -> np.ndarray:
    """(times, samples) of a sound at 16 kHz. Short vowels get short windows, as points do."""
    length = round(RATE * (SHORTEST_POINT if vowel_seconds < 0.1 else LONGEST_POINT))
    if len(sound) < length:
        sound = np.pad(sound, (0, length - len(sound)))
    starts = np.clip(np.round(times * RATE).astype(int) - length // 2, 0, len(sound) - length)
    return np.array([sound[start : start + length] for start in starts.tolist()])


def track_many(model: FormantModel, vowels: list[np.ndarray], sample_rate: int) -> list[Track]:
    """Measures the `windows_around` each vowel's frames. `sample_rate` is the recording's."""
    tracks: dict[int, Track] = {}
    for length in {windows.shape[1] for windows in vowels}:
        alike = {n: windows for n, windows in enumerate(vowels) if windows.shape[1] == length}
        readings = np.array(model.measure(np.concatenate([*alike.values()]), sample_rate), float)
        readings[readings[:, _LEVEL] < SILENCE] = np.nan
        for n, windows in alike.items():
            own, readings = readings[: len(windows)], readings[len(windows) :]
            tracks[n] = Track(own[:, _F1 : _F1 + 4], own[:, _B1 : _B1 + 4], own[:, _LEVEL])
    return [tracks[n] for n in range(len(vowels))]
