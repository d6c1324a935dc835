"""Moves the boundaries of a path's phones to their landmarks, and to where the sound changes."""

from collections.abc import Sequence

import numpy as np

from rtfront.analysis.events import Consonant
from rtfront.analysis.phones.table import SEGMENTS
from rtfront.analysis.words.change import changes
from rtfront.analysis.words.cues import FLANK, Cues, span_means
from rtfront.analysis.words.hearing import FRAME, Hearing

# Seconds from a boundary at which a landmark counts for half as much.
_NEAR = 0.02
# What the search's own boundary counts for, beside a landmark's confidence.
_OWN_WEIGHT = 0.3
_SHORTEST = 0.015

# By manner: the landmark at which a phone begins, and that at which it ends.
_LANDMARKS = {
    "stop": ("Sc", ""),
    "affricate": ("Sc", "Fr"),
    "fricative": ("Fc", "Fr"),
    "nasal": ("Nc", "Nr"),
}
_MANNERS = np.array([segment.manner for segment in SEGMENTS])
_OPENS, _CLOSES = np.array([_LANDMARKS.get(manner, ("", "")) for manner in _MANNERS]).T
_IS_STOP, _IS_NASAL = _MANNERS == "stop", _MANNERS == "nasal"
_IS_OPEN = np.isin(_MANNERS, ("vowel", "glide", "variable"))


def boundaries(cues: Cues, hearing: Hearing, earliest: float) -> tuple[np.ndarray, np.ndarray]:
    """The times of the phones' starts and ends."""
    # With a pause in each gap, a boundary is where one phone gives way to the next.
    before_gap = np.append(cues.starts[1:] != cues.stops[:-1], True)
    places = 1 + np.arange(len(before_gap)) + before_gap.cumsum() - before_gap
    frames = np.empty(places[-1] + 1, int)
    frames[places - 1], frames[places] = cues.origin + _without_silence(cues, before_gap)
    firsts, lasts = np.zeros((2, len(frames) + 1), int)
    firsts[places], lasts[places] = np.array([(p.numbers[0], p.numbers[-1]) for p in cues.phones]).T
    left, right = lasts[:-1], firsts[1:]

    times = _at_landmarks(hearing.start + FRAME * frames, left, right, hearing.landmarks)
    times = _spaced(times, earliest, hearing.seconds)
    sound, origin = hearing.sound(frames[0] - FLANK, frames[-1] + FLANK)
    changed = origin + changes(sound, times - origin, _IS_STOP[left] & _IS_OPEN[right])
    times += _trust_in_change(left, right) * (changed - times)
    times = _spaced(_at_bursts(times, left, right, hearing.landmarks), earliest, hearing.seconds)
    return times[places - 1], times[places]


def _without_silence(cues: Cues, before_gap: np.ndarray) -> np.ndarray:
    """The search favours rare sounds, so a phone beside a pause takes some of its silence."""
    middles = (cues.starts + cues.stops) // 2
    halves = (cues.starts, middles), (middles, cues.stops)
    first, last = (span_means(cues.chances[:, :1], a, b)[:, 0] * (b - a - 1) for a, b in halves)
    late, early = first * np.roll(before_gap, 1), last * before_gap
    return np.rint([cues.starts + late, cues.stops - early]).astype(int)


def _at_landmarks(
    times: np.ndarray, left: np.ndarray, right: np.ndarray, landmarks: Sequence[Consonant]
) -> np.ndarray:
    """Each is drawn to the landmarks near it that either phone should have there."""
    at, confidences = np.array([(m.time, m.confidence) for m in landmarks]).reshape(-1, 2).T
    kinds = np.array([mark.kind for mark in landmarks], str)
    which, marks = np.nonzero(np.abs(at - times[:, None]) < 3 * _NEAR)
    fitting = (kinds[marks] == _OPENS[right[which]]) | (kinds[marks] == _CLOSES[left[which]])
    shifts = at[marks] - times[which]
    weights = fitting * confidences[marks] * 0.5 ** ((shifts / _NEAR) ** 2)
    pull, weight = (np.bincount(which, each, len(times)) for each in (weights * shifts, weights))
    return times + pull / (weight + _OWN_WEIGHT)


def _trust_in_change(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Between vowels and glides there is nothing else to go by. Elsewhere it is one of two views,
    unless a burst, or a murmur that fades, would be taken for the boundary."""
    misleading = (_IS_STOP[left] & ~_IS_OPEN[right]) | (_IS_NASAL[left] & (_OPENS[right] == "Sc"))
    return np.where(_IS_OPEN[left] & _IS_OPEN[right], 1, np.where(misleading, 0, 0.5))


def _at_bursts(
    times: np.ndarray, left: np.ndarray, right: np.ndarray, landmarks: Sequence[Consonant]
) -> np.ndarray:
    """After a pause, or a stop that is not released, nothing shows a stop before its burst."""
    bursts, times = np.array([m.time for m in landmarks if m.kind == "Sr"]), times.copy()
    for at in np.flatnonzero((_OPENS[right] == "Sc") & ((left == 0) | _IS_STOP[left])):
        since = times[at - 1] if left[at] else times[at] - _NEAR
        own = bursts[(since < bursts) & (bursts < times[at + 1])]
        if len(own) == 1 and own[0] > times[at] - _NEAR:
            times[at] = min(own[0], times[at + 1] - _SHORTEST)
    return times


def _spaced(times: np.ndarray, earliest: float, latest: float) -> np.ndarray:
    """A phone that was squeezed out gets the least room, half from each side."""
    steps = _SHORTEST * np.arange(len(times))
    later = np.maximum.accumulate(times - steps)
    earlier = np.minimum.accumulate((times - steps)[::-1])[::-1]
    return np.clip((earlier + later) / 2, earliest, latest - steps[-1]) + steps
