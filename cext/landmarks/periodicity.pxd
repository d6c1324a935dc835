# How periodic the last 24 ms are: the normalised autocorrelation of the sound at 4 kHz.

from libc.math cimport sqrtf
from libc.string cimport memcpy, memmove, memset

from landmarks.bands cimport HOP
from common.sliding cimport sliding_sums
from common.vector cimport TILE, correlate, highest

cdef enum:
    THINNING = 4
    FRESH = HOP // THINNING  # samples in each frame
    TAPS = 16
    SPAN = 96  # thinned samples that are compared
    TAIL = SPAN - 2 * FRESH  # of them, from the frame before the last
    LONGEST_LAG = 69  # 58 Hz. TILE lags are tried, so the shortest is 6, or 667 Hz

cdef struct Periodicity:
    float recent[TAPS + HOP]
    float thinned[LONGEST_LAG + FRESH]
    float squares[SPAN + FRESH]
    float energies[LONGEST_LAG + 1]  # of the SPAN samples up to each of the newest
    # Each frame's samples are correlated once. These are the sums that later frames need.
    float for_next[TILE]
    float for_the_one_after[TILE]
    float highest, lowest, lag


cdef inline void slide(float* x, Py_ssize_t count, Py_ssize_t by) noexcept nogil:
    memmove(x, x + by, (count - by) * sizeof(float))


cdef inline void thin(Periodicity* p, const float* x, float* fresh) noexcept nogil:
    # A triangular low-pass, with its first null at 2.7 kHz.
    cdef float phases[THINNING][FRESH + 2]
    cdef float total
    cdef Py_ssize_t i, j
    slide(p.recent, TAPS + HOP, HOP)
    memcpy(&p.recent[TAPS], x, HOP * sizeof(float))
    for i in range(FRESH + 2):
        for j in range(THINNING):
            phases[j][i] = p.recent[THINNING * i + j + TAPS - 8]
    for i in range(FRESH):
        total = 0
        for j in range(1, 12):
            total += <float>(j if j < 6 else 12 - j) * phases[j % THINNING][i + j // THINNING]
        fresh[i] = total


cdef inline void add_energies(Periodicity* p, const float* fresh) noexcept nogil:
    cdef Py_ssize_t i
    slide(p.squares, SPAN + FRESH, FRESH)
    slide(p.energies, LONGEST_LAG + 1, FRESH)
    for i in range(FRESH):
        p.squares[SPAN + i] = fresh[i] * fresh[i]
    sliding_sums(&p.energies[LONGEST_LAG + 1 - FRESH], &p.squares[1], FRESH, 1, 8, SPAN // 8)


cdef inline void measure_periodicity(Periodicity* p, const float* x) noexcept nogil:
    cdef float head[TILE]
    cdef float tail[TILE]
    cdef float match[TILE]
    cdef float mismatch[TILE]
    cdef float* fresh = &p.thinned[LONGEST_LAG]
    cdef int j, best = 0
    slide(p.thinned, LONGEST_LAG + FRESH, FRESH)
    thin(p, x, fresh)
    add_energies(p, fresh)
    memset(head, 0, sizeof(head))
    memset(tail, 0, sizeof(tail))
    correlate(head, fresh, FRESH - TAIL, p.thinned, 1)
    correlate(tail, fresh + FRESH - TAIL, TAIL, &p.thinned[FRESH - TAIL], 1)
    # The floor keeps a sound that starts or stops from matching the near silence beside it.
    cdef float now = p.energies[<int>LONGEST_LAG]
    cdef float floor = <float>1e-4 * max(now, p.energies[0]) + <float>1e-8
    for j in range(TILE):
        match[j] = head[j] + tail[j] + p.for_next[j]
        match[j] /= sqrtf((now + floor) * (p.energies[j] + floor))
        p.for_next[j] = head[j] + tail[j] + p.for_the_one_after[j]
        p.for_the_one_after[j] = tail[j]
        mismatch[j] = -match[j]
    p.lowest, p.highest = -highest(mismatch, TILE), highest(match, TILE)
    for j in range(TILE):  # the shortest lag that is nearly the best, rather than its multiple
        best = max(best, j * (match[j] >= p.highest - <float>0.1))
    p.lag = LONGEST_LAG - best
