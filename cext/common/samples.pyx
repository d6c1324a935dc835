"""Looks over whole arrays of samples."""

from cpython.buffer cimport PyBuffer_Release
from libc.stdint cimport uint8_t

cimport numpy as np

from common.arrays cimport address, data, floats, new_floats, row_length
from common.blocks cimport LOUDEST, is_ready_block, magnitude
from common.channels cimport MOST_CHANNELS, energy, formant_relief
from common.vector cimport vectorised
from landmarks.network_inputs cimport INPUTS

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
    cdef Py_ssize_t frames = len(block), count = row_length(block)
    cdef const float* x = floats(block, frames * count)
    energies = [energy(x + c, frames, count, 2) for c in range(count)]
    return energies.index(max(energies))


def formant_reliefs(inputs):
    """From 0 to 1 for each row of a stream's `inputs`: how plainly its spectrum has formants."""
    cdef Py_ssize_t i, count = len(inputs)
    cdef const uint8_t* rows = <const uint8_t*>address(inputs, "u1", count * INPUTS)
    reliefs = new_floats(1, [count])
    for i in range(count):
        data(reliefs)[i] = formant_relief(rows + i * INPUTS)
    return reliefs
