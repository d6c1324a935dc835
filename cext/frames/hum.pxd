# Tells the buzz of the mains from a voice. It repeats as well as one does.

from libc.math cimport fabs, fmin, rint

from landmarks.frame cimport Frame


cdef inline bint is_harmonic(double hertz, double mains) noexcept nogil:
    # A rectifier buzzes at twice the mains' frequency, and a transformer at three times.
    cdef double number = rint(hertz / mains)
    return number <= 3 and fabs(hertz - number * mains) < (0.04 if number == 1 else 0.015) * hertz


cdef inline double next_background(double background, double level) noexcept nogil:
    # The lowest recent level in dB. It rises by 3 dB a second.
    return fmin(level, background + 0.03)


cdef inline bint is_hum(
    double hertz, const Frame* frame, double above_background, bint speaking
) noexcept nogil:
    # A vowel may have any pitch. A nasal may have a harmonic's, and then it stands out.
    if not (is_harmonic(hertz, 50) or is_harmonic(hertz, 60)):
        return False
    return not speaking or (frame.resonant < 0.5 and (hertz < 70 or above_background < 6))
