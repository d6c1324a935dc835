"""Describes short stretches of a vowel to the formant network: version 2 of its features."""

from libc.math cimport sqrtf

cimport numpy as np

from common.arrays cimport floats, load
from common.vector cimport LANES, TILE, accumulate, correlate, decibels, vectorised
from formants.description cimport Description, start_description
from formants.lpc cimport Lanes, cepstra
from formants.poles cimport PoleTables, find_poles, load_lanes
from formants.roots cimport PAIRS
from formants.signals cimport (
    HALF_BAND_TAPS, LONGEST, PADDED, blank, clear, emphasise,
    halve_rate, normalise, power_spectrum, taper,
)
from frames.candidates cimport Pitch

cdef enum:
    CEPSTRAL_LANES = 3
    COEFFICIENTS = 20
    # Where each group of features starts.
    ENVELOPE_AT = CEPSTRAL_LANES * COEFFICIENTS
    LOW_ENVELOPE_AT = ENVELOPE_AT + 28
    HARMONICS_AT = LOW_ENVELOPE_AT + 42
    REPEATING_AT = HARMONICS_AT + 46
    SCALARS_AT = REPEATING_AT + TILE // 2
    _FEATURES = SCALARS_AT + 6
    ENVELOPE_LAGS = TILE // 2
    NARROW_LAGS = 2 * TILE
    ROUNDS = 8  # of the search for poles

FEATURES = _FEATURES

np.import_array()


cdef struct Tables:
    PoleTables poles
    int cepstral_lanes[CEPSTRAL_LANES]
    float half_band[2][HALF_BAND_TAPS]
    float envelope_cosines[ENVELOPE_LAGS][TILE]  # each has a row for a lag, with its window
    float low_envelope_cosines[TILE][TILE]
    float harmonic_cosines[NARROW_LAGS][TILE]
    float repeat_waves[TILE][TILE]  # TILE / 2 cosines, then their sines


cdef inline void log_spectrum(
    float* out, int count, float* r, int lags, const float* cosines
) noexcept nogil:
    cdef float bins[TILE]
    cdef int i
    power_spectrum(bins, r, lags, cosines)
    for i in range(count):
        out[i] = decibels(bins[i])


cdef inline void low_envelope(
    const Tables* t, float* out, const float* r, float period
) noexcept nogil:
    # A triangle over one period of lags gives the mean spectrum of frames one period long, which
    # shows no harmonics.
    cdef float faded[TILE]
    cdef int i
    for i in range(TILE):
        faded[i] = r[i] * max(1 - i / min(period, <float>TILE), <float>0)
    log_spectrum(out, HARMONICS_AT - LOW_ENVELOPE_AT, faded, TILE, t.low_envelope_cosines[0])


