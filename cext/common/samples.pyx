"""Looks over whole arrays of samples."""

from cpython.buffer cimport PyBuffer_Release
from libc.string cimport memset

from common.blocks cimport open_block
from common.channels cimport MOST_CHANNELS, Channels, choose
from common.vector cimport Bits, vectorised

cdef enum:
    LOUDEST = 16  # floats may overshoot ±1; far beyond, they are PCM that was cast and not scaled

MAX_CHANNELS, MAX_SAMPLE = MOST_CHANNELS, LOUDEST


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


cdef float magnitude(const float* x, Py_ssize_t count) noexcept nogil:
    cdef Bits bits
    bits.whole = largest(x, count)
    return bits.real


def peak(const float[:, ::1] block):
    """The largest magnitude, or NaN if any sample is NaN."""
    return magnitude(&block[0, 0], block.shape[0] * block.shape[1])


def is_ready(block, Py_ssize_t channels):
    """Whether a stream with this many channels can read the array as it is."""
    cdef Py_buffer view
    try:
        ready = open_block(block, &view, channels)
    except ValueError:  # of a type that has no buffer
        return False
    if ready and view.itemsize == sizeof(float):
        ready = magnitude(<float*>view.buf, view.len // sizeof(float)) <= LOUDEST
    PyBuffer_Release(&view)
    return ready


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
