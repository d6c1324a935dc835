# How periodic the last 24 ms are: the normalised autocorrelation of the sound at 4 kHz.

from libc.math cimport sqrtf
from libc.string cimport memcpy, memmove

from landmarks.bands cimport HOP
from common.vector cimport TILE, accumulate

cdef enum:
    THINNING = 4
    TAPS = 16
    SPAN = 96  # thinned samples that are compared
    LONGEST_LAG = 69  # 58 Hz. TILE lags are tried, so the shortest is 6, or 667 Hz
    KEPT = SPAN + LONGEST_LAG

cdef struct Periodicity:
    float recent[TAPS + HOP]
    float thinned[KEPT]
    float highest, lowest, lag


cdef inline void measure_periodicity(Periodicity* p, const float* x) noexcept nogil:
    cdef float product[TILE]
    cdef float power[TILE]
    cdef float squares[KEPT]
    cdef float sums[KEPT + 1]
    cdef float* fresh = &p.thinned[KEPT - HOP // THINNING]
    cdef Py_ssize_t i, j, best = 0
    memmove(p.recent, &p.recent[HOP], TAPS * sizeof(float))
    memcpy(&p.recent[TAPS], x, HOP * sizeof(float))
    memmove(p.thinned, &p.thinned[HOP // THINNING], (KEPT - HOP // THINNING) * sizeof(float))
    for i in range(HOP // THINNING):
        fresh[i] = 0
    for j in range(1, 12):  # a triangular low-pass, with its first null at 2.7 kHz
        for i in range(HOP // THINNING):
            fresh[i] += <float>(j if j < 6 else 12 - j) * p.recent[THINNING * i + TAPS - 8 + j]
    sums[0] = 0
    for i in range(KEPT):
        squares[i] = p.thinned[i] * p.thinned[i]
    for i in range(KEPT):
        sums[i + 1] = sums[i] + squares[i]
    for j in range(TILE):
        product[j] = 0
    accumulate(product, &p.thinned[LONGEST_LAG], SPAN, p.thinned, 1)
    # The floors cover the rounding of `sums`, and digital silence.
    cdef float floor = <float>1e-4 * sums[KEPT] + <float>1e-8
    cdef float now = sums[KEPT] - sums[LONGEST_LAG] + floor
    for j in range(TILE):
        power[j] = sums[j + SPAN] - sums[j] + floor
        product[j] /= sqrtf(now * power[j])
    p.lowest = p.highest = product[0]
    for j in range(1, TILE):
        p.lowest = min(p.lowest, product[j])
        p.highest = max(p.highest, product[j])
    for j in range(TILE):  # the shortest lag that is nearly the best, rather than its multiple
        best = j if product[j] >= p.highest - <float>0.1 else best
    p.lag = LONGEST_LAG - best
