"""Looks over whole arrays of samples."""

from libc.string cimport memset

from channels cimport MOST_CHANNELS, Channels, choose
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


def loudest_channel(const float[:, ::1] block):
    """By the measure that streams use."""
    cdef Channels channels
    if not 1 <= block.shape[1] <= MOST_CHANNELS:
        raise ValueError("wrong shape")
    with nogil:
        memset(&channels, 0, sizeof(channels))
        channels.count = block.shape[1]
        choose(&channels, &block[0, 0], block.shape[0], 2)
    return channels.chosen
