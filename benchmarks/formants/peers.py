"""Praat and Fast Track on a token. Both also get the 50 ms on each side of it."""

import numpy as np
import parselmouth

from benchmarks.formants.tokens import Token

_MARGIN = 0.05


def _sound(token: Token) -> tuple[parselmouth.Sound, float, float]:
    """The sound, and the token's start and end in it."""
    start = min(token.start, _MARGIN)
    sound = parselmouth.Sound(token.samples(_MARGIN).astype(float), token.rate)
    return sound, start, start + token.end - token.start


def praat(token: Token, ceiling: float | None = None) -> np.ndarray:
    """The median of Burg's frames. With no ceiling given, Praat is told the speaker's."""
    sound, start, end = _sound(token)
    ceiling, count = ceiling or token.ceiling, 5.0
    if ceiling > token.rate / 2:  # as many formants as that speaker has in the band
        ceiling, count = token.rate / 2, round(5 * token.rate / ceiling) / 2
    track = sound.to_formant_burg(0.005, count, ceiling)
    times = [time for time in track.xs() if start <= time <= end]
    return np.median([[track.get_value_at_time(n, t) for n in (1, 2, 3)] for t in times], axis=0)


def praat_f0(token: Token) -> float:
    sound, start, end = _sound(token)
    pitch = sound.to_pitch(0.005)
    f0 = pitch.selected_array["frequency"][(pitch.xs() >= start) & (pitch.xs() <= end)]
    return float(np.median(f0[f0 > 0])) if f0.any() else np.nan


def fast_track(token: Token) -> np.ndarray:
    """With its defaults: the smoothest of 20 ceilings from 4 to 7 kHz."""
    from fasttrackpy import CandidateTracks

    sound, start, end = _sound(token)
    winner = CandidateTracks(sound=sound).winner
    inside = (winner.time_domain >= start) & (winner.time_domain <= end)
    return np.median(winner.formants[:3, inside], axis=1)
