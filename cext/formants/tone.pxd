# Tells a pure tone, which has no formants, from a vowel.

cdef enum:
    TONE_BLOCK = 128


cdef inline bint one_sinusoid(const float* x, Py_ssize_t count, Py_ssize_t step) noexcept nogil:
    # In a sinusoid, the sum of a sample's neighbours is a fixed multiple of it. Differences
    # remove an offset, and bring out a vowel's weak upper harmonics.
    cdef double middle, sides, mm = 0, ms = 0, ss = 0
    cdef Py_ssize_t n
    for n in range(count):
        middle = <double>x[(n + 2) * step] - x[(n + 1) * step]
        sides = <double>x[(n + 3) * step] - x[n * step] - middle
        mm += middle * middle
        ms += middle * sides
        ss += sides * sides
    return mm > 0 and ss - ms * ms / mm < 4e-5 * mm
