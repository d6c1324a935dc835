"""The phones' branch of the network. A step hears two frames, and gives two rows of scores.

It reads the frames that a stream has made, so a stream that wants no phones never runs it.
"""

from libc.stdint cimport int8_t, int64_t, uint8_t
from libc.string cimport memcpy, memset

cimport numpy as np

from common.arrays cimport address, data, new_floats
from common.vector cimport LANES, decibels, highest, sigmoid, vectorised
from landmarks.frame cimport RING, Frame, frame_at
from landmarks.network cimport ONE, dense, layer_bytes, lstm, rectified
from landmarks.network_inputs cimport INPUTS

np.import_array()

cdef enum:
    FIRST = 192
    UNITS = 192  # of each of three LSTMs
    THEN = 64  # a second look at the frames that the rows describe
    LAST = 256
    ROW = 192  # scores, of which the first are the columns
    LAG = 12  # row n is of the sound from n to n + 1 times 10 ms, and comes with frame n + LAG
    # Each LSTM's inputs lie just before its own state.
    SECOND = FIRST + UNITS
    THIRD = SECOND + UNITS + THEN

PHONE_SIZES = {"first": FIRST, "units": UNITS, "then": THEN, "last": LAST, "row": ROW}
PHONE_LAG = LAG

cdef struct Branch:
    const int8_t* weights
    uint8_t values[THIRD + UNITS]
    float cells[3][UNITS]
    Frame* ring
    int64_t next_frame
    Py_ssize_t columns


cdef inline void two_frames(const Branch* b, int64_t first, uint8_t* out) noexcept nogil:
    if first < 0:  # training had zeros before a scene
        memset(out, ONE, 2 * INPUTS)
        return
    memcpy(out, frame_at(b.ring, first).inputs, INPUTS)
    memcpy(out + INPUTS, frame_at(b.ring, first + 1).inputs, INPUTS)


cdef inline void log_softmax(float* logits, Py_ssize_t columns, float* out) noexcept nogil:
    cdef float sums[LANES]
    cdef float odds, total = 0
    cdef Py_ssize_t j, lane
    for j in range(columns, ROW):
        logits[j] = -1000
    cdef float top = highest(logits, ROW)
    for lane in range(LANES):
        sums[lane] = 0
    for j in range(ROW // LANES):
        for lane in range(LANES):
            odds = sigmoid(logits[j * LANES + lane] - top)
            sums[lane] += odds / (1 - odds)
    for lane in range(LANES):
        total += sums[lane]
    top += decibels(total) * <float>0.23025851
    for j in range(columns):
        out[j] = logits[j] - top


cdef vectorised step(Branch* b, float* rows) noexcept nogil:
    cdef uint8_t heard[2 * INPUTS]
    cdef uint8_t last[LAST]
    cdef float logits[2 * ROW]
    two_frames(b, b.next_frame, heard)
    cdef const int8_t* weights = rectified(b.weights, heard, 2 * INPUTS, b.values, FIRST)
    weights = lstm(weights, b.values, FIRST, b.cells[0], UNITS)
    weights = lstm(weights, &b.values[FIRST], UNITS, b.cells[1], UNITS)
    two_frames(b, b.next_frame - LAG, heard)
    weights = rectified(weights, heard, 2 * INPUTS, &b.values[SECOND + UNITS], THEN)
    weights = lstm(weights, &b.values[SECOND], UNITS + THEN, b.cells[2], UNITS)
    weights = rectified(weights, &b.values[SECOND], 2 * UNITS + THEN, last, LAST)
    dense(weights, last, LAST, logits, 2 * ROW)
    log_softmax(logits, b.columns, rows)
    log_softmax(&logits[ROW], b.columns, rows + b.columns)
    b.next_frame += 2
    return 0


cdef class PhoneBranch:
    """Follows a stream's ring of frames from the even frame `first` on. Use it from one thread."""

    cdef Branch branch
    cdef object held  # the arrays that it points into

    def __init__(self, frames, int64_t first, weights, Py_ssize_t columns):
        cdef Branch* b = &self.branch
        if not 0 < columns <= ROW or first < 0 or first % 2:
            raise ValueError("the columns or the first frame are out of range")
        self.held = frames, weights
        b.ring = <Frame*>address(frames.view("u1"), "u1", RING * sizeof(Frame))
        b.weights = <const int8_t*>address(
            weights, "i1",
            layer_bytes(2 * INPUTS, FIRST + THEN) + layer_bytes(FIRST + UNITS, 4 * UNITS)
            + layer_bytes(2 * UNITS, 4 * UNITS) + layer_bytes(2 * UNITS + THEN, 4 * UNITS + LAST)
            + layer_bytes(LAST, 2 * ROW),
        )
        memset(b.values, ONE, sizeof(b.values))
        b.next_frame, b.columns = first, columns

    def advance(self, int64_t frame_count):
        """A row of log-probabilities for each new frame before this one, two at a time."""
        cdef Branch* b = &self.branch
        cdef Py_ssize_t n, steps = max(frame_count - b.next_frame, 0) // 2
        rows = new_floats(2, [2 * steps, b.columns])
        cdef float* out = data(rows)
        with nogil:
            for n in range(steps):
                step(b, out + 2 * n * b.columns)
        return rows
