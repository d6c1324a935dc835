"""The consonants' branch of the network, and a tracker for each kind of landmark.

It reads the frames that a stream has made, so a stream that wants no consonants never runs it.
"""

from libc.math cimport exp, log, rint
from libc.stdint cimport int8_t, int64_t, uint8_t
from libc.string cimport memcpy, memset

cimport numpy as np

from common.arrays cimport address
from common.vector cimport sigmoid, vectorised
from landmarks.frame cimport RING, TRUNK, Frame, frame_at
from landmarks.network cimport ONE, dense, layer_bytes, lstm, rectified
from landmarks.network_inputs cimport INPUTS
from landmarks.tracker cimport PeakTracker, start_tracker, track

np.import_array()

cdef enum:
    FIRST = 64
    UNITS = 96
    LAST = 96
    KINDS = 7
    FEATURES = 8
    KEPT = 4  # frames of heads
    BEHIND = 4  # frames from the vowels' newest to the one before a settled peak
    HEADS = 64  # each kind's logit, then each kind's features

CONSONANT_SIZES = {"first": FIRST, "units": UNITS, "last": LAST}

cdef struct Branch:
    const int8_t* weights
    uint8_t values[FIRST + TRUNK + UNITS]
    float cell[UNITS]
    float heads[KEPT][HEADS]
    float calibration[KINDS][2]
    Frame* ring
    int64_t next_frame, vowel
    PeakTracker trackers[KINDS]


cdef vectorised step(Branch* b) noexcept nogil:
    # Returns a bit for each kind whose tracker has settled a peak.
    cdef Frame* frame = frame_at(b.ring, b.next_frame)
    cdef float* heads = b.heads[b.next_frame % KEPT]
    cdef uint8_t last[LAST]
    cdef int k, settled = 0
    cdef const int8_t* weights = rectified(b.weights, frame.inputs, INPUTS, b.values, FIRST)
    memcpy(&b.values[FIRST], frame.trunk, TRUNK)
    weights = lstm(weights, b.values, FIRST + TRUNK, b.cell, UNITS)
    weights = rectified(weights, &b.values[FIRST + TRUNK], UNITS, last, LAST)
    dense(weights, last, LAST, heads, HEADS)
    for k in range(HEADS):
        heads[k] = sigmoid(heads[k])
    for k in range(KINDS):
        settled |= track(&b.trackers[k], heads[k]) << k
    frame = frame_at(b.ring, b.next_frame - BEHIND)
    if frame.nucleus * frame.vowel > <float>0.06:
        b.vowel = b.next_frame - BEHIND
    b.next_frame += 1
    return settled


cdef class ConsonantBranch:
    """Follows a stream's ring of frames from frame `first` on. Use it from one thread at a time."""

    cdef Branch branch
    cdef object held  # the arrays that it points into

    def __init__(self, frames, int64_t first, weights, calibration):
        cdef Branch* b = &self.branch
        self.held = frames, weights
        b.ring = <Frame*>address(frames.view("u1"), "u1", RING * sizeof(Frame))
        b.weights = <const int8_t*>address(
            weights, "i1",
            layer_bytes(INPUTS, FIRST) + layer_bytes(FIRST + TRUNK + UNITS, 4 * UNITS)
            + layer_bytes(UNITS, LAST) + layer_bytes(LAST, HEADS),
        )
        memset(b.values, ONE, sizeof(b.values))
        memcpy(b.calibration, address(calibration, "f4", 2 * KINDS), sizeof(b.calibration))
        b.next_frame = first = max(first, 0)
        b.vowel = -RING
        for k in range(KINDS):
            b.trackers[k] = start_tracker(0.04, 0.001, 0.001, 1)
            b.trackers[k].frame, b.trackers[k].dip = first - 1, 0

    def advance(self, int64_t frame_count, double least=0):
        """The peaks up to this frame with at least this confidence, in the order of time.

        Each is its place in frames, its kind, the frame that settled it, the last frame before it
        that may be a vowel's landmark, its confidence and its features.
        """
        cdef Branch* b = &self.branch
        cdef int settled, k
        cdef list peaks = []
        while b.next_frame < frame_count:
            settled = 0
            with nogil:
                while not settled and b.next_frame < frame_count:
                    settled = step(b)
            for k in range(KINDS):
                if settled >> k & 1 and confidence(b, k) >= least:
                    peaks.append((
                        place(b, k), k, b.next_frame - 1, b.vowel, confidence(b, k), features(b, k)
                    ))
        peaks.sort()
        return peaks


cdef inline const float* heads_at(const Branch* b, int kind, int offset) noexcept:
    return b.heads[(b.trackers[kind].peak_at + KEPT + offset) % KEPT]


cdef inline double confidence(const Branch* b, int kind) noexcept:
    cdef double height = min(heads_at(b, kind, 0)[kind], 0.999)
    cdef double odds = b.calibration[kind][0] * log(height / (1 - height)) + b.calibration[kind][1]
    return rint(1e4 / (1 + exp(-odds))) / 1e4


cdef inline double place(const Branch* b, int kind) noexcept:
    # The top of the parabola through the peak and its neighbours.
    cdef int64_t peak = b.trackers[kind].peak_at
    cdef double before = heads_at(b, kind, -1)[kind], height = heads_at(b, kind, 0)[kind]
    cdef double after = heads_at(b, kind, 1 if peak + 1 < b.next_frame else 0)[kind]
    return peak + min(max((after - before) / (2 * (2 * height - before - after) + 1e-9), -0.49), 0.49)


cdef list features(const Branch* b, int kind):
    cdef const float* probabilities = heads_at(b, kind, 0) + KINDS + kind * FEATURES
    return [rint(1e3 * probabilities[k]) / 1e3 for k in range(FEATURES)]
