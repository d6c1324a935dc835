"""Resamples a whole segment, with the loop that streams use."""

from libc.stdint cimport int64_t

from common.resampler cimport Resampler, first_input, interpolate, resampler
from common.vector cimport vectorised


cdef vectorised run(const Resampler* r, const float* x, float* out, Py_ssize_t count) noexcept nogil:
    interpolate(r, x, 0, out, count)
    return 0


def resample(
    const float[::1] padded, const float[:, ::1] phases, int64_t rate_in, int64_t rate_out,
    float[::1] out,
):
    """Fills `out`. `padded` has (taps - 1) // 2 samples before the sound, and enough after it."""
    cdef Resampler r = resampler(phases, rate_in, rate_out)
    cdef Py_ssize_t count = out.shape[0]
    if count == 0:
        return
    if first_input(&r, count - 1) - first_input(&r, 0) + r.taps > padded.shape[0]:
        raise ValueError("too few samples for this output")
    with nogil:
        run(&r, &padded[0], &out[0], count)
