"""Describes short stretches of a vowel to the formant network."""

from libc.math cimport M_PI, cos, sin, sqrtf

from numpy import empty, float32

from formants.signals cimport (
    LONGEST, PADDED, SHORTEST, add_filtered, blank, clear, tapered_autocorrelation,
)
from formants.lpc cimport CEPSTRA, HIGHEST_ORDER, Lanes, cepstra, levinson
from formants.period_spectrum cimport LONGEST_FRAME, REPEAT_LAGS, period_spectrum, repeating_spectrum
from formants.pitch cimport Pitch, PitchTables, find_pitch
from formants.pole_table cimport _CELLS, _CELLS_A_NEPER, _LOWEST_CELL, fill_table
from formants.roots cimport PAIRS, Roots, resonances
from formants.tone cimport TONE_BLOCK, one_sinusoid
from common.vector cimport LANES, TILE, accumulate, decibels, dot, vectorised
from formants.weighted_lpc cimport WEIGHTED_ORDER, refit

cdef enum:
    LOWEST_ORDER = 8
    ORDERS = HIGHEST_ORDER - LOWEST_ORDER + 1
    # Where each group of features starts. The first two are the paper's 350.
    SPECTRUM_AT = ORDERS * CEPSTRA
    HARMONICS_AT = SPECTRUM_AT + 50
    REPEATING_AT = HARMONICS_AT + 45
    SCALARS_AT = REPEATING_AT + TILE // 2
    _FEATURES = SCALARS_AT + 5
    # The lanes that hold poles. Those before EARLY are bands of the whole window, and the last of
    # them ends at 4 kHz. The rest are fitted to the sound at 8 kHz.
    EARLY = 11
    LATE = 12
    WEIGHTED = 13
    BAND_TILES = 3  # enough for the lags of all the bands
    HALF_BAND_TAPS = 12  # in each of the filter's two phases

FEATURES, SHORTEST_WINDOW, LONGEST_WINDOW = _FEATURES, SHORTEST, LONGEST
CELLS, CELLS_A_NEPER, LOWEST_CELL = _CELLS, _CELLS_A_NEPER, _LOWEST_CELL


cdef struct Tables:
    int orders[LANES]
    float ceilings[LANES]
    float bands[TILE][BAND_TILES * TILE]
    float half_band[2][HALF_BAND_TAPS]
    float period_cosines[LONGEST_FRAME][TILE]
    PitchTables pitch
    float repeat_waves[REPEAT_LAGS][TILE]
    float dct[TILE][TILE]
    Roots guesses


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


