# The poles of 16 LPC analyses of one window, among which the network picks.

from libc.math cimport M_PI, cos, fabs, sin

from common.arrays cimport load
from common.vector cimport LANES, TILE, accumulate, decibels, dot
from formants.lpc cimport Lanes, levinson
from formants.roots cimport PAIRS, Roots, resonances
from formants.signals cimport LONGEST, clear, taper
from formants.weighted_lpc cimport WEIGHTED_ORDER, refit

cdef enum:
    # The lanes before EARLY are bands of the whole window, and the last of them ends at 4 kHz.
    # The rest are fitted to the sound at 8 kHz.
    EARLY = 11
    LATE = 12
    WEIGHTED = 13
    BAND_TILES = 3  # enough for the lags of all the bands


cdef struct PoleTables:
    int orders[LANES]
    float ceilings[LANES]
    float bands[TILE][BAND_TILES * TILE]
    Roots guesses


cdef inline void load_lanes(PoleTables* t, lanes, bands) except *:
    cdef int lane, j, order
    for lane in range(LANES):
        t.ceilings[lane], order = lanes[lane]
        if order % 2 or not 0 < order <= (2 * PAIRS if lane < EARLY - 1 else WEIGHTED_ORDER):
            raise ValueError("an order is odd or too high")
        t.orders[lane] = order
        for j in range(PAIRS):
            t.guesses.used[j][lane] = 2 * j < order
            t.guesses.re[j][lane] = 0.9 * cos(M_PI * (2 * j + 1) / order)
            t.guesses.im[j][lane] = 0.9 * fabs(sin(M_PI * (2 * j + 1) / order))
    load(t.bands[0], sizeof(t.bands), bands)


cdef inline void fit_part(
    Lanes* lags, int lane, int order, const float* x, int length
) noexcept nogil:
    cdef float tapered[LONGEST + TILE]
    cdef int i
    taper(tapered, x, length)
    for i in range(order + 1):
        lags[i][lane] = dot(tapered, tapered + i, (length + LANES - 1) // LANES * LANES)


cdef inline void find_poles(
    const PoleTables* t, const float* r, const float* narrow, int half, int rounds, Lanes* a,
    Lanes* poles, float* scalars,
) noexcept nogil:
    # From TILE lags at 16 kHz and the sound at 8 kHz. Leaves the predictors in `a`, and in
    # `scalars` the sharpness of the pulses and the rise in level.
    cdef float bands[BAND_TILES * TILE]
    cdef Lanes lags[2 * PAIRS + 1]
    cdef int i, lane, part = half // 2 + 32
    clear(bands, BAND_TILES * TILE)
    for i in range(BAND_TILES):
        accumulate(bands + i * TILE, r, TILE, &t.bands[0][i * TILE], BAND_TILES * TILE)
    clear(lags[0], (2 * PAIRS + 1) * LANES)
    for i in range(2 * PAIRS + 1):
        for lane in range(EARLY):
            lags[i][lane] = bands[i * EARLY + lane]
    fit_part(lags, EARLY, t.orders[<int>EARLY], narrow, part)
    fit_part(lags, LATE, t.orders[<int>LATE], narrow + half - part, part)
    levinson(lags, t.orders, 2 * PAIRS, a)
    scalars[0] = decibels(refit(narrow, half, a, t.orders, EARLY - 1, WEIGHTED))
    scalars[1] = decibels((lags[0][<int>LATE] + <float>1e-3) / (lags[0][<int>EARLY] + <float>1e-3))
    resonances(a, t.orders, t.ceilings, &t.guesses, rounds, poles, poles + PAIRS)
