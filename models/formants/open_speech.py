"""Model-labelled continuous speech: formants on which Praat agrees with itself across ceilings."""

import numpy as np
from scipy import ndimage

from models.corpora import RATE, VOWELS, Part
from models.formants.clips import Clip, frame_times, interpolate
from models.formants.praat_tracks import CEILINGS, STEP, Tracked, tracked

_TOLERANCE = np.array([0.06, 0.04, 0.035, 0.035])
# Glides reach corners of the formant space that English vowels don't. Low F3 is rare and hard.
_INTEREST = dict.fromkeys(VOWELS, 1.0) | {"er": 2.5, "r": 1.5, "w": 0.7, "y": 0.7, "l": 0.4}
_LOWEST, _HIGHEST = np.array([190, 520, 1250, 2400]), np.array([1000, 2700, 3400, 4500])


def fitting_ceiling(track: Tracked) -> int:
    """The index of the ceiling that a phonetician would pick for this voice."""
    return 1 + int(np.searchsorted([158, 255], np.median(np.r_[track.f0[track.f0 > 0], 160])))


def agreed(track: Tracked, votes: int) -> np.ndarray:
    """(frames, 4), where this many of the three ceilings nearest to the fitting one agree."""
    middle = fitting_ceiling(track)
    three = np.nan_to_num(track.formants[middle - 1 : middle + 2, :, :4], nan=9000)
    median = np.median(three, axis=0)
    near = np.abs(three / median - 1) < _TOLERANCE
    formants = np.sum(three * near, axis=0) / near.sum(axis=0)
    smooth = ndimage.median_filter(formants, (5, 1))
    scale = CEILINGS[middle] / 5000
    good = (near.sum(axis=0) >= votes) & (np.abs(formants / smooth - 1) < 2 * _TOLERANCE)
    good &= (formants > _LOWEST * scale) & (formants < _HIGHEST * scale) & (track.f0 > 0)[:, None]
    # Ceilings can agree on missing a formant or on inventing one. Those above it then shift.
    usual = np.median(np.vstack([median[track.f0 > 0], scale * _HIGHEST]), axis=0)
    shifted = (median[:, 2] > 1.3 * usual[2]) | (median[:, 3] < 0.74 * usual[3])
    good[shifted, 1:] = False
    return np.where(good, formants, np.nan)


def _phones(track: Tracked) -> np.ndarray:
    labels = np.full(len(track.f0), "", "U4")
    for start, end, label in track.utterance.phones:
        labels[round(start / STEP) : round(end / STEP)] = label
    return labels


def _drop_outliers(tracks: list[Tracked], formants: list[np.ndarray]) -> None:
    """Forgets a formant that is far from those of its phone, and the formants above it."""
    ceilings = [CEILINGS[fitting_ceiling(track)] for track in tracks]
    logs = np.log(np.vstack([f / ceiling for f, ceiling in zip(formants, ceilings, strict=True)]))
    phones = np.concatenate([_phones(track) for track in tracks])
    far = np.zeros(logs.shape, bool)
    for phone in _INTEREST.keys() & set(phones):
        off = np.abs(logs[phones == phone] - np.nanmedian(logs[phones == phone], axis=0))
        far[phones == phone] = off > 5 * np.nanmedian(off, axis=0)
    ends = np.cumsum([len(f) for f in formants])
    for f, drop in zip(
        formants, np.split(np.logical_or.accumulate(far, 1), ends[:-1]), strict=True
    ):
        f[drop] = np.nan


def _interest(track: Tracked, formants: np.ndarray) -> np.ndarray:
    if track.utterance.phones:
        return np.array([_INTEREST.get(phone, 0.0) for phone in _phones(track)])
    hop = round(STEP * RATE)
    power = ndimage.uniform_filter1d(np.diff(track.samples, prepend=0) ** 2, 3 * hop)[::hop]
    power = np.resize(power, len(formants))
    loud = power > 0.04 * ndimage.maximum_filter1d(power * (track.f0 > 0), 41)
    r_coloured = formants[:, 2] < 0.4 * CEILINGS[fitting_ceiling(track)]
    return loud * (1.0 + 1.5 * r_coloured)


def labelled(corpus: str, part: Part, votes: int = 2) -> list[Clip]:
    tracks = tracked(corpus, part)
    labels = [agreed(track, votes) for track in tracks]
    _drop_outliers(tracks, labels)
    clips = []
    for track, formants in zip(tracks, labels, strict=True):
        # A little of what is clearly unvoiced teaches where there is no F0.
        unvoiced = ndimage.minimum_filter1d(np.isnan(track.f0), 9)
        interest = _interest(track, formants) * np.isfinite(formants).any(axis=1) + 0.03 * unvoiced
        columns = np.column_stack([formants, np.where(unvoiced, 0, track.f0), interest])
        fine = interpolate(frame_times(track.samples), np.arange(len(columns)) * STEP, columns)
        clips.append(Clip(track.samples, fine[:, :4], fine[:, 4], np.nan_to_num(fine[:, 5])))
    return clips
