"""Looks over whole arrays of samples."""

from cpython.buffer cimport PyBuffer_Release
from libc.string cimport memset

from common.blocks cimport LOUDEST, is_ready_block, magnitude
from common.channels cimport MOST_CHANNELS, Channels, choose

MAX_CHANNELS, MAX_SAMPLE = MOST_CHANNELS, LOUDEST


def peak(const float[:, ::1] block):
    """The largest magnitude, or NaN if any sample is NaN."""
    return magnitude(&block[0, 0], block.shape[0] * block.shape[1])


def is_ready(block, Py_ssize_t channels):
    """Whether a stream with this many channels can read the array as it is."""
    cdef Py_buffer view
    if not is_ready_block(block, channels, &view):
        return False
    PyBuffer_Release(&view)
    return True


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
