# The layers of the networks that run on every frame, where a call to onnxruntime would cost more
# than the arithmetic.
#
# A layer is stored TILE outputs at a time: a row of float32 biases, then a row for each two inputs,
# whose words hold the bfloat16 weight of the first in their high half and the second in their low.
# Reading weights takes longer than multiplying them, so half the bytes are half the time.

from libc.stdint cimport uint32_t
from libc.string cimport memcpy

from common.vector cimport TILE, sigmoid

cdef enum:
    WIDEST = 128  # units in a layer

cdef union Word:
    float real
    uint32_t bits


cdef inline Py_ssize_t layer_words(Py_ssize_t inputs, Py_ssize_t outputs) noexcept nogil:
    return (1 + inputs // 2) * outputs


cdef inline const uint32_t* dense(
    const uint32_t* weights, const float* x, Py_ssize_t inputs, float* out, Py_ssize_t outputs
) noexcept nogil:
    # Takes an even number of inputs and whole tiles of outputs. Returns the next layer's weights.
    cdef float even[TILE]
    cdef float odd[TILE]
    cdef Word high, low
    cdef Py_ssize_t tile, i, j
    for tile in range(outputs // TILE):
        for j in range(TILE):
            high.bits = weights[j]
            even[j], odd[j] = high.real, 0
        weights += TILE
        for i in range(inputs // 2):
            for j in range(TILE):
                high.bits, low.bits = weights[j] & <uint32_t>0xFFFF0000U, weights[j] << 16
                even[j] += x[2 * i] * high.real
                odd[j] += x[2 * i + 1] * low.real
            weights += TILE
        for j in range(TILE):
            out[tile * TILE + j] = even[j] + odd[j]
    return weights


cdef inline void rectify(float* x, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t j
    for j in range(count):
        x[j] = max(x[j], <float>0)


cdef inline const uint32_t* lstm(
    const uint32_t* weights, const float* x, Py_ssize_t inputs, float* hidden, float* cell,
    Py_ssize_t units,
) noexcept nogil:
    # One step. The gates are in PyTorch's order: input, forget, candidate, output.
    cdef float joined[2 * WIDEST]
    cdef float gates[4 * WIDEST]
    cdef float kept
    cdef Py_ssize_t j
    memcpy(joined, x, inputs * sizeof(float))
    memcpy(&joined[inputs], hidden, units * sizeof(float))
    weights = dense(weights, joined, inputs + units, gates, 4 * units)
    for j in range(2 * units, 3 * units):
        gates[j] *= 2  # tanh(x) = 2 sigmoid(2x) - 1
    for j in range(4 * units):
        gates[j] = sigmoid(gates[j])
    for j in range(units):
        kept = gates[units + j] * cell[j] + gates[j] * (2 * gates[2 * units + j] - 1)
        # A cell that counts would otherwise grow for as long as one sound lasts. The added trace
        # keeps one that decays from becoming a slow denormal.
        cell[j] = min(max(kept, <float>-100), <float>100) + <float>1e-20
    for j in range(units):
        hidden[j] = gates[3 * units + j] * (2 * sigmoid(2 * cell[j]) - 1)
    return weights
