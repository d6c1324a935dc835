"""Moves the boundaries of a path's phones from the grid of frames to where the sound changes."""

from collections.abc import Sequence

import numpy as np

from rtfront.analysis.events import Consonant
from rtfront.analysis.phones.table import SEGMENTS
from rtfront.analysis.words.cues import Cues
from rtfront.analysis.words.hearing import FRAME

# Frames on each side of a boundary that the two phones share out between them.
_SHARED = 4
# The share of a frame that neither phone needs to keep it, where the network hears neither.
_KEEP = 0.02
# Seconds from a boundary at which a landmark counts for half as much.
_NEAR = 0.02
# What the network's own boundary counts for, beside a landmark's confidence.
_OWN_WEIGHT = 0.3
_SHORTEST = 0.015

_KINDS = ("", "Sc", "Sr", "Fc", "Fr", "Nc", "Nr")
# By manner: the landmark at which a phone begins, and that at which it ends.
_ENDS = {
    "stop": ("Sc", ""),
    "affricate": ("Sc", "Fr"),
    "fricative": ("Fc", "Fr"),
    "nasal": ("Nc", "Nr"),
}
_OPENS, _CLOSES = np.array(
    [[_KINDS.index(kind) for kind in _ENDS.get(segment.manner, ("", ""))] for segment in SEGMENTS]
).T


def boundaries(
    cues: Cues, landmarks: Sequence[Consonant], start: float, room: tuple[float, float]
) -> tuple[np.ndarray, np.ndarray]:
    """The times of the phones' starts and ends, within `room`. Frame 0 begins at `start`."""
    # With a pause in each gap, a boundary is where one phone gives way to the next.
    before_gap = np.append(cues.starts[1:] != cues.stops[:-1], True)
    places = 1 + np.arange(len(before_gap)) + before_gap.cumsum() - before_gap
    frames = np.empty(places[-1] + 1, int)
    frames[places - 1], frames[places] = cues.starts, cues.stops
    firsts, lasts = np.zeros((2, len(frames) + 1), int)
    firsts[places], lasts[places] = np.array([(p.numbers[0], p.numbers[-1]) for p in cues.phones]).T
    left, right = lasts[:-1], firsts[1:]

    times = start + FRAME * (cues.origin + _shared_out(cues, frames, left, right))
    times = _at_landmarks(times, left, right, landmarks)
    # A phone that was squeezed out gets the least room, half from each side.
    steps = _SHORTEST * np.arange(len(times))
    later = np.maximum.accumulate(times - steps)
    earlier = np.minimum.accumulate((times - steps)[::-1])[::-1]
    times = np.clip((earlier + later) / 2, room[0], room[1] - steps[-1]) + steps
    return times[places - 1], times[places]


def _shared_out(cues: Cues, frames: np.ndarray, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Each frame near a boundary is divided between the two phones by their probabilities."""
    offsets = np.arange(-_SHARED, _SHARED)
    lengths = np.diff(frames, prepend=-_SHARED, append=len(cues.chances) + _SHARED)[:, None]
    near = frames[:, None] + offsets
    inside = (offsets >= -(lengths[:-1] // 2)) & (offsets < lengths[1:] // 2)
    inside &= (near >= 0) & (near < len(cues.chances))
    chances = cues.chances.take(near, axis=0, mode="clip")
    pooling = cues.evidence.pooling
    one, other = (np.einsum("bfp,bp->bf", chances, pooling[side]) for side in (left, right))
    shares = (one + _KEEP * (offsets < 0)) / (one + other + _KEEP)
    return frames + ((shares - (offsets < 0)) * inside).sum(axis=1) * (left != right)


def _at_landmarks(
    times: np.ndarray, left: np.ndarray, right: np.ndarray, landmarks: Sequence[Consonant]
) -> np.ndarray:
    """Each is drawn to the landmarks near it that either phone should have there."""
    marks = [(m.time, _KINDS.index(m.kind), m.confidence) for m in landmarks if m.kind in _KINDS]
    at, kinds, confidences = np.array(marks).reshape(-1, 3).T
    opening = _OPENS[right]
    # After a pause, nothing shows a stop before its burst.
    opening[(left == 0) & (opening == _KINDS.index("Sc"))] = _KINDS.index("Sr")
    fitting = (kinds == opening[:, None]) | (kinds == _CLOSES[left][:, None])
    shifts = at - times[:, None]
    weights = fitting * confidences * 0.5 ** ((shifts / _NEAR) ** 2)
    return times + (weights * shifts).sum(axis=1) / (weights.sum(axis=1) + _OWN_WEIGHT)
