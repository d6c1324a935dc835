"""Resamples a whole segment, with the loop that streams use."""

from libc.stdint cimport int64_t

cimport numpy as np

from common.arrays cimport floats
from common.resampler cimport Resampler, first_input, interpolate, resampler
from common.vector cimport vectorised

np.import_array()


cdef vectorised run(const Resampler* r, const float* x, float* out, Py_ssize_t count) noexcept nogil:
    interpolate(r, x, 0, out, count)
    return 0


def resample(padded, phases, int64_t rate_in, int64_t rate_out, out):
    """Fills `out`. `padded` has (taps - 1) // 2 samples before the sound, and enough after it."""
    cdef Resampler r = resampler(phases, rate_in, rate_out)
    cdef Py_ssize_t count = len(out)
    cdef const float* x = floats(padded, len(padded))
    cdef float* y = floats(out, count)
    if count == 0:
        return
    if first_input(&r, count - 1) - first_input(&r, 0) + r.taps > len(padded):
        raise ValueError("too few samples for this output")
    with nogil:
        run(&r, x, y, count)
