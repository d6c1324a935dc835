# The network that runs on every frame: the shared trunk, then the vowels' branch.
# models/landmarks/network.py has the same layers.

from libc.stdint cimport int8_t, uint8_t
from libc.string cimport memcpy, memset

from common.vector cimport sigmoid
from landmarks.frame cimport HINDSIGHTS, QUALITIES, TRUNK, Frame
from landmarks.network cimport GROUP, ONE, dense, layer_bytes, lstm, rectified
from landmarks.network_inputs cimport INPUTS

cdef enum:
    FIRST = 96
    UNITS = 64
    LAST = 64
    PROBABILITIES = 4 + HINDSIGHTS  # the heads are these, from `nucleus` on, then the qualities

cdef struct CueNetwork:
    const int8_t* weights  # NULL for the band contour alone
    bint started
    # Each LSTM's inputs lie just before its own state.
    uint8_t values[FIRST + TRUNK + UNITS]
    uint8_t last[LAST]
    float trunk_cell[TRUNK]
    float cell[UNITS]


cdef inline Py_ssize_t network_bytes() noexcept nogil:
    return (
        layer_bytes(INPUTS, FIRST) + layer_bytes(FIRST + TRUNK, 4 * TRUNK)
        + layer_bytes(TRUNK + UNITS, 4 * UNITS) + layer_bytes(UNITS, LAST)
        + layer_bytes(LAST, GROUP)
    )


cdef inline void run_network(CueNetwork* n, Frame* frame) noexcept nogil:
    cdef float heads[GROUP]
    cdef Py_ssize_t k
    if not n.started:
        n.started = True
        memset(n.values, ONE, sizeof(n.values))
    cdef const int8_t* weights = rectified(n.weights, frame.inputs, INPUTS, n.values, FIRST)
    weights = lstm(weights, n.values, FIRST, n.trunk_cell, TRUNK)
    weights = lstm(weights, &n.values[FIRST], TRUNK, n.cell, UNITS)
    weights = rectified(weights, &n.values[FIRST + TRUNK], UNITS, n.last, LAST)
    dense(weights, n.last, LAST, heads, GROUP)
    for k in range(PROBABILITIES):
        heads[k] = sigmoid(heads[k])
    memcpy(&frame.nucleus, heads, (PROBABILITIES + QUALITIES) * sizeof(float))
    memcpy(frame.trunk, &n.values[FIRST], TRUNK)
