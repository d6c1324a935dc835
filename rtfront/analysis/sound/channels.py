"""Tells which channel of a recording holds a speaker's voice, whatever the channels' gains."""

import numpy as np

from rtfront.errors import InputError

_FRAME_SECONDS = 0.03
# Enough frames of a block to judge by.
_FRAMES_JUDGED = 96
# Bands wide enough to hold a harmonic of any voice, and so to show formants and not pitch.
_BAND_HERTZ, _BANDS = 450, 8
# dB that a spectrum climbs back at its formants, on average. A microphone's vowels have more.
_LEAST_RELIEF = 4.0
# dB by which the level varies where something comes and goes.
_LEAST_SPREAD = 6.0
# dB above the noise, under which a channel lacks a vowel, and over which it plainly has it.
_ABSENT, _PRESENT = 6, 20


def frame_length(sample_rate: int) -> int:
    return round(_FRAME_SECONDS * sample_rate)


def levels(block: np.ndarray, sample_rate: int) -> np.ndarray:
    """(frames, channels) in dB. Of differences between samples, which DC and hum hardly move."""
    frames = _frames(block, sample_rate)[:, :, :: sample_rate // 8000]
    return 10 * np.log10(np.square(np.diff(frames)).mean(axis=2) + 1e-12)


def clipped_samples(block: np.ndarray) -> np.ndarray:
    """How many of each channel's are at full scale."""
    return np.count_nonzero(np.abs(np.abs(block) - 1) < 1e-3, axis=0)


class GlottalChannels:
    """Finds the channels of an electroglottograph or a throat sensor, a block at a time.

    Such a signal comes and goes with another channel's speech, but has no formants. Nor has a
    distant voice on somebody else's microphone, so a channel is cleared once it has had speech.
    """

    def __init__(self, channels: int, sample_rate: int) -> None:
        self._rate = sample_rate
        self._suspected, self._cleared = np.zeros((2, channels), bool)

    @property
    def found(self) -> np.ndarray:
        found = self._suspected & ~self._cleared
        return found & ~found.all()

    def hear(self, block: np.ndarray) -> None:
        frames = _frames(block, self._rate)
        if len(frames) < 8 or self._cleared.all():
            return
        relief, level = _relief(frames[:: 1 + len(frames) // _FRAMES_JUDGED])
        changes, speech = level - level.mean(axis=0), relief.argmax()
        spread = changes.std(axis=0)
        together = (changes * changes[:, [speech]]).mean(axis=0) > 0.4 * spread * spread[speech]
        flat = relief < min(_LEAST_RELIEF, relief[speech] / 2.5)
        self._suspected |= flat & together & (spread > _LEAST_SPREAD)
        self._cleared |= (relief > max(_LEAST_RELIEF, relief[speech] / 2)) & (
            spread > _LEAST_SPREAD
        )


def _relief(frames: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How far each channel's louder spectra climb back as frequency rises, and frames' levels."""
    window = np.hanning(frames.shape[2]).astype(np.float32)
    width = round(_BAND_HERTZ * _FRAME_SECONDS)
    spectra = np.fft.rfft((frames - frames.mean(axis=2, keepdims=True)) * window)
    power = np.abs(spectra[:, :, 2 : 2 + width * _BANDS]) ** 2
    bands = 10 * np.log10(power.reshape(*power.shape[:2], _BANDS, width).sum(axis=3) + 1e-12)
    level = bands.max(axis=2)
    bands = np.maximum(bands, level[:, :, None] - 45)
    climb = (bands - np.minimum.accumulate(bands, axis=2)).max(axis=2)
    weights = 10 ** ((level - level.max(axis=0)) / 40)
    return (climb * weights).sum(axis=0) / weights.sum(axis=0), level


def speakers_channel(
    all_levels: np.ndarray, in_vowels: np.ndarray, glottal: np.ndarray, clipped: np.ndarray
) -> int:
    """Where a speaker's vowels stand furthest above the noise, and least below other voices.

    `all_levels` are the whole recording's, and `in_vowels` indexes that speaker's frames.
    `glottal` and `clipped` mark channels.
    """
    quiet, loud = np.percentile(all_levels, [5, 97], axis=0)
    own = all_levels[in_vowels].mean(axis=0)
    # The level and clipping decide only between channels that are otherwise alike, as where a
    # recorder keeps a quieter copy for safety.
    score = (own - np.maximum(quiet, loud - 40)) + (own - loud) + own / 5 - 5 * clipped
    best = int(np.where(glottal, -np.inf, score).argmax())
    above_noise = (all_levels[in_vowels] - np.maximum(quiet, loud - 50)) * ~glottal
    elsewhere = (above_noise[:, best] < _ABSENT) & (above_noise.max(axis=1) > _PRESENT)
    if elsewhere.sum() > max(len(in_vowels) / 5, 2):
        raise InputError(
            f"{elsewhere.sum()} of a tier's {len(in_vowels)} vowels are not on channel {best + 1} "
            "with the rest, but on another. Give each person a tier, or mix the channels into one."
        )
    return best


def _frames(block: np.ndarray, sample_rate: int) -> np.ndarray:
    """(frames, channels, samples), without the block's last part of a frame."""
    length = frame_length(sample_rate)
    count = len(block) // length
    return block[: count * length].reshape(count, length, block.shape[1]).swapaxes(1, 2)
