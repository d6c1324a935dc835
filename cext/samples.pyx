"""Checks and mixes whole arrays of samples."""

from mixer cimport MOST_CHANNELS, Mixer, mix, start_mixer, steer
from vector cimport Bits, vectorised

MAX_CHANNELS = MOST_CHANNELS


cdef vectorised largest(const float* x, Py_ssize_t count) noexcept nogil:
    # Without its sign, a float's bits sort as its size does, with infinity and then NaN last.
    cdef Bits bits
    cdef int most = 0
    cdef Py_ssize_t i
    for i in range(count):
        bits.real = x[i]
        bits.whole &= 0x7FFFFFFF
        most = bits.whole if bits.whole > most else most
    return most


def peak(const float[:, ::1] block):
    """The largest magnitude, or NaN if any sample is NaN."""
    cdef Bits bits
    with nogil:
        bits.whole = largest(&block[0, 0], block.shape[0] * block.shape[1])
    return bits.real


def mix_down(const float[:, ::1] block, float[::1] out):
    """Mixes with one set of weights for the whole block."""
    cdef Mixer mixer
    if not 1 <= block.shape[1] <= MOST_CHANNELS or out.shape[0] != block.shape[0]:
        raise ValueError("wrong shape")
    with nogil:
        start_mixer(&mixer, block.shape[1])
        steer(&mixer, &block[0, 0], block.shape[0], 2)
        mix(&mixer, &block[0, 0], block.shape[0], &out[0])