cdef inline void fine_spectra(
    const Tables* t, float* features, const float* narrow, int half, float f0
) noexcept nogil:
    # The harmonics, and the power that comes again a period later, as voice does and noise doesn't.
    cdef float tapered[LONGEST + TILE]
    cdef float r[NARROW_LAGS]
    cdef float far[TILE]
    cdef float parts[TILE]
    cdef float period = <float>8000 / min(max(f0, <float>40), <float>2000)
    # The lags around the first multiple of the period that is clear of lag 0.
    cdef int i, first = <int>((<int>(TILE // 2 / period) + 1) * period + <float>0.5) - TILE // 2
    taper(tapered, narrow, half)
    clear(r, NARROW_LAGS)
    for i in range(NARROW_LAGS // TILE):
        correlate(r + i * TILE, tapered, half - i * TILE, tapered + i * TILE, 1)
    low_envelope(t, features + LOW_ENVELOPE_AT, r, period)
    clear(parts, TILE)
    if first + TILE <= NARROW_LAGS:
        accumulate(parts, r + first, TILE, t.repeat_waves[0], TILE)
    elif first < half:
        clear(far, TILE)
        correlate(far, tapered, half - first, tapered + first, 1)
        accumulate(parts, far, TILE, t.repeat_waves[0], TILE)
    cdef float scale = 1 / (r[0] + <float>1e-12)
    for i in range(TILE // 2):
        parts[i] = sqrtf(parts[i] * parts[i] + parts[TILE // 2 + i] * parts[TILE // 2 + i])
        features[REPEATING_AT + i] = decibels(parts[i] * scale + <float>1e-4)
    log_spectrum(
        features + HARMONICS_AT, REPEATING_AT - HARMONICS_AT, r, NARROW_LAGS, t.harmonic_cosines[0]
    )


cdef vectorised describe_one(
    const Tables* t, const float* raw, int length, const Pitch* pitch, float* features,
    Lanes* poles, float* voice,
) noexcept nogil:
    cdef float x[LONGEST + TILE]
    cdef float buffers[2][PADDED]
    cdef float r[TILE]
    cdef Lanes predictors[2 * PAIRS + 1]
    cdef Lanes coefficients[COEFFICIENTS]
    cdef float coefficient
    cdef int i, k, half = length // 2
    cdef float* bright = blank(buffers[0], length)
    cdef float* narrow = blank(buffers[1], half)
    cdef float* scalars = features + SCALARS_AT
    voice[1] = decibels(normalise(x, raw, length) + <float>1e-20)
    emphasise(bright, x, length, 0.97)
    halve_rate(narrow, bright, half, t.half_band[0])
    taper(x, bright, length)
    clear(r, TILE)
    correlate(r, x, length, x, 1)
    find_poles(&t.poles, r, narrow, half, ROUNDS, predictors, poles, scalars + 4)
    if pitch == NULL:  # only the poles are wanted
        return 0
    # An F0 that may well be wrong is better reported as none.
    voice[0] = pitch.hertz if pitch.probability >= <float>0.6 else 0
    cepstra(predictors, 2 * PAIRS, coefficients, COEFFICIENTS)
    for k in range(CEPSTRAL_LANES):
        for i in range(COEFFICIENTS):
            # A weighted fit can be unstable, and its cepstrum then grows without bound.
            coefficient = coefficients[i][t.cepstral_lanes[k]]
            features[k * COEFFICIENTS + i] = min(max(coefficient, <float>-8), <float>8)
    log_spectrum(
        features + ENVELOPE_AT, LOW_ENVELOPE_AT - ENVELOPE_AT, r, ENVELOPE_LAGS, t.envelope_cosines[0]
    )
    fine_spectra(t, features, narrow, half, pitch.hertz)
    scalars[0] = decibels(pitch.hertz)
    scalars[1] = decibels(<float>1.01 - min(pitch.strength, <float>1))
    scalars[2] = pitch.probability
    scalars[3] = decibels(length)
    return 0


cdef class Analyzer:
    """Holds the tables of rtfront.analysis.formants.features_2. Any thread may use it."""

    cdef Tables t

    def __init__(
        self, *, lanes, cepstral_lanes, bands, half_band, envelope_cosines, low_envelope_cosines,
        harmonic_cosines, repeat_waves,
    ):
        cdef Tables* t = &self.t
        load_lanes(&t.poles, lanes, bands)
        t.cepstral_lanes = [lane % LANES for lane in cepstral_lanes]
        load(t.half_band[0], sizeof(t.half_band), half_band)
        load(t.envelope_cosines[0], sizeof(t.envelope_cosines), envelope_cosines)
        load(t.low_envelope_cosines[0], sizeof(t.low_envelope_cosines), low_envelope_cosines)
        load(t.harmonic_cosines[0], sizeof(t.harmonic_cosines), harmonic_cosines)
        load(t.repeat_waves[0], sizeof(t.repeat_waves), repeat_waves)

    def describe(self, windows, pitches):
        """Features, poles and voice of windows at 16 kHz, given what `PitchFinder.find` gives.

        Without `pitches`, only the poles are filled in.
        """
        cdef Description d
        cdef Py_ssize_t i
        arrays = start_description(&d, windows, _FEATURES)
        cdef const Pitch* pitch = NULL if pitches is None else <Pitch*>floats(pitches, 3 * d.count)
        with nogil:
            for i in range(d.count):
                describe_one(
                    &self.t, d.windows + i * d.length, d.length, pitch + i if pitch else NULL,
                    d.features + i * _FEATURES, d.poles + i * 2 * PAIRS, d.voice + 2 * i,
                )
        return arrays
