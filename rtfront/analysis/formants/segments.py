"""Cuts a segment of any length into windows, and pools what was measured on them."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from rtfront._kernels.readings import CHANGE, UNCERTAINTY
from rtfront._kernels.segment import LONGEST_WINDOW, SHORTEST_WINDOW, is_tone
from rtfront.analysis.formants.model import BATCH, WINDOW, FormantModel, Outputs
from rtfront.analysis.pitch import pitch_finder
from rtfront.analysis.resampling import RATE, to_working_rate
from rtfront.analysis.samples import to_mono
from rtfront.errors import InputError

SHORTEST_POINT, LONGEST_POINT = 0.03, 0.04  # seconds
SILENCE = -140.0  # dB: about one step of 24-bit sound
_DOUBT = 0.1  # a formant whose uncertainty is this share of its frequency counts half


def prepare(samples: ArrayLike, sample_rate: int) -> np.ndarray:
    """A segment that is long enough to measure, as mono float32 at 16 kHz."""
    mono = to_mono(samples)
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
        raise no_sound()
    sound = to_working_rate(mono, sample_rate)
    if len(sound) < SHORTEST_WINDOW:
        return np.pad(sound, (0, SHORTEST_WINDOW - len(sound)), "edge")
    return sound


def no_sound() -> InputError:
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


def join(parts: list[Outputs]) -> Outputs:
    if len(parts) == 1:
        return parts[0]
    first, second, third = map(np.concatenate, zip(*parts, strict=True))
    return first, second, third


def shares(details: np.ndarray, voice: np.ndarray) -> np.ndarray:
    """(windows, 4): how much each window counts toward each formant. A column sums to 1."""
    level = voice[:, 1]
    if level.max() < SILENCE:
        raise no_sound()
    # Only what is far quieter than the vowel, or unvoiced beside voice, is left out.
    presence = 1 / (1 + 10 ** ((level.max() - 22 - level.astype(float)) / 5))
    presence *= np.where(voice[:, 0] > 0, 1, 0.1)
    doubt = np.exp(details[:, UNCERTAINTY : UNCERTAINTY + 4]) / _DOUBT
    weights = presence[:, None] / (1 + doubt * doubt)
    return weights / weights.sum(axis=0)


def pool(formants: np.ndarray, details: np.ndarray, voice: np.ndarray, samples: int) -> Outputs:
    """What `FormantModel.run` gave for the windows of this many samples, as if for one window."""
    weights = shares(details, voice)
    overall = weights[:, 0]
    pooled = (details * overall[:, None]).sum(axis=0)
    # A line through the windows' formants. Their own slopes decide only if few windows count.
    place = np.arange(len(voice)) * ((samples / window_length(samples) - 1) / (len(voice) - 1))
    place -= (overall * place).sum()
    trend = ((overall * place)[:, None] * np.log(np.maximum(formants[:, :3], 1))).sum(axis=0)
    changes = pooled[CHANGE : CHANGE + 3]
    changes[:] = (trend + 0.05 * changes) / ((overall * place * place).sum() + 0.05)

    voiced = voice[:, 0] > 0
    f0 = _mean_pitch(voice[voiced, 0], overall[voiced]) if overall[voiced].sum() > 0.5 else 0.0
    level = 10 * np.log10((10 ** (voice[:, 1] / 10)).mean())
    return (
        (formants * weights).sum(axis=0).astype(np.float32)[None],
        pooled.astype(np.float32)[None],
        np.array([[f0, level]], np.float32),
    )


def _mean_pitch(pitches: np.ndarray, weights: np.ndarray) -> float:
    """Of the windows near the median, since a few may be an octave off."""
    order = np.argsort(pitches)
    median = pitches[order[np.searchsorted(weights[order].cumsum(), weights.sum() / 2)]]
    weights = weights * (np.abs(np.log(pitches / median)) < 0.35)
    return float((pitches * weights).sum() / weights.sum())
