"""Tells a recording's copy in another format from another recording of the same name."""

from pathlib import Path

import numpy as np

from rtfront.analysis.sound.samples import as_block, check_rate
from rtfront.edges.audio.sound import open_sound, read_span
from rtfront.errors import InputError

_SECONDS_COMPARED = 10
# Frames of 30 ms by which an encoder may delay the sound.
_MOST_DELAY = 5


def is_copy(path: Path, original: Path) -> bool:
    """By how their loudness goes. One that can't be read has been converted for that reason."""
    try:
        copy, source = _loudness(path), _loudness(original)
    except InputError:
        return True
    if abs(len(copy) - len(source)) > 2 * _MOST_DELAY:
        return False
    shared = min(len(copy), len(source)) - _MOST_DELAY
    if shared < _MOST_DELAY or not source.std():
        return True
    pairs = ((copy, source), (source, copy))
    with np.errstate(invalid="ignore", divide="ignore"):
        return any(
            np.corrcoef(late[delay : delay + shared], early[:shared])[0, 1] > 0.85
            for late, early in pairs
            for delay in range(_MOST_DELAY + 1)
        )


def _loudness(path: Path) -> np.ndarray:
    with open_sound(path) as sound:
        start = as_block(read_span(sound, 0, _SECONDS_COMPARED))
        rate = check_rate(sound.samplerate)
    length = round(0.03 * rate)
    frames = start[: len(start) // length * length].reshape(-1, length, start.shape[1])
    # Of differences between samples, which DC and hum hardly move.
    return np.asarray(np.diff(frames[:, :: rate // 8000], axis=1).std(axis=1).max(axis=1) ** 0.5)
