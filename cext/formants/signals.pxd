# Filters, autocorrelations and spectra of a short stretch of sound.

from libc.math cimport sqrtf
from libc.string cimport memset

from common.vector cimport LANES, TILE, accumulate, dot

cdef enum:
    SHORTEST = 320  # samples at 16 kHz that can be analysed at once
    LONGEST = 1024
    MARGIN = 128  # zeros on each side of a signal, so that loops may run over in whole tiles
    PADDED = LONGEST + 2 * MARGIN
    HALF_BAND_TAPS = 12  # in each of the filter's two phases


cdef inline void clear(float* x, Py_ssize_t count) noexcept nogil:
    memset(x, 0, count * sizeof(float))


cdef inline float* blank(float* buffer, Py_ssize_t length) noexcept nogil:
    # Silence of this length, with its margins, in a PADDED buffer.
    clear(buffer, length + 2 * MARGIN)
    return buffer + MARGIN


cdef inline void add_filtered(
    float* out, const float* x, Py_ssize_t length, const float* taps, Py_ssize_t count
) noexcept nogil:
    # out[n] += sum of taps[i] * x[n + i], for a few taps. Both signals have margins.
    cdef float total
    cdef Py_ssize_t n, i
    for n in range((length + LANES - 1) // LANES * LANES):
        total = out[n]
        for i in range(count):
            total += taps[i] * x[n + i]
        out[n] = total
    clear(out + length, LANES)


cdef inline float normalise(float* x, const float* raw, int length) noexcept nogil:
    # Leaves a mean of 0 and a power of 1, or silence. Returns the power that it found.
    cdef float ones[LONGEST]
    cdef int n
    for n in range(length):
        x[n] = raw[n] - raw[0]  # exact for a constant, which a rounded mean is not
        ones[n] = 1
    cdef float mean = dot(x, ones, length) / length
    for n in range(length):
        x[n] -= mean
    cdef float power = dot(x, x, length) / length
    cdef float gain = <float>1 / sqrtf(power) if power > <float>1e-30 else 0
    for n in range(length):
        x[n] *= gain
    return power


cdef inline void emphasise(float* out, const float* x, int length, float amount) noexcept nogil:
    cdef int n
    for n in range(1, length):
        out[n] = x[n] - amount * x[n - 1]


cdef inline void halve_rate(
    float* out, const float* x, int half, const float* phases
) noexcept nogil:
    cdef float buffer[PADDED]
    cdef float* samples = blank(buffer, half)
    cdef int phase, n
    for phase in range(2):
        for n in range(half):
            samples[n] = x[2 * n + phase]
        add_filtered(
            out, samples - HALF_BAND_TAPS // 2, half, phases + phase * HALF_BAND_TAPS,
            HALF_BAND_TAPS,
        )


cdef inline void add_autocorrelation(
    float* r, const float* x, Py_ssize_t length, Py_ssize_t lags
) noexcept nogil:
    # Fills whole tiles of `r`. A tile of zeros must follow the signal. `correlate` is quicker, but
    # rounds in another order, and stored models must go on giving their results.
    cdef Py_ssize_t tile
    for tile in range((lags + TILE - 1) // TILE):
        accumulate(r + tile * TILE, x, length - tile * TILE, x + tile * TILE, 1)


cdef inline void taper(float* out, const float* x, int length) noexcept nogil:
    # Leaves a tile of zeros after it. The window (1 - t⁴)² is flatter than Hann's, so more of a
    # short vowel counts.
    cdef float t, step = <float>2 / length
    cdef int n
    for n in range(length):
        t = (n + <float>0.5) * step - <float>1
        t = <float>1 - (t * t) * (t * t)
        out[n] = x[n] * t * t
    clear(out + length, TILE)


cdef inline void power_spectrum(
    float* bins, float* r, int lags, const float* cosines
) noexcept nogil:
    # TILE bins, relative to the mean power and at least 1e-5 of it. `cosines` has a row of TILE
    # for each lag: on a small fixed grid a matrix product beats an FFT. Spoils r[0].
    cdef float scale = <float>2 / (r[0] + <float>1e-12)
    cdef int i
    r[0] *= <float>0.5  # every other lag stands for its mirror image too
    clear(bins, TILE)
    accumulate(bins, r, lags, cosines, TILE)
    for i in range(TILE):
        bins[i] = (bins[i] * scale if bins[i] > 0 else 0) + <float>1e-5
