# Polyphase resampling. `phases` has a row of taps for each fraction of an input sample, and a
# last row for the fraction 1. An output sample lies between its row's two middle taps.

from libc.stdint cimport int64_t

from common.arrays cimport floats, row_length
from common.vector cimport dot


cdef struct Resampler:
    const float* phases
    Py_ssize_t fractions, taps
    int64_t rate_in, rate_out


cdef inline Resampler resampler(phases, int64_t rate_in, int64_t rate_out):
    cdef Py_ssize_t rows = len(phases), taps = row_length(phases)
    return Resampler(floats(phases, rows * taps), rows - 1, taps, rate_in, rate_out)


cdef inline int64_t first_input(const Resampler* r, int64_t output) noexcept nogil:
    # The first of the `taps` input samples that make an output sample. Both may be negative at
    # the start, so a second is added for the division, which rounds toward zero.
    return (output + r.rate_out) * r.rate_in // r.rate_out - r.rate_in - (r.taps - 1) // 2


cdef inline void interpolate(
    const Resampler* r, const float* x, int64_t first, float* out, Py_ssize_t count
) noexcept nogil:
    # Output samples from `first` on, where x[0] is input sample first_input(r, first).
    cdef int64_t remainder = (first + r.rate_out) * r.rate_in % r.rate_out
    cdef int64_t step = r.rate_in // r.rate_out, carry = r.rate_in % r.rate_out
    cdef double rows = <double>r.fractions / r.rate_out
    cdef Py_ssize_t i
    for i in range(count):
        out[i] = dot(x, r.phases + <Py_ssize_t>(remainder * rows + 0.5) * r.taps, r.taps)
        x += step
        remainder += carry
        if remainder >= r.rate_out:
            remainder -= r.rate_out
            x += 1
