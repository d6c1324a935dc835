# The layers of the networks that run on every frame, where a call to onnxruntime would cost more
# than the arithmetic.
#
# Reading weights takes longer than multiplying them, so they are bytes, and so are the inputs: a
# byte stands for a value from 0 to 2. Sums of whole numbers are also the same on every processor.
# A layer starts with its outputs' float32 scales and biases. Then come GROUP outputs at a time: for
# each four inputs, the four weights of each. They stay within ±63, so that two products fit 16 bits.

from libc.stdint cimport int8_t, int32_t, uint8_t

from common.products cimport sum_products
from common.vector cimport tanh

cdef enum:
    GROUP = 32
    WIDEST = 768  # outputs of a layer
    ONE = 127  # the byte that stands for 1


cdef inline Py_ssize_t layer_bytes(Py_ssize_t inputs, Py_ssize_t outputs) noexcept nogil:
    return (2 * sizeof(float) + inputs) * outputs


cdef inline void to_bytes(
    const float* x, Py_ssize_t count, float scale, float shift, uint8_t* out
) noexcept nogil:
    cdef Py_ssize_t j
    for j in range(count):
        out[j] = <int>(min(max(scale * x[j] + shift, <float>0), <float>2) * <int>ONE + <float>0.5)


cdef inline const int8_t* dense(
    const int8_t* weights, const uint8_t* x, Py_ssize_t inputs, float* out, Py_ssize_t outputs
) noexcept nogil:
    # Takes inputs in fours and outputs in groups. Returns the next layer's weights.
    cdef int32_t sums[WIDEST]
    cdef const float* scales = <const float*>weights
    cdef Py_ssize_t j
    sum_products(weights + layer_bytes(0, outputs), x, inputs, outputs, sums)
    for j in range(outputs):
        out[j] = scales[j] * sums[j] + scales[outputs + j]
    return weights + layer_bytes(inputs, outputs)


cdef inline const int8_t* rectified(
    const int8_t* weights, const uint8_t* x, Py_ssize_t inputs, uint8_t* out, Py_ssize_t outputs
) noexcept nogil:
    cdef float sums[WIDEST]
    weights = dense(weights, x, inputs, sums, outputs)
    to_bytes(sums, outputs, 1, 0, out)
    return weights


cdef inline float opened(float gate) noexcept nogil:
    # sigmoid(x) from tanh(x / 2). The weights of gates are halved when they are exported.
    return <float>0.5 + <float>0.5 * gate


cdef inline const int8_t* lstm(
    const int8_t* weights, uint8_t* x, Py_ssize_t inputs, float* cell, Py_ssize_t units
) noexcept nogil:
    # One step. After the inputs, `x` holds the hidden state plus 1, which this replaces. The gates
    # are in PyTorch's order: input, forget, candidate, output.
    cdef float gates[WIDEST]
    cdef float kept
    cdef Py_ssize_t j
    weights = dense(weights, x, inputs + units, gates, 4 * units)
    for j in range(4 * units):
        gates[j] = tanh(gates[j])
    for j in range(units):
        kept = opened(gates[units + j]) * cell[j] + opened(gates[j]) * gates[2 * units + j]
        # A cell that counts would otherwise grow for as long as one sound lasts. The added trace
        # keeps one that decays from becoming a slow denormal.
        cell[j] = min(max(kept, <float>-100), <float>100) + <float>1e-20
    for j in range(units):
        gates[j] = opened(gates[3 * units + j]) * tanh(cell[j])
    to_bytes(gates, units, 1, 1, x + inputs)
    return weights
