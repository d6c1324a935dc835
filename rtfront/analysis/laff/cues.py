"""What the network is told of a landmark."""

from operator import attrgetter

import numpy as np

from rtfront.analysis.events import Landmark

# More seconds than this from one vowel to the next hold a pause.
_PAUSE = 0.5
# Each cue is compressed by an arcsinh, which is linear up to this value and logarithmic beyond.
_MEASURED = {
    **{f"f{n}": 50 for n in range(5)},
    **{f"f{n}_uncertainty": 20 for n in range(1, 5)},
    **{f"b{n}": 40 for n in range(1, 5)},
    **{f"f{n}_slope": 800 for n in range(1, 4)},
    "confidence": 1,
}
_DERIVED = {"since_onset": 0.03, "since_previous": 0.1, "level_step": 6}
CUES = (*_MEASURED, *_DERIVED)

_KNEES = np.array([*_MEASURED.values(), *_DERIVED.values()])
# Tables of formants write 0 for one that could not be measured.
_FLOORS = np.array([-np.inf if name.endswith(("slope", "step", "onset")) else 0 for name in CUES])
_measurements = attrgetter(*_MEASURED)


def cues(landmark: Landmark, previous: Landmark | None) -> np.ndarray:
    """The values of CUES, with NaN for those unknown. None depends on the recording's gain."""
    since_onset = since_previous = level_step = None
    if landmark.onset is not None:
        since_onset = landmark.time - landmark.onset
        # Against the onset, so that the last vowel of another recording seldom passes for one.
        if previous and landmark.time - _PAUSE <= previous.time <= landmark.onset:
            since_previous = landmark.time - previous.time
            if landmark.level is not None and previous.level is not None:
                level_step = landmark.level - previous.level
    return np.array((*_measurements(landmark), since_onset, since_previous, level_step), float)


def compress(values: np.ndarray) -> np.ndarray:
    return np.arcsinh(np.minimum(np.maximum(values, -1e9), 1e9) / _KNEES)


def encode(values: np.ndarray, mean: np.ndarray, spread: np.ndarray) -> np.ndarray:
    """The network's input: each cue as a bounded z-score, then whether each is unknown."""
    known = values > _FLOORS
    scores = np.minimum(np.maximum((compress(values) - mean) / spread, -4), 4)
    return np.concatenate((np.where(known, scores, 0), ~known), axis=-1, dtype=np.float32)
