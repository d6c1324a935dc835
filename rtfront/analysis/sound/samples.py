"""Checks what callers pass as sound, and turns it into float32."""

import math
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from rtfront._kernels.samples import MAX_CHANNELS, MAX_SAMPLE, loudest_channel, peak
from rtfront.errors import InputError

LOWEST_RATE, HIGHEST_RATE = 8000, 192000
_FLOAT32 = np.dtype(np.float32)
_BUFFER = (bytes, bytearray, memoryview)
_NUMBER = (int, float, np.integer, np.floating)


def check_rate(sample_rate: object) -> int:
    # A float is fine if it is whole: PortAudio and Praat report rates that way.
    if isinstance(sample_rate, _NUMBER) and LOWEST_RATE <= sample_rate <= HIGHEST_RATE:
        rate = int(sample_rate)
        if rate == sample_rate:
            return rate
    raise InputError(
        f"the sample rate is {sample_rate!r}; it must be a whole number of Hz from "
        f"{LOWEST_RATE} to {HIGHEST_RATE}, so resample the sound if it is outside that range"
    )


def check_channel(channel: object) -> None:
    if channel is not None and not (isinstance(channel, Integral) and int(channel) >= 0):
        raise InputError(f"the channel is {channel!r}; give a whole number from 0, or None for all")


def as_block(samples: ArrayLike, channel: int | None = None) -> np.ndarray:
    """Contiguous float32 of shape (frames, channels), with one column if `channel` is given."""
    if isinstance(samples, _BUFFER) and memoryview(samples).itemsize == 1:
        raise InputError(
            "the samples are raw bytes; say what they hold, as in numpy.frombuffer(data, 'int16')"
        )
    try:
        block = np.asarray(samples)
    except ValueError as error:
        raise InputError(f"the samples are not an array of numbers: {error}") from None
    if block.ndim == 1:
        block = block[:, None]
    elif block.ndim != 2 or not 1 <= block.shape[1] <= MAX_CHANNELS:
        raise InputError(
            f"the samples ({type(samples).__name__}) have shape {block.shape}; give an array of "
            f"(frames,) or (frames, channels) with 1 to {MAX_CHANNELS} channels, transposed if "
            "channels come first"
        )
    if channel is not None and len(block):
        if channel >= block.shape[1]:
            raise InputError(
                f"channel {channel + 1} (index {channel}) was asked for, but the sound has "
                f"{block.shape[1]}; pick one that it has, or none"
            )
        block = block[:, channel : channel + 1]
    if block.dtype.kind in "iu":
        return _scale_integers(block)
    if block.dtype.kind != "f":
        raise InputError(f"the samples are of type {block.dtype}; give floats or integer PCM")
    if block.dtype is not _FLOAT32 or not block.flags.aligned:
        with np.errstate(over="ignore"):  # an overflow becomes infinity, which is refused below
            block = block.astype(np.float32, order="C")
    block = np.ascontiguousarray(block)
    loudest = peak(block)
    if loudest <= MAX_SAMPLE:
        return block
    if math.isfinite(loudest):
        raise InputError(
            f"float samples must be within ±1, but these reach {loudest:g}; "
            "pass PCM as an integer type, or divide it by its full scale (32768 for 16 bits); "
            "normalize a file in a sound editor"
        )
    raise InputError("the samples hold NaN or infinity; replace those, as numpy.nan_to_num does")


def to_mono(samples: ArrayLike, channel: int | None = None) -> np.ndarray:
    """A whole segment as one float32 channel: the one asked for, or else the loudest."""
    check_channel(channel)
    block = as_block(samples, channel)
    if block.shape[1] == 1:
        return block[:, 0]
    return np.ascontiguousarray(block[:, loudest_channel(block)])


def _scale_integers(block: np.ndarray) -> np.ndarray:
    bits = 8 * block.dtype.itemsize
    if block.dtype.kind == "u":  # unsigned PCM is centred on half its range
        block = (block ^ block.dtype.type(1 << (bits - 1))).view(f"i{bits // 8}")
    scaled = np.multiply(block, 2.0 ** (1 - bits), dtype=np.float32, order="C")
    # A list of Python integers becomes 64 bits wide, and would pass for silence.
    if bits == 64 and 0 < peak(scaled) <= 2.0**-32:
        raise InputError(
            "these 64-bit integers look like narrower PCM; give them their real type, "
            "as in numpy.asarray(samples, 'int16')"
        )
    return scaled
