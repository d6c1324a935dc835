# From frames of 16 kHz sound to judged candidates: bands → cues → contour → tracker → MLP.

from libc.math cimport logf
from libc.stdint cimport int64_t, uint32_t
from libc.string cimport memcpy

from landmarks.bands cimport BANDS, HOP, Bands, band_energies
from landmarks.network_inputs cimport FEATURES, Levels, frame_features
from landmarks.network cimport WIDEST, dense, lstm, rectify
from landmarks.periodicity cimport Periodicity, measure_periodicity
from landmarks.tracker cimport Tracker, track
from common.vector cimport TILE, decibels, dot, sigmoid

cdef enum:
    DEEPEST = 3  # LSTM layers
    RING = 128  # frames that are kept
    PEAK_CUES = 10
    CUES = PEAK_CUES + TILE  # the MLP's inputs: the peak's cues, then the network's last layer
    LONGEST_RISE = 30  # frames from a vowel's onset to its landmark

cdef extern from *:
    const float FULL_SCALE "90.309f"  # dB, at the 16-bit scale that energies have

cdef struct Frame:
    float features[FEATURES]
    float band_now  # dB; the rest describe the sound `lag` frames before
    float band, contour
    float nucleus  # the probability that a landmark belongs here
    float vowel  # the probability that this is inside a vowel
    float earlier  # a leaky sum of `nucleus`

cdef struct Detector:
    const uint32_t* network  # NULL for the band contour alone
    const float* heads  # the weights of the logits of `nucleus` and `vowel`, each then its bias
    const uint32_t* judge
    const float* verdict  # the MLP's output weights, then its bias
    Py_ssize_t units, depth, lag
    float band_weight
    Bands bands
    Periodicity periodicity
    Levels levels
    Tracker tracker
    float heard[2 * FEATURES]  # the frame before, and this one
    float hidden[DEEPEST][WIDEST]
    float cell[DEEPEST][WIDEST]
    float cues[CUES]
    Frame* frames  # RING of them


cdef inline Frame* frame_at(const Detector* d, int64_t number) noexcept nogil:
    return d.frames + (number if number > 0 else 0) % RING


cdef inline void run_network(Detector* d, Frame* frame) noexcept nogil:
    cdef float first[TILE]
    cdef float* last = &d.cues[PEAK_CUES]
    cdef Py_ssize_t k
    memcpy(d.heard, &d.heard[FEATURES], FEATURES * sizeof(float))
    memcpy(&d.heard[FEATURES], frame.features, FEATURES * sizeof(float))
    cdef const uint32_t* weights = dense(d.network, d.heard, 2 * FEATURES, first, TILE)
    rectify(first, TILE)
    weights = lstm(weights, first, TILE, d.hidden[0], d.cell[0], d.units)
    for k in range(1, d.depth):
        weights = lstm(weights, d.hidden[k - 1], d.units, d.hidden[k], d.cell[k], d.units)
    dense(weights, d.hidden[d.depth - 1], d.units, last, TILE)
    rectify(last, TILE)
    frame.nucleus = sigmoid(dot(last, d.heads, TILE) + d.heads[TILE])
    frame.vowel = sigmoid(dot(last, d.heads + TILE + 1, TILE) + d.heads[2 * TILE + 1])


cdef inline float judge_peak(Detector* d) noexcept nogil:
    cdef Tracker* t = &d.tracker
    cdef Frame* peak = frame_at(d, t.peak_at)
    cdef float hidden[TILE]
    cdef Py_ssize_t j
    # Howitt's three cues come first: level, height and duration.
    d.cues[0] = max(peak.band + FULL_SCALE - d.levels.band_peak, <float>-60) / 20
    d.cues[1] = min(t.height, <float>30) / 10
    d.cues[2] = logf(<float>min(t.span, 30) / 8)
    d.cues[3] = peak.nucleus
    d.cues[4] = decibels(peak.nucleus + <float>1e-3) / 10
    d.cues[5] = decibels(<float>1.001 - peak.nucleus) / 10
    d.cues[6] = frame_at(d, t.peak_at - 1).nucleus
    d.cues[7] = frame_at(d, t.peak_at + 1).nucleus if t.peak_at < t.frame else 0
    d.cues[8] = frame_at(d, t.peak_at - 2).earlier
    d.cues[9] = peak.vowel
    dense(d.judge, d.cues, CUES, hidden, TILE)
    for j in range(TILE):
        hidden[j] = sigmoid(hidden[j])
    return sigmoid(dot(hidden, d.verdict, TILE) + d.verdict[TILE])


cdef inline float detect(Detector* d, const float* x, double offset) noexcept nogil:
    # Takes HOP samples. Returns the confidence of the peak that they settle, or -1 for none.
    cdef int64_t number = d.tracker.frame + 1
    cdef Frame* frame = frame_at(d, number)
    cdef float clean[HOP]
    cdef float energy[BANDS]
    band_energies(&d.bands, x, offset, clean, energy)
    measure_periodicity(&d.periodicity, clean)
    frame_features(&d.levels, energy, &d.periodicity, frame.features)
    frame.band_now = d.levels.band - FULL_SCALE
    # Smoothing in dB flattens a stop's burst, and moves the peak of a level vowel off its edge.
    cdef int64_t then = number - d.lag
    frame.band = (
        frame_at(d, then - 1).band_now + frame_at(d, then + 1).band_now
        + 2 * frame_at(d, then).band_now
    ) / 4
    frame.contour = d.band_weight * frame.band
    if d.network == NULL:
        frame.vowel = sigmoid((d.levels.band - d.levels.band_peak + 20) / 3)
    else:
        run_network(d, frame)
        frame.contour += 2 * decibels(frame.nucleus + <float>0.05)
        frame.earlier = <float>0.85 * frame_at(d, number - 1).earlier + frame.nucleus
    return judge_peak(d) if track(&d.tracker, frame.contour) else -1


cdef inline int64_t find_onset(const Detector* d, int64_t previous) noexcept nogil:
    # The first frame of the vowel at the tracker's peak. `previous` is the landmark before it.
    cdef int64_t peak = d.tracker.peak_at
    cdef int64_t onset = peak
    while onset > 0 and peak - onset < LONGEST_RISE and frame_at(d, onset - 1).vowel > 0.5:
        onset -= 1
    # Two vowels with nothing between them: this one began shortly before its landmark.
    return max((previous + peak + 1) // 2, peak - 5) if onset <= previous else onset
