"""Model-labelled continuous speech: formants on which Praat agrees with itself across ceilings."""

import numpy as np
from scipy import ndimage

from models.corpora import Part
from models.formants.clips import Clip, frame_times, interpolate
from models.formants.praat_tracks import STEP, Tracked, tracked
from models.phones import VOWELS, phone_class
from rtfront.analysis.phones.table import NASAL

_TOLERANCE = np.array([0.06, 0.04, 0.035, 0.035])
# Glides reach the corners of the formant space. Low F3 and front rounding are rare and hard.
_INTEREST = dict.fromkeys(VOWELS, 1.0) | {"ɝ": 2.5, "ɹ": 1.5, "y": 2.0, "ø": 1.5, "u": 1.5}
_INTEREST |= {"w": 1.0, "j": 0.8, "l": 0.7}
_LOWEST, _HIGHEST = np.array([190, 520, 1250, 2400]), np.array([1000, 2700, 3400, 4500])


def agreed(track: Tracked, votes: int) -> np.ndarray:
    """(frames, 4), where this many of the three ceilings agree."""
    three = np.nan_to_num(track.formants[:, :, :4], nan=9000)
    median = np.median(three, axis=0)
    near = np.abs(three / median - 1) < _TOLERANCE
    formants = np.sum(three * near, axis=0) / near.sum(axis=0)
    smooth = ndimage.median_filter(formants, (5, 1))
    scale = track.ceiling / 5000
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
        labels[round(start / STEP) : round(end / STEP)] = phone_class(label) or ""
    return labels


def _drop_outliers(tracks: list[Tracked], formants: list[np.ndarray]) -> None:
    """Forgets a formant that is far from those of its phone, and the formants above it."""
    logs = np.log(np.vstack([f / track.ceiling for f, track in zip(formants, tracks, strict=True)]))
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


def labelled(corpus: str, part: Part, votes: int = 2) -> list[Clip]:
    tracks = tracked(corpus, part)
    labels = [agreed(track, votes) for track in tracks]
    _drop_outliers(tracks, labels)
    clips = []
    for track, formants in zip(tracks, labels, strict=True):
        # A little of what is clearly unvoiced teaches where there is no F0.
        unvoiced = ndimage.minimum_filter1d(np.isnan(track.f0), 9)
        phones = _phones(track)
        # In a nasal vowel, LPC takes the nose's resonance for F1 at any ceiling.
        formants[np.char.find(phones, NASAL) >= 0, 0] = np.nan
        interest = np.array([_INTEREST.get(phone, 0.0) for phone in phones])
        interest = interest * np.isfinite(formants).any(axis=1) + 0.03 * unvoiced
        columns = np.column_stack([formants, np.where(unvoiced, 0, track.f0), interest])
        fine = interpolate(frame_times(track.samples), np.arange(len(columns)) * STEP, columns)
        clips.append(Clip(track.samples, fine[:, :4], fine[:, 4], np.nan_to_num(fine[:, 5])))
    return clips
