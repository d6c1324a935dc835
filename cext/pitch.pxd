# The period of a short stretch of sound at 8 kHz.
#
# Candidates are the peaks of the normalised autocorrelation. One strong harmonic makes a fraction
# of the period look as good, so each is also tried as a comb on a flattened spectrum.

from libc.math cimport sqrtf

from frames cimport add_autocorrelation, clear, power_spectrum
from vector cimport TILE, dot

cdef enum:
    SHORTEST_PERIOD = 11  # 727 Hz
    LONGEST_PERIOD = 160  # 50 Hz
    LEAST_OVERLAP = 40
    HARMONIC_LAGS = 128


cdef struct PitchTables:
    float lag_window[HARMONIC_LAGS]
    float cosines[LONGEST_PERIOD + 2][TILE]  # of each lag, at each bin of the harmonic spectrum


cdef struct Pitch:
    float period  # in samples
    float strength  # the correlation of one period with the next


cdef inline Pitch find_pitch(
    const PitchTables* t, const float* x, int length, float* harmonics
) noexcept nogil:
    # The best candidate, however weak. Leaves TILE bins of power in `harmonics`.
    cdef float r[3 * TILE]
    cdef float similarity[LONGEST_PERIOD + 2]
    cdef float flat[TILE]
    cdef int i, lag, last = min(<int>LONGEST_PERIOD, length - LEAST_OVERLAP)
    clear(r, 3 * TILE)
    add_autocorrelation(r, x, length, last + 2)
    cdef float head = r[0], tail = r[0], floor = <float>1e-3 * r[0] + <float>1e-12
    for lag in range(1, last + 2):
        head -= x[length - lag] * x[length - lag]
        tail -= x[lag - 1] * x[lag - 1]
        similarity[lag] = (head + floor) * (tail + floor)
    for lag in range(1, last + 2):
        similarity[lag] = r[lag] / sqrtf(similarity[lag])

    for lag in range(HARMONIC_LAGS):
        r[lag] *= t.lag_window[lag]
    power_spectrum(harmonics, r, HARMONIC_LAGS, t.cosines[0])
    for i in range(TILE):
        flat[i] = sqrtf(sqrtf(harmonics[i]))
    cdef float comb_weight = <float>1.4 / dot(flat, t.cosines[0], TILE)

    cdef Pitch best = Pitch(64, 0)
    cdef float before, after, shift, height, period, comb, score, best_score = -10
    for lag in range(SHORTEST_PERIOD, last + 1):
        before, height, after = similarity[lag - 1], similarity[lag], similarity[lag + 1]
        if height <= 0 or height <= before or height < after:
            continue
        shift = <float>0.5 * (after - before) / ((height - before) + (height - after))
        height += <float>0.25 * (after - before) * shift
        period = lag + shift
        i = <int>period
        comb = (i + 1 - period) * dot(flat, t.cosines[i], TILE)
        comb += (period - i) * dot(flat, t.cosines[i + 1], TILE)
        score = height + comb_weight * comb - <float>18 / (length - lag)  # short overlaps fit by luck
        if score > best_score:
            best, best_score = Pitch(period, height), score
    return best
