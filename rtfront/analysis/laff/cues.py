"""What the network is told of a vowel, at its landmark or as a whole."""

import math

import numpy as np

from rtfront.analysis.events import Landmark, VowelEnd

# More seconds than this from one vowel to the next hold a pause.
_PAUSE = 0.5
# A vowel that lasts longer is being held, so its length says nothing of which one it is.
_HELD = 0.5
# Each cue is compressed by an arcsinh, which is linear up to this value and logarithmic beyond.
_OF_BOTH = {f"f{n}": 50 for n in range(5)}
_OF_A_LANDMARK = {
    **{f"f{n}_uncertainty": 20 for n in range(1, 5)},
    **{f"b{n}": 40 for n in range(1, 5)},
    **{f"f{n}_slope": 800 for n in range(1, 4)},
    "confidence": 1,
    "since_onset": 0.03,
    "since_previous": 0.1,
    "level_step": 6,
}
# A formant near the vowel's start or end, as the logarithm of its ratio to that of the middle.
_MOVES = tuple(f"f{n}_{side}" for side in ("start", "end") for n in range(1, 4))
_OF_THE_WHOLE = {"whole": 1, "duration": 0.03, **dict.fromkeys(_MOVES, 0.15)}
_QUALITIES = 8
_NO_QUALITY = (None,) * _QUALITIES
_OF_THE_FRAMES = {f"quality_{n}": 3 for n in range(_QUALITIES)}
_KNEE_OF = _OF_BOTH | _OF_A_LANDMARK | _OF_THE_WHOLE | _OF_THE_FRAMES
CUES = tuple(_KNEE_OF)

_KNEES = np.array(list(_KNEE_OF.values()), np.float32)
_SIGNED = ("slope", "step", "onset", "start", "end", *map(str, range(_QUALITIES)))
# Tables of formants write 0 for one that could not be measured.
_FLOORS = np.array([-np.inf if name.partition("_")[2].endswith(_SIGNED) else 0 for name in CUES])


def cues(vowel: Landmark | VowelEnd, previous: Landmark | None = None) -> np.ndarray:
    """The values of CUES, with NaN for those unknown. None depends on the recording's gain."""
    own: tuple[float | None, ...]
    if isinstance(vowel, VowelEnd):
        own = (None,) * len(_OF_A_LANDMARK) + _of_the_whole(vowel)
    else:
        own = _of_a_landmark(vowel, previous) + (None,) * len(_OF_THE_WHOLE)
    quality = vowel.quality if vowel.quality and len(vowel.quality) == _QUALITIES else _NO_QUALITY
    return np.array((vowel.f0, vowel.f1, vowel.f2, vowel.f3, vowel.f4, *own, *quality), float)


def _of_a_landmark(mark: Landmark, previous: Landmark | None) -> tuple[float | None, ...]:
    since_onset = since_previous = level_step = None
    if mark.onset is not None:
        since_onset = mark.time - mark.onset
        # Against the onset, so that the last vowel of another recording seldom passes for one.
        if previous and mark.time - _PAUSE <= previous.time <= mark.onset:
            since_previous = mark.time - previous.time
            if mark.level is not None and previous.level is not None:
                level_step = mark.level - previous.level
    return (
        *(mark.f1_uncertainty, mark.f2_uncertainty, mark.f3_uncertainty, mark.f4_uncertainty),
        *(mark.b1, mark.b2, mark.b3, mark.b4, mark.f1_slope, mark.f2_slope, mark.f3_slope),
        *(mark.confidence, since_onset, since_previous, level_step),
    )


def _of_the_whole(end: VowelEnd) -> tuple[float | None, ...]:
    moves = (_log_ratio(getattr(end, name), getattr(end, name[:2])) for name in _MOVES)
    return (1, end.duration if end.duration and end.duration <= _HELD else None, *moves)


def _log_ratio(hertz: float | None, middle: float | None) -> float | None:
    if hertz and middle and hertz > 0 and middle > 0:
        return math.log(hertz) - math.log(middle)
    return None


def compress(values: np.ndarray) -> np.ndarray:
    return np.arcsinh(np.minimum(np.maximum(values, -1e9), 1e9) / _KNEES)


def encode(values: np.ndarray, mean: np.ndarray, spread: np.ndarray) -> np.ndarray:
    """The network's input: each cue as a bounded z-score, then whether each is unknown."""
    known = values > _FLOORS
    scores = np.minimum(np.maximum((compress(values) - mean) / spread, -4), 4)
    return np.concatenate((np.where(known, scores, 0), ~known), axis=-1, dtype=np.float32)
