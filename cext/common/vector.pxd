# Loops that the kernels share, written so that a C compiler vectorises them without -ffast-math.
#
# setup.py compiles a module that has a function returning `vectorised` once for each instruction
# set, and rtfront._kernels imports the best. All that such a function calls is inlined into it.

cdef extern from *:
    """
    #ifdef __GNUC__
    #pragma GCC diagnostic ignored "-Wattributes"  // Cython also gives the type to a local variable
    #pragma GCC diagnostic ignored "-Wignored-attributes"
    #define VECTORISED __attribute__((flatten, noinline)) int
    #else
    #define VECTORISED int
    #endif
    """
    ctypedef int vectorised "VECTORISED"

cdef enum:
    LANES = 16  # floats in the widest vector
    TILE = 64  # outputs that `accumulate` keeps in registers

cdef union Bits:
    float real
    int whole


cdef inline float dot(const float* a, const float* b, Py_ssize_t length) noexcept nogil:
    cdef float sums[LANES]
    cdef Py_ssize_t at = 0, lane
    for lane in range(LANES):
        sums[lane] = 0
    while at + LANES <= length:
        for lane in range(LANES):
            sums[lane] += a[at + lane] * b[at + lane]
        at += LANES
    for lane in range(4):
        sums[lane] = (sums[lane] + sums[lane + 8]) + (sums[lane + 4] + sums[lane + 12])
    cdef float total = (sums[0] + sums[2]) + (sums[1] + sums[3])
    for lane in range(length % LANES):
        total += a[at + lane] * b[at + lane]
    return total


cdef inline void accumulate(
    float* out, const float* x, Py_ssize_t count, const float* rows, Py_ssize_t stride
) noexcept nogil:
    # out[j] += sum of x[i] * rows[i * stride + j], for TILE outputs j and `count` inputs i.
    cdef float sums[TILE]
    cdef Py_ssize_t i, j
    for j in range(TILE):
        sums[j] = out[j]
    for i in range(count):
        for j in range(TILE):
            sums[j] += x[i] * rows[i * stride + j]
    for j in range(TILE):
        out[j] = sums[j]


cdef inline void correlate(
    float* out, const float* x, Py_ssize_t count, const float* y, Py_ssize_t step
) noexcept nogil:
    # out[j] += sum of x[i] * y[i + j], for TILE lags j and each `step`th i: 1 or 2. Loading y takes
    # longer than multiplying, and inputs that are a vector apart need nearly the same vectors of it.
    cdef float sums[TILE]
    cdef Py_ssize_t group, i, j, k
    for j in range(TILE):
        sums[j] = out[j]
    for group in range(count // 24):
        for i in range(8 // step):
            for j in range(TILE):
                for k in range(3):
                    sums[j] += x[step * i + 8 * k] * y[step * i + 8 * k + j]
        x += 24
        y += 24
    for i in range((count % 24 + step - 1) // step):
        for j in range(TILE):
            sums[j] += x[step * i] * y[step * i + j]
    for j in range(TILE):
        out[j] = sums[j]


cdef inline float highest(const float* x, Py_ssize_t count) noexcept nogil:
    # Of a whole number of LANES.
    cdef float best[LANES]
    cdef Py_ssize_t at, lane
    for lane in range(LANES):
        best[lane] = x[lane]
    for at in range(1, count // LANES):
        for lane in range(LANES):
            best[lane] = max(best[lane], x[at * LANES + lane])
    for lane in range(4):
        best[lane] = max(max(best[lane], best[lane + 8]), max(best[lane + 4], best[lane + 12]))
    return max(max(best[0], best[2]), max(best[1], best[3]))


cdef inline float decibels(float power) noexcept nogil:
    # 10 log10 of a positive number, within 1e-4 dB. The C library's doesn't vectorise.
    cdef Bits bits
    bits.real = power
    cdef int exponent = (bits.whole - 0x3F3504F3) >> 23  # leaves a mantissa within √2 of 1
    bits.whole -= exponent * 0x800000
    cdef float s = (bits.real - <float>1) / (bits.real + <float>1)
    cdef float series = s * (<float>1 + s * s * (<float>0.3333333 + s * s * <float>0.204))
    return <float>3.0103 * exponent + <float>8.68589 * series


cdef inline float tanh(float x) noexcept nogil:
    # Within 1e-4, by Lambert's continued fraction. It takes half the work of `sigmoid`.
    x = x if x < <float>4.97 else <float>4.97
    x = x if x > <float>-4.97 else <float>-4.97
    cdef float s = x * x
    return x * (<float>135135 + s * (<float>17325 + s * (<float>378 + s))) / (
        <float>135135 + s * (<float>62370 + s * (<float>3150 + s * <float>28))
    )


cdef inline float sigmoid(float x) noexcept nogil:
    # Within 1e-6, from 2^y = 2^round(y) times a polynomial of the rest.
    cdef float y = <float>-1.442695 * x
    y = y if y < <float>40 else <float>40
    y = y if y > <float>-40 else <float>-40
    cdef int whole = <int>(y + <float>64.5) - 64
    cdef float r = y - whole
    cdef Bits power
    power.whole = (whole + 127) << 23
    cdef float rest = <float>1 + r * (<float>0.6931472 + r * (<float>0.2402212 + r * (
        <float>0.05550713 + r * (<float>0.009675541 + r * <float>0.001327647))))
    return <float>1 / (<float>1 + power.real * rest)
