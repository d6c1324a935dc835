# A Kalman filter for the log of a formant. It moves with the measured slope, so it does not lag.

from libc.math cimport fabs

cdef struct Settings:
    double drift  # how far a formant strays from its slope in a frame
    double leap  # the share of a surprise that counts as doubt about the past

cdef struct Formant:
    double value, slope, variance  # the slope is for a frame
    double uncertainty  # as measured: errors of neighbouring windows don't average out


cdef inline Formant measured(double value, double slope, double uncertainty) noexcept nogil:
    return Formant(value, slope, uncertainty * uncertainty, uncertainty)


cdef inline Formant updated(
    const Settings* s, Formant before, Formant now, int frames
) noexcept nogil:
    cdef double expected = before.value + frames * (before.slope + now.slope) / 2
    cdef double surprise = now.value - expected
    cdef double doubt = before.variance + frames * s.drift * s.drift + (s.leap * surprise) ** 2
    cdef double gain = doubt / (doubt + now.variance)
    return Formant(expected + gain * surprise, now.slope, gain * now.variance, now.uncertainty)


cdef inline Formant midway(Formant before, Formant after) noexcept nogil:
    # Of the frame between two measured ones, on the cubic that has their values and slopes.
    cdef Formant middle = after
    middle.value = (before.value + after.value) / 2 + (before.slope - after.slope) / 4
    middle.uncertainty = max(
        (before.uncertainty + after.uncertainty) / 2, fabs(after.value - before.value) / 8
    )
    return middle
