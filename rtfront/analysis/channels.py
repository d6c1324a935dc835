"""Tells which channel of a recording holds a speaker's voice, whatever the channels' gains."""

import numpy as np

_FRAME_SECONDS = 0.03
# Enough frames of a block to judge by.
_FRAMES_JUDGED = 96
# Bands wide enough to hold a harmonic of any voice, and so to show formants and not pitch.
_BAND_HERTZ, _BANDS = 450, 8
# dB that a spectrum climbs back at its formants, on average. A microphone's vowels have more.
_LEAST_RELIEF = 4.0


def frame_length(sample_rate: int) -> int:
    return round(_FRAME_SECONDS * sample_rate)


def levels(block: np.ndarray, sample_rate: int) -> np.ndarray:
    """(frames, channels) in dB. Of differences between samples, which DC and hum hardly move."""
    frames = _frames(block, sample_rate)[:, :, :: sample_rate // 8000]
    return 10 * np.log10(np.square(np.diff(frames)).mean(axis=2) + 1e-12)


def glottal_channels(block: np.ndarray, sample_rate: int) -> np.ndarray:
    """For each channel, whether it is an electroglottograph's or a throat sensor's.

    Such a signal comes and goes with another channel's speech, but has no formants.
    """
    frames = _frames(block, sample_rate)
    frames = frames[:: 1 + len(frames) // _FRAMES_JUDGED]
    if len(frames) < 8:
        return np.zeros(block.shape[1], bool)
    window = np.hanning(frames.shape[2]).astype(np.float32)
    width = round(_BAND_HERTZ * _FRAME_SECONDS)
    spectra = np.fft.rfft((frames - frames.mean(axis=2, keepdims=True)) * window)
    power = np.abs(spectra[:, :, 2 : 2 + width * _BANDS]) ** 2
    bands = 10 * np.log10(power.reshape(*power.shape[:2], _BANDS, width).sum(axis=3) + 1e-12)
    level = bands.max(axis=2)
    bands = np.maximum(bands, level[:, :, None] - 45)
    climb = (bands - np.minimum.accumulate(bands, axis=2)).max(axis=2)
    weights = 10 ** ((level - level.max(axis=0)) / 40)
    relief = (climb * weights).sum(axis=0) / weights.sum(axis=0)

    changes = level - level.mean(axis=0)
    spread = np.sqrt(np.square(changes).mean(axis=0))
    speech = relief.argmax()
    agreement = (changes * changes[:, [speech]]).mean(axis=0) / (spread * spread[speech] + 1e-9)
    flat = relief < min(_LEAST_RELIEF, relief[speech] / 2.5)
    return flat & (spread > 6) & (agreement > 0.4)


def speakers_channel(all_levels: np.ndarray, in_vowels: np.ndarray, glottal: np.ndarray) -> int:
    """Where a speaker's vowels stand furthest above the noise, and least below other voices.

    `all_levels` are the whole recording's, and `in_vowels` indexes that speaker's frames.
    """
    quiet, loud = np.percentile(all_levels, [5, 97], axis=0)
    own = all_levels[in_vowels].mean(axis=0)
    # The level itself decides only between channels that are otherwise alike.
    score = (own - np.maximum(quiet, loud - 40)) + (own - loud) + own / 5
    return int(np.where(glottal, -np.inf, score).argmax())


def _frames(block: np.ndarray, sample_rate: int) -> np.ndarray:
    """(frames, channels, samples), without the block's last part of a frame."""
    length = frame_length(sample_rate)
    count = len(block) // length
    return block[: count * length].reshape(count, length, block.shape[1]).swapaxes(1, 2)
