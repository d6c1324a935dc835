# The period of a short stretch of sound at 8 kHz.
#
# Candidates are the peaks of the normalised autocorrelation. One strong harmonic makes a fraction
# of the period look as good, so each is also tried as a comb on a flattened spectrum.

from libc.math cimport fabsf, sqrtf

from formants.signals cimport PADDED, add_autocorrelation, blank, clear, power_spectrum
from common.vector cimport TILE, accumulate, decibels, dot

cdef enum:
    SHORTEST_PERIOD = 11  # 727 Hz
    LONGEST_PERIOD = 160  # 50 Hz
    LEAST_OVERLAP = 40
    HARMONIC_LAGS = 128
    PITCH_TAPS = 65
    PITCH_SPAN = 400  # over more than 50 ms, F0 moves too much to match itself
    SUSPECT_PERIOD = 25  # 320 Hz


cdef struct PitchTables:
    float band[PITCH_TAPS]
    float lag_window[HARMONIC_LAGS]
    float cosines[LONGEST_PERIOD + 2][TILE]  # of each lag, at each bin of the harmonic spectrum


cdef struct Pitch:
    float period  # in samples
    float strength  # the correlation of one period with the next


cdef inline Pitch best_candidate(
    const PitchTables* t, const float* x, int length, float* harmonics
) noexcept nogil:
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
    cdef float comb_weight = <float>3 / dot(flat, t.cosines[0], TILE)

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
        # The comb favours high voices a little, and short overlaps fit by luck.
        score = height + comb_weight * comb + <float>0.003 * decibels(lag)
        score -= <float>18 / (length - lag)
        if score > best_score:
            best, best_score = Pitch(period, height), score
    return best


cdef inline Pitch in_band(
    const PitchTables* t, const float* x, int length, float* harmonics
) noexcept nogil:
    cdef float buffer[PADDED]
    cdef int span = min(length, <int>PITCH_SPAN)
    cdef float* low = blank(buffer, span)
    cdef int tile, first = (length - span) // 2 - PITCH_TAPS // 2
    for tile in range((span + TILE - 1) // TILE):
        accumulate(low + tile * TILE, t.band, PITCH_TAPS, x + first + tile * TILE, 1)
    clear(low + span, TILE)
    return best_candidate(t, low, span, harmonics)


cdef inline Pitch find_pitch(
    const PitchTables* t, const float* x, const float* bright, int length, float* harmonics
) noexcept nogil:
    # The likeliest period, however weak, from a sound and its pre-emphasised twin. Leaves TILE
    # bins of power in `harmonics`.
    cdef Pitch pitch = in_band(t, x, length, harmonics)
    if pitch.period > SUSPECT_PERIOD or pitch.strength > <float>0.96:
        return pitch
    # That may be F1 ringing in a low voice whose first harmonics a telephone took away. Those
    # are still in its envelope.
    cdef float buffer[PADDED]
    cdef float unused[TILE]
    cdef float* mixed = blank(buffer, length)
    cdef float power = dot(bright, bright, length) + <float>1e-12
    cdef float gain = <float>2.2 * sqrtf(dot(x, x, length) / power)
    cdef float usual = <float>0.8 * sqrtf(power / length)
    cdef int n
    for n in range(length):
        mixed[n] = x[n] + gain * (fabsf(bright[n]) - usual)
    cdef Pitch second = in_band(t, mixed, length, unused)
    return second if second.period > <float>1.2 * pitch.period else pitch
