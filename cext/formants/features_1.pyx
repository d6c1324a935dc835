"""Describes short stretches of a vowel to the formant network: version 1 of its features."""

cimport numpy as np

from common.arrays cimport load
from common.vector cimport LANES, TILE, accumulate, decibels, vectorised
from formants.description cimport Description, start_description
from formants.lpc cimport CEPSTRA, HIGHEST_ORDER, Lanes, cepstra, levinson
from formants.period_spectrum_1 cimport (
    LONGEST_FRAME, REPEAT_LAGS, period_spectrum, repeating_spectrum,
)
from formants.pitch_1 cimport Pitch, PitchTables, find_pitch
from formants.poles cimport PoleTables, find_poles, load_lanes
from formants.roots cimport PAIRS
from formants.signals cimport (
    HALF_BAND_TAPS, LONGEST, PADDED, blank, clear, emphasise, halve_rate,
    normalise, taper,
)

cdef enum:
    LOWEST_ORDER = 8
    ORDERS = HIGHEST_ORDER - LOWEST_ORDER + 1
    # Where each group of features starts. The first two are the paper's 350.
    SPECTRUM_AT = ORDERS * CEPSTRA
    HARMONICS_AT = SPECTRUM_AT + 50
    REPEATING_AT = HARMONICS_AT + 45
    SCALARS_AT = REPEATING_AT + TILE // 2
    _FEATURES = SCALARS_AT + 5
    ROUNDS = 10  # of the search for poles

FEATURES = _FEATURES

np.import_array()


cdef struct Tables:
    PoleTables poles
    float half_band[2][HALF_BAND_TAPS]
    float period_cosines[LONGEST_FRAME][TILE]
    PitchTables pitch
    float repeat_waves[REPEAT_LAGS][TILE]
    float dct[TILE][TILE]


cdef inline void tapered_autocorrelation(float* r, const float* x, int length) noexcept nogil:
    # TILE lags. Keep the order of these sums: the poles of a very clean sound feel its rounding,
    # and stored models must go on giving their results.
    cdef float tapered[LONGEST + TILE + 1]
    cdef float even[TILE]
    cdef float odd[TILE]
    cdef Py_ssize_t n, lag
    taper(tapered, x, length)
    tapered[length + TILE] = 0
    for lag in range(TILE):
        even[lag] = odd[lag] = 0
    for n in range((length + 1) // 2):
        for lag in range(TILE):
            even[lag] += tapered[2 * n] * tapered[2 * n + lag]
        for lag in range(TILE):
            odd[lag] += tapered[2 * n + 1] * tapered[2 * n + 1 + lag]
    for lag in range(TILE):
        r[lag] = even[lag] + odd[lag]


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
    cepstra(a, HIGHEST_ORDER, c, CEPSTRA)
    for lane in range(ORDERS):
        for i in range(CEPSTRA):
            out[lane * CEPSTRA + i] = c[i][lane]


cdef vectorised describe_one(
    const Tables* t, const float* raw, int length, float* features, Lanes* poles, float* voice
) noexcept nogil:
    cdef float buffers[4][PADDED]
    cdef float r[TILE]
    cdef float bins[TILE]
    cdef float coefficients[TILE]
    cdef Lanes predictors[2 * PAIRS + 1]
    cdef int i, half = length // 2
    cdef float* x = blank(buffers[0], length)
    cdef float* bright = blank(buffers[1], length)
    cdef float* narrow = blank(buffers[2], half)
    cdef float* narrow_bright = blank(buffers[3], half)
    voice[1] = decibels(normalise(x, raw, length) + <float>1e-20)
    emphasise(bright, x, length, 0.97)
    halve_rate(narrow, x, half, t.half_band[0])
    halve_rate(narrow_bright, bright, half, t.half_band[0])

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
    find_poles(&t.poles, r, narrow_bright, half, ROUNDS, predictors, poles, scalars + 3)
    return 0


cdef class Analyzer:
    """Holds the tables of rtfront.analysis.formants.features_1. Any thread may use it."""

    cdef Tables t

    def __init__(
        self, *, lanes, bands, half_band, pitch_band, lag_window, harmonic_cosines,
        period_cosines, repeat_waves, dct,
    ):
        cdef Tables* t = &self.t
        load_lanes(&t.poles, lanes, bands)
        load(t.half_band[0], sizeof(t.half_band), half_band)
        load(t.pitch.band, sizeof(t.pitch.band), pitch_band)
        load(t.period_cosines[0], sizeof(t.period_cosines), period_cosines)
        load(t.pitch.lag_window, sizeof(t.pitch.lag_window), lag_window)
        load(t.pitch.cosines[0], sizeof(t.pitch.cosines), harmonic_cosines)
        load(t.repeat_waves[0], sizeof(t.repeat_waves), repeat_waves)
        load(t.dct[0], sizeof(t.dct), dct)

    def describe(self, windows):
        """Features, poles and voice of windows at 16 kHz. Even an unvoiced sound gets an F0."""
        cdef Description d
        cdef Py_ssize_t i
        arrays = start_description(&d, windows, _FEATURES)
        with nogil:
            for i in range(d.count):
                describe_one(
                    &self.t, d.windows + i * d.length, d.length,
                    d.features + i * _FEATURES, d.poles + i * 2 * PAIRS, d.voice + 2 * i,
                )
        return arrays
