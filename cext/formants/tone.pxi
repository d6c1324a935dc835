# Tells a pure tone, which has no formants, from a vowel.

cdef enum:
    TONE_BLOCK = 128


cdef bint one_sinusoid(const float* x, Py_ssize_t count, Py_ssize_t step) noexcept nogil:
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


def is_tone(const float[::1] samples, Py_ssize_t step):
    """Whether the sound is one sinusoid throughout, as seen in every `step`th sample."""
    cdef Py_ssize_t block, blocks = ((samples.shape[0] - 1) // max(step, 1) - 2) // TONE_BLOCK
    cdef bint tone = step > 0 and blocks > 0
    with nogil:
        for block in range(blocks if tone else 0):
            if not one_sinusoid(&samples[block * TONE_BLOCK * step], TONE_BLOCK, step):
                tone = False
                break
    return tone
