# Spectra that follow the pitch period.

from libc.math cimport sqrtf
from libc.string cimport memcpy

from formants.signals cimport add_autocorrelation, clear, power_spectrum
from formants.pitch_1 cimport LONGEST_PERIOD
from common.vector cimport TILE, accumulate, dot

cdef enum:
    LONGEST_FRAME = 2 * LONGEST_PERIOD  # at 16 kHz
    REPEAT_LAGS = 2 * TILE


cdef inline void period_spectrum(
    float* bins, const float* x, int length, int period, const float* cosines
) noexcept nogil:
    # The mean over frames one period long, which shows no harmonics.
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


cdef inline void repeating_spectrum(
    float* bins, const float* x, int length, int period, const float* waves
) noexcept nogil:
    # TILE / 2 bins of the power that comes again a period later, as voice does and noise doesn't.
    # `waves` has a row for each of REPEAT_LAGS around the period: TILE / 2 cosines, then sines.
    cdef float r[REPEAT_LAGS]
    cdef float parts[TILE]
    cdef int i, first = (TILE + period) // period * period - TILE  # clear of lag 0
    clear(r, REPEAT_LAGS)
    for i in range(2):
        accumulate(r + i * TILE, x, length - first - i * TILE, x + first + i * TILE, 1)
    clear(parts, TILE)
    accumulate(parts, r, REPEAT_LAGS, waves, TILE)
    cdef float scale = <float>1 / (dot(x, x, length) + <float>1e-12)
    for i in range(TILE // 2):
        bins[i] = sqrtf(parts[i] * parts[i] + parts[TILE // 2 + i] * parts[TILE // 2 + i])
        bins[i] = bins[i] * scale + <float>1e-4
