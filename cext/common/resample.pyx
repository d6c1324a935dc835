"""Resamples an array, with the loop that the stream kernel uses."""

from libc.stdint cimport int64_t

cimport numpy as np

from common.arrays cimport floats
from common.resampler cimport Resampler, first_input, interpolate, resampler
from common.vector cimport vectorised

np.import_array()


cdef vectorised run(
    const Resampler* r, const float* x, int64_t first, float* out, Py_ssize_t count
) noexcept nogil:
    interpolate(r, x, first, out, count)
    return 0


def resample(padded, phases, int64_t rate_in, int64_t rate_out, out, int64_t first=0):
    """Fills `out` with the output samples from `first` on.

    `padded` starts (taps - 1) // 2 samples before the input sample at or before the first of them.
    """
    cdef Resampler r = resampler(phases, rate_in, rate_out)
    cdef Py_ssize_t count = len(out)
    cdef const float* x = floats(padded, len(padded))
    cdef float* y = floats(out, count)
    if count == 0:
        return
    if first_input(&r, first + count - 1) - first_input(&r, first) + r.taps > len(padded):
        raise ValueError("too few samples for this output")
    with nogil:
        run(&r, x, first, y, count)
