"""Other readings of a vowel's F1 to F3, for a person to choose from where the network's is wrong.

They come from the poles of the LPC analyses that the network itself is shown.
"""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from rtfront.analysis.formants import features_2
from rtfront.analysis.formants.lanes import LANES

_LOWEST_POLE, _BROADEST_POLE = 180, 500  # Hz
_SMOOTHING = 7  # frames
_SAME = 0.07  # tracks whose formants all keep within this share of each other's are one reading


class Analysis(NamedTuple):
    name: str
    tracks: np.ndarray  # (frames, 3) Hz


def alternatives(windows: np.ndarray, measured: np.ndarray, usual: np.ndarray) -> list[Analysis]:
    """The (frames, 3) `measured` tracks smoothed, then others that differ, the likeliest first.

    `usual` is F1 to F3 of this vowel as the speaker usually says it, or NaN.
    """
    poles = features_2.poles(windows).astype(float)
    hertz, bandwidths = poles[:, 0], poles[:, 1]  # (frames, poles, lanes)
    narrow = np.where((hertz > _LOWEST_POLE) & (bandwidths < _BROADEST_POLE), hertz, np.nan)
    ranked = []
    for lane, (ceiling, order) in enumerate(LANES):
        raw = np.sort(narrow[:, :, lane], axis=1)[:, :3]
        if np.isfinite(raw).mean(axis=0).min() > 0.7:
            tracks = _smoothed(raw)
            cost = np.nanmean(_apart(raw, tracks)) + np.nansum(_apart(tracks, usual)) / tracks.size
            ranked.append((cost, Analysis(f"LPC {order} / {ceiling}", tracks)))
    candidates = [analysis for _, analysis in sorted(ranked, key=lambda pair: pair[0])]
    if np.isfinite(usual).all():
        candidates.insert(0, Analysis("Nearest usual", _nearest(hertz, bandwidths, usual)))

    if np.isfinite(measured).any(axis=0).all():
        candidates.insert(0, Analysis("Smoothed", _smoothed(measured)))

    chosen: list[Analysis] = []
    for candidate in candidates:
        ascending = (np.diff(candidate.tracks) > 0).all()
        if ascending and not any(_alike(candidate, other) for other in chosen):
            chosen.append(candidate)
    return chosen


def _alike(one: Analysis, other: Analysis) -> bool:
    return one.name == other.name or _apart(one.tracks, other.tracks).mean(axis=0).max() < _SAME


def _nearest(hertz: np.ndarray, bandwidths: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """Each lane votes for its pole nearest to each usual formant. A broad one seems farther off."""
    hertz = hertz + 1e-3
    costs = _apart(hertz, usual[:, None, None, None]) ** 2 + 0.3 * (bandwidths / hertz) ** 2
    votes = np.take_along_axis(hertz[None], costs.argmin(axis=2)[:, :, None], axis=2)
    return _smoothed(np.median(votes[:, :, 0], axis=2).T)


def _smoothed(tracks: np.ndarray) -> np.ndarray:
    """A running median, with gaps bridged."""
    frames = np.arange(len(tracks))
    whole = [np.interp(frames, frames[t > 0], t[t > 0]) for t in tracks.T]
    padded = np.pad(whole, [(0, 0), (_SMOOTHING // 2,) * 2], "edge")
    return np.median(sliding_window_view(padded, _SMOOTHING, axis=1), axis=2).T


def _apart(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return np.abs(np.log(one / other))
