# What the formant network's outputs mean.

from libc.math cimport rint

cdef enum:  # the columns of the network's `details`
    _UNCERTAINTY = 0  # ln(uncertainty / frequency) of F1 to F4
    _BANDWIDTH = 4  # ln Hz
    _CHANGE = 8  # of ln F1 to ln F3, from the start of the window to its end
    _VOICED = 11  # positive if so
    _OUT_OF_BAND = 12  # positive if F3, or F4, is above what the recording holds
    _DETAILS = 14
    LEAST_GAP = 20  # Hz between formants


cdef inline double tenths(double x) noexcept nogil:
    return rint(10 * x) / 10 + 0.0  # adding 0 turns -0.0 into 0.0


cdef inline bint is_recorded(
    Py_ssize_t k, double hertz, const float* details, double highest
) noexcept nogil:
    # Whether formant k, counted from 0, is inside the band that the recording holds.
    return hertz <= highest and (k < 2 or details[_OUT_OF_BAND + k - 2] <= 0)
