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


cdef inline Formant between(Formant before, Formant after, int frames, int at) noexcept nogil:
    # Of frame `at` from one measurement to the next, on the cubic with their values and slopes.
    cdef double t = <double>at / frames, rise = after.value - before.value
    cdef double bulge = t * (1 - t) * (
        (1 - t) * (frames * before.slope - rise) - t * (frames * after.slope - rise)
    )
    cdef double uncertainty = before.uncertainty + t * (after.uncertainty - before.uncertainty)
    return Formant(before.value + t * rise + bulge, 0, 0, max(uncertainty, fabs(rise) / 8))
