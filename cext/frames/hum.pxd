# Tells the buzz of the mains from a voice. It repeats as well as one does.

from libc.math cimport fabs, fmin, rint

from landmarks.frame cimport Frame

cdef enum:
    STEADIEST_VOICE = 55  # frames. So low a voice is creak, and wanders sooner


cdef inline bint is_harmonic(double hertz, double mains) noexcept nogil:
    # A rectifier buzzes at twice the mains' frequency, and a transformer at three times.
    cdef double number = rint(hertz / mains)
    return number <= 3 and fabs(hertz - number * mains) < (0.04 if number == 1 else 0.015) * hertz


cdef inline double next_background(double background, double level) noexcept nogil:
    # The lowest recent level in dB. It rises by 3 dB a second.
    return fmin(level, background + 0.03)


cdef inline int next_drone(int drone, double hertz) noexcept nogil:
    # Counts up while the pitch is the mains' own, and down while it is not.
    cdef bint exact = fabs(hertz - 50) < 0.6 or fabs(hertz - 60) < 0.7
    return min(drone + 1, 2 * STEADIEST_VOICE) if exact else max(drone - 1, 0)


cdef inline bint is_hum(
    double hertz, const Frame* frame, double above_background, int drone, bint speaking
) noexcept nogil:
    # A vowel may have any pitch. A nasal may have a harmonic's, and then it stands out.
    if not (is_harmonic(hertz, 50) or is_harmonic(hertz, 60)):
        return False
    if hertz < 70 and drone > STEADIEST_VOICE:  # a bright buzz can pass for a vowel
        return True
    return not speaking or (frame.resonant < 0.5 and (hertz < 70 or above_background < 6))
