"""Looks over whole arrays of samples."""

from cpython.buffer cimport PyBuffer_Release
from libc.string cimport memset

cimport numpy as np

from common.arrays cimport floats, row_length
from common.blocks cimport LOUDEST, is_ready_block, magnitude
from common.channels cimport MOST_CHANNELS, Channels, choose
from common.vector cimport vectorised

MAX_CHANNELS, MAX_SAMPLE = MOST_CHANNELS, LOUDEST

np.import_array()


cdef vectorised find_peak(const float* x, Py_ssize_t count, float* out) noexcept nogil:
    out[0] = magnitude(x, count)
    return 0


def peak(block):
    """The largest magnitude, or NaN if any sample is NaN."""
    cdef Py_ssize_t count = len(block) * row_length(block)
    cdef float most
    find_peak(floats(block, count), count, &most)
    return most


def is_ready(block, Py_ssize_t channels):
    """Whether a stream with this many channels can read the array as it is."""
    cdef Py_buffer view
    if not is_ready_block(block, channels, &view):
        return False
    PyBuffer_Release(&view)
    return True


def loudest_channel(block):
    """By the measure that streams use."""
    cdef Channels channels
    cdef Py_ssize_t frames = len(block), count = row_length(block)
    cdef const float* x = floats(block, frames * count)
    if not 1 <= count <= MOST_CHANNELS:
        raise ValueError("wrong shape")
    with nogil:
        memset(&channels, 0, sizeof(channels))
        channels.count = count
        choose(&channels, x, frames, 2)
    return channels.chosen
