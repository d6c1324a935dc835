# What the tracker keeps of each frame: the fields of `Frame`, with NaN for None.

from libc.stdint cimport int64_t

cdef enum:
    KEPT = 256  # rows

cdef struct Row:
    double time, level, speech, f0
    double formants[4]
    double uncertainties[4]


cdef inline Row* row_at(Row* ring, int64_t frame) noexcept nogil:
    return ring + <size_t>frame % <size_t>KEPT