cdef inline void halve_rate(const Tables* t, float* out, const float* x, int half) noexcept nogil:
    cdef float buffer[PADDED]
    cdef float* samples = blank(buffer, half)
    cdef int phase, n
    for phase in range(2):
        for n in range(half):
            samples[n] = x[2 * n + phase]
        add_filtered(out, samples - HALF_BAND_TAPS // 2, half, t.half_band[phase], HALF_BAND_TAPS)


cdef inline void lpc_features(float* out, const float* r) noexcept nogil:
    cdef Lanes same[HIGHEST_ORDER + 1]
    cdef Lanes a[HIGHEST_ORDER + 1]
    cdef Lanes c[CEPSTRA]
    cdef int orders[LANES]
    cdef int i, lane
    for lane in range(LANES):
        orders[lane] = LOWEST_ORDER + lane
    for i in range(HIGHEST_ORDER + 1):
        for lane in range(LANES):
            same[i][lane] = r[i]
    levinson(same, orders, HIGHEST_ORDER, a)
    cepstra(a, c)
    for lane in range(ORDERS):
        for i in range(CEPSTRA):
            out[lane * CEPSTRA + i] = c[i][lane]


cdef inline void find_poles(
    const Tables* t, const float* r, const float* narrow, int half, Lanes* poles, float* scalars
) noexcept nogil:
    cdef float bands[BAND_TILES * TILE]
    cdef float early[TILE]
    cdef float late[TILE]
    cdef Lanes lags[2 * PAIRS + 1]
    cdef Lanes a[2 * PAIRS + 1]
    cdef int i, lane, part = half // 2 + 32
    clear(bands, BAND_TILES * TILE)
    for i in range(BAND_TILES):
        accumulate(bands + i * TILE, r, TILE, &t.bands[0][i * TILE], BAND_TILES * TILE)
    tapered_autocorrelation(early, narrow, part)
    tapered_autocorrelation(late, narrow + half - part, part)
    clear(lags[0], (2 * PAIRS + 1) * LANES)
    for i in range(2 * PAIRS + 1):
        for lane in range(EARLY):
            lags[i][lane] = bands[i * EARLY + lane]
        lags[i][<int>EARLY], lags[i][<int>LATE] = early[i], late[i]
    levinson(lags, t.orders, 2 * PAIRS, a)
    scalars[0] = decibels(refit(narrow, half, a, t.orders, EARLY - 1, WEIGHTED))
    scalars[1] = decibels((late[0] + <float>1e-3) / (early[0] + <float>1e-3))
    resonances(a, t.orders, t.ceilings, &t.guesses, poles, poles + PAIRS)


cdef vectorised describe_one(
    const Tables* t, const float* raw, int length, float* features, Lanes* poles, float* voice
) noexcept nogil:
    cdef float buffers[4][PADDED]
    cdef float r[TILE]
    cdef float bins[TILE]
    cdef float coefficients[TILE]
    cdef int i, half = length // 2
    cdef float* x = blank(buffers[0], length)
    cdef float* bright = blank(buffers[1], length)
    cdef float* narrow = blank(buffers[2], half)
    cdef float* narrow_bright = blank(buffers[3], half)
    voice[1] = decibels(normalise(x, raw, length) + <float>1e-20)
    emphasise(bright, x, length, 0.97)
    halve_rate(t, narrow, x, half)
    halve_rate(t, narrow_bright, bright, half)

    cdef Pitch pitch = find_pitch(&t.pitch, narrow, narrow_bright, half, bins)
    voice[0] = <float>8000 / pitch.period
    for i in range(REPEATING_AT - HARMONICS_AT):
        features[HARMONICS_AT + i] = decibels(bins[i])

    cdef int period = min(<int>(2 * pitch.period + 0.5), <int>LONGEST_FRAME)
    period_spectrum(bins, bright, length, period, t.period_cosines[0])
    for i in range(TILE):
        bins[i] = decibels(bins[i])
    clear(coefficients, TILE)
    accumulate(coefficients, bins, TILE, t.dct[0], TILE)
    for i in range(HARMONICS_AT - SPECTRUM_AT):
        features[SPECTRUM_AT + i] = coefficients[i]
    repeating_spectrum(bins, bright, length, period, t.repeat_waves[0])
    for i in range(SCALARS_AT - REPEATING_AT):
        features[REPEATING_AT + i] = decibels(bins[i])

    tapered_autocorrelation(r, bright, length)
    lpc_features(features, r)
    cdef float* scalars = features + SCALARS_AT
    scalars[0] = decibels(voice[0])
    scalars[1] = decibels(<float>1.01 - min(pitch.strength, <float>1))
    scalars[2] = decibels(length)
    find_poles(t, r, narrow_bright, half, poles, scalars + 3)
    return 0


cdef void load(float* table, size_t size, const float[::1] values) except *:
    if values.shape[0] * sizeof(float) != size:
        raise ValueError("a table has the wrong size")
    cdef Py_ssize_t i
    for i in range(values.shape[0]):
        table[i] = values[i]


cdef class Analyzer:
    """Holds the tables of rtfront.analysis.formants.features. Any thread may use it."""

    cdef Tables t

    def __init__(
        self, *, lanes, bands, half_band, pitch_band, lag_window, harmonic_cosines,
        period_cosines, repeat_waves, dct,
    ):
        cdef Tables* t = &self.t
        cdef int lane, j, order
        for lane in range(LANES):
            t.ceilings[lane], order = lanes[lane]
            if order % 2 or not 0 < order <= (2 * PAIRS if lane < EARLY - 1 else WEIGHTED_ORDER):
                raise ValueError("an order is odd or too high")
            t.orders[lane] = order
            for j in range(PAIRS):
                t.guesses.used[j][lane] = 2 * j < order
                t.guesses.re[j][lane] = 0.9 * cos(M_PI * (2 * j + 1) / order)
                t.guesses.im[j][lane] = 0.9 * abs(sin(M_PI * (2 * j + 1) / order))
        load(t.bands[0], sizeof(t.bands), bands)
        load(t.half_band[0], sizeof(t.half_band), half_band)
        load(t.pitch.band, sizeof(t.pitch.band), pitch_band)
        load(t.period_cosines[0], sizeof(t.period_cosines), period_cosines)
        load(t.pitch.lag_window, sizeof(t.pitch.lag_window), lag_window)
        load(t.pitch.cosines[0], sizeof(t.pitch.cosines), harmonic_cosines)
        load(t.repeat_waves[0], sizeof(t.repeat_waves), repeat_waves)
        load(t.dct[0], sizeof(t.dct), dct)

    def describe(self, const float[:, ::1] windows):
        """Features (n, FEATURES), poles (n, 2, 7, 16) and voice (n, 2) of windows at 16 kHz.

        Poles are frequencies, then bandwidths, of each lane. Voice is the likeliest F0, even of
        an unvoiced sound, and the level in dB.
        """
        cdef Py_ssize_t i, count = windows.shape[0], length = windows.shape[1]
        if not SHORTEST <= length <= LONGEST:
            raise ValueError("the windows are too short or too long")
        results = (
            empty((count, _FEATURES), float32),
            empty((count, 2, PAIRS, LANES), float32),
            empty((count, 2), float32),
        )
        cdef float[:, ::1] features = results[0], voice = results[2]
        cdef float[:, :, :, ::1] poles = results[1]
        with nogil:
            for i in range(count):
                describe_one(
                    &self.t, &windows[i, 0], length,
                    &features[i, 0], <Lanes*>&poles[i, 0, 0, 0], &voice[i, 0],
                )
        return results


cdef vectorised tabulate_one(
    const Lanes* poles, const int* cells, Py_ssize_t count, Lanes* out
) noexcept nogil:
    fill_table(poles, cells, count, out)
    return 0


def tabulate(const float[:, :, :, ::1] poles, const int[:, ::1] cells=None):
    """(n, CELLS, 32) from `Analyzer.describe`'s poles, or only the given cells of each window.

    Frequency f is at the place CELLS_A_NEPER * ln(f / LOWEST_CELL), and a cell is one unit of
    that. It holds the place of each lane's nearest pole, then 2 ln((its bandwidth + 10) / 200).
    """
    if poles.shape[1] != 2 or poles.shape[2] != PAIRS or poles.shape[3] != LANES:
        raise ValueError("wrong shape")
    if cells is not None and cells.shape[0] != poles.shape[0]:
        raise ValueError("wrong shape")
    table = empty((poles.shape[0], _CELLS if cells is None else cells.shape[1], 2 * LANES), float32)
    cdef float[:, :, ::1] out = table
    cdef const int* wanted = NULL
    cdef Py_ssize_t i
    with nogil:
        for i in range(poles.shape[0]):
            if cells is not None:
                wanted = &cells[i, 0]
            tabulate_one(<Lanes*>&poles[i, 0, 0, 0], wanted, out.shape[1], <Lanes*>&out[i, 0, 0])
    return table


def is_tone(const float[::1] samples, Py_ssize_t step):
    """Whether the sound is one sinusoid throughout, as seen in every `step`th sample."""
    cdef Py_ssize_t block, blocks = ((samples.shape[0] - 1) // max(step, 1) - 2) // TONE_BLOCK
    cdef bint tone = step > 0 and blocks > 0
    with nogil:
        for block in range(blocks if tone else 0):
            if not one_sinusoid(&samples[block * TONE_BLOCK * step], TONE_BLOCK, step):
                tone = False
                break
    return tone
