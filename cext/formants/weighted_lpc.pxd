# Linear prediction that looks away from the glottal pulses.
#
# Plain prediction is drawn to the harmonics of a high voice. Between pulses the vocal tract rings
# freely, so a fit to the samples that a first predictor already explains finds its resonances.

from libc.math cimport sqrt

from formants.signals cimport LONGEST, PADDED, add_filtered, blank
from formants.lpc cimport Lanes
from common.vector cimport LANES, dot

cdef enum:
    WEIGHTED_ORDER = 12  # the highest
    TERMS = WEIGHTED_ORDER + 1
    SPREAD = 9  # samples over which a pulse counts

ctypedef double[TERMS] Row


cdef inline float weigh(
    float* weights, const float* x, int length, const Lanes* a, int lane
) noexcept nogil:
    # Small weights where this lane's predictor fails. Returns their mean, which is near 1 for
    # noise and far more for sharp pulses.
    cdef float buffers[2][PADDED]
    cdef float* error = blank(buffers[0], length)
    cdef float* smooth = blank(buffers[1], length)
    cdef float taps[TERMS]
    cdef int n
    for n in range(TERMS):
        taps[n] = a[WEIGHTED_ORDER - n][lane]
    add_filtered(error, x - WEIGHTED_ORDER, length, taps, TERMS)
    for n in range(WEIGHTED_ORDER):
        error[n] = 0
    cdef float scale = length / (dot(error, error, length) + <float>1e-12)
    for n in range(length):
        error[n] *= error[n] * scale
    for n in range(SPREAD):
        taps[n] = min(n + 1, SPREAD - n) * <float>0.04
    add_filtered(smooth, error - SPREAD // 2, length, taps, SPREAD)
    for n in range(length):
        smooth[n] = <float>1 / (smooth[n] + <float>0.03)
        weights[n] = smooth[n] * smooth[n]
    return dot(smooth, smooth, length) / length


cdef inline void covariance(
    Row* c, const float* x, const float* weights, int length
) noexcept nogil:
    # c[i][j] = sum of weights[n] x[n - i] x[n - j]. It leaves out the ends, where filters ring.
    cdef float weighted[LONGEST]
    cdef int n, i, j, count = (length - TERMS - 6) // LANES * LANES
    cdef int first = (length + TERMS - count) // 2
    for i in range(TERMS):
        for n in range(count):
            weighted[n] = weights[first + n] * x[first - i + n]
        for j in range(i + 1):
            c[i][j] = c[j][i] = dot(weighted, x + first - j, count)


cdef inline float refit(
    const float* x, int length, Lanes* a, const int* orders, int first_fit, int first_lane
) noexcept nogil:
    # Replaces the predictors from `first_lane` on, given a plain one in lane `first_fit`.
    # Returns what `weigh` does.
    cdef float weights[LONGEST]
    cdef Row c[TERMS]
    cdef Row solution, inverse
    cdef double total
    cdef int i, j, k, lane
    cdef float sharpness = weigh(weights, x, length, a, first_fit)
    covariance(c, x, weights, length)
    # Cholesky's factor, in place below the diagonal, serves every order. Row 0 is the right side.
    cdef double floor = 4e-6 * c[0][0] + 1e-12
    for j in range(1, TERMS):
        for i in range(j, TERMS):
            total = c[i][j]
            for k in range(1, j):
                total -= c[i][k] * c[j][k]
            if i == j:
                inverse[j] = 1 / sqrt(max(total, 0.0) + floor)
            c[i][j] = total * inverse[j]
        for k in range(1, j):
            c[0][j] -= c[0][k] * c[j][k]
        c[0][j] *= inverse[j]
    for lane in range(first_lane, LANES):
        for j in range(orders[lane], 0, -1):
            total = -c[0][j]
            for k in range(orders[lane], j, -1):
                total -= c[k][j] * solution[k]
            solution[j] = total * inverse[j]
            a[j][lane] = <float>solution[j]
    return sharpness
