# The mean spectrum of frames one pitch period long, which shows no harmonics.

from libc.string cimport memcpy

from frames cimport add_autocorrelation, clear, power_spectrum
from pitch cimport LONGEST_PERIOD
from vector cimport TILE

cdef enum:
    LONGEST_FRAME = 2 * LONGEST_PERIOD  # at 16 kHz


cdef inline void period_spectrum(
    float* bins, const float* x, int length, int period, const float* cosines
) noexcept nogil:
    cdef float frame[LONGEST_FRAME + TILE]
    cdef float r[LONGEST_FRAME]
    cdef int i
    clear(frame + period, TILE)
    clear(r, LONGEST_FRAME)
    x += length % period // 2
    for i in range(length // period):
        memcpy(frame, x + i * period, period * sizeof(float))
        add_autocorrelation(r, frame, period, period)
    power_spectrum(bins, r, period, cosines)
