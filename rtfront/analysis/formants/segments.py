"""Cuts a segment of any length into windows."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from rtfront._kernels.segment import LONGEST_WINDOW, SHORTEST_WINDOW, is_tone
from rtfront.analysis.formants.model import BATCH, WINDOW, FormantModel, Outputs
from rtfront.analysis.formants.pitch import pitch_finder
from rtfront.analysis.sound.channels import to_speech
from rtfront.analysis.sound.resampling import RATE, to_working_rate
from rtfront.errors import InputError

SHORTEST_POINT, LONGEST_POINT = 0.03, 0.04  # seconds
SILENCE = -140.0  # dB: about one step of 24-bit sound


def prepare(samples: ArrayLike, sample_rate: int) -> np.ndarray:
    """A segment that is long enough to measure, as mono float32 at 16 kHz."""
    mono = to_speech(samples, sample_rate)
    # Times that are 20 ms apart may round to a sample less.
    if (len(mono) + 1) * RATE < SHORTEST_WINDOW * sample_rate:
        raise InputError(
            f"the segment lasts {1000 * len(mono) / sample_rate:.1f} ms, which is too short to "
            "measure; give at least 20 ms of the vowel"
        )
    if is_tone(mono, sample_rate // 8000):
        raise InputError("the segment is a pure tone, which has no formants; give a vowel")
    # Resampling would turn a constant into rounding noise.
    if sample_rate != RATE and mono[0] == mono[-1] and mono.min() == mono.max():
        raise _no_sound()
    sound = to_working_rate(mono, sample_rate)
    if len(sound) < SHORTEST_WINDOW:
        return np.pad(sound, (0, SHORTEST_WINDOW - len(sound)), "edge")
    return sound


def check_sound(voice: np.ndarray) -> None:
    """`voice` is that of a segment's windows."""
    if max(voice[:, 1].tolist()) < SILENCE:
        raise _no_sound()


def _no_sound() -> InputError:
    return InputError("the segment is silent or constant; give a stretch that holds a vowel")


def point_seconds(start: float, end: float, time: float) -> float:
    """How much sound stands for one moment of a vowel: what the vowel has around it, in limits."""
    return min(max(2 * min(time - start, end - time), SHORTEST_POINT), LONGEST_POINT)


def window_length(samples: int) -> int:
    """A short vowel gets short windows, which reach nearer to its ends."""
    if samples <= LONGEST_WINDOW:
        return samples
    return min(max(samples // 400 * 80, 400), 960)


def described(model: FormantModel, sound: np.ndarray) -> Iterator[Outputs]:
    """Batches of evenly spaced windows that overlap by half or more, from end to end."""
    if len(sound) <= LONGEST_WINDOW:
        yield model.describe(sound[None])
        return
    length = window_length(len(sound))
    room = len(sound) - length
    hops = -(-2 * room // length)
    for at in range(0, hops + 1, BATCH):
        starts = [i * room // hops for i in range(at, min(at + BATCH, hops + 1))]
        pitches = None
        if length < WINDOW:  # too short for a low voice's F0, so each two share a longer window
            lead, last = WINDOW // 2 - 3 * length // 4, len(sound) - WINDOW
            around = [min(max(start - lead, 0), last) for start in starts[::2]]
            pitches = pitch_finder().find(_cut(sound, around, WINDOW)).repeat(2, 0)[: len(starts)]
        yield model.describe(_cut(sound, starts, length), pitches)


def _cut(sound: np.ndarray, starts: list[int], length: int) -> np.ndarray:
    return np.array([sound[start : start + length] for start in starts])
