# How well a sound matches itself after each lag, for a stream or for one window.
#
# Two signals at 8 kHz are compared with themselves: the lowest harmonics, and the envelope of the
# higher ones, which repeats even where a telephone or a rumble has taken the lowest away. They
# hold little above 2 kHz, so sums over time take only every other sample. Lags need the full rate.

from libc.math cimport fabsf, sqrtf
from libc.string cimport memcpy, memmove, memset

from common.sliding cimport sliding_sums
from common.vector cimport TILE, correlate, dot

cdef enum:
    SIGNALS = 2
    LAGS = 3 * TILE  # down to 42 Hz
    STEP = 80  # samples at 8 kHz in a frame
    PIECES = 5  # of STEP samples, which a frame's window is made of
    LOOK_AHEAD = 640  # samples at 16 kHz that a stream must have heard after a frame's centre
    LONGEST_SPAN = 400  # of a window at 8 kHz. Over more, F0 moves too much to match itself
    LEAST_OVERLAP = 32
    TAPS = 16
    STAGES = 2  # of the high-pass filter

cdef struct Filters:
    bint started
    float recent[SIGNALS][TAPS]
    float offsets[STAGES][SIGNALS]

cdef struct Periods:
    float match[SIGNALS][LAGS]  # normalised correlations
    float past[LAGS]  # those of the frames before, and zeros for a lone window
    float power[SIGNALS]
    int span  # the window's samples at 8 kHz, or 0 in a stream

cdef struct PeriodStream:
    Filters filters
    float signals[SIGNALS][STEP + LAGS]
    float energies[SIGNALS][(PIECES - 1) * STEP + LAGS + 1]  # of the STEP samples from each on
    float products[PIECES][SIGNALS][LAGS]  # a ring
    int oldest
    Periods periods


cdef inline void smooth_and_halve(float* out, const float* x, int count) noexcept nogil:
    # A Hann window: 6 dB down at 1 kHz. Reads 2 * count + TAPS - 2 samples.
    cdef float even[LONGEST_SPAN + TAPS]
    cdef float odd[LONGEST_SPAN + TAPS]
    cdef Py_ssize_t n
    for n in range(count + TAPS // 2 - 1):
        even[n], odd[n] = x[2 * n], x[2 * n + 1]
    for n in range(count):
        out[n] = (
            <float>0.0012 * (even[n] + odd[n + 7]) + <float>0.0105 * (odd[n] + even[n + 7])
            + <float>0.0278 * (even[n + 1] + odd[n + 6]) + <float>0.0503 * (odd[n + 1] + even[n + 6])
            + <float>0.0747 * (even[n + 2] + odd[n + 5]) + <float>0.0972 * (odd[n + 2] + even[n + 5])
            + <float>0.1145 * (even[n + 3] + odd[n + 4]) + <float>0.1238 * (odd[n + 3] + even[n + 4])
        )


cdef inline void high_pass(float* offsets, float* x, float* y, Py_ssize_t count) noexcept nogil:
    # One pole at 50 Hz, on both signals. The trace that is added keeps silence from denormals.
    cdef float of_x = offsets[0], of_y = offsets[1], a, b
    cdef Py_ssize_t n
    for n in range(count):
        a, b = <float>0.04 * x[n] + <float>1e-16, <float>0.04 * y[n] + <float>1e-16
        x[n] -= of_x
        y[n] -= of_y
        of_x, of_y = a + <float>0.96 * of_x, b + <float>0.96 * of_y
    offsets[0], offsets[1] = of_x, of_y


cdef inline float mean(const float* x, Py_ssize_t count) noexcept nogil:
    cdef float ones[LONGEST_SPAN]
    cdef Py_ssize_t n
    for n in range(count):
        ones[n] = 1
    return dot(x, ones, count) / count


cdef inline void make_signals(
    Filters* f, const float* x, int count, float* low, float* envelope
) noexcept nogil:
    # `count` samples of each from twice as many at 16 kHz.
    cdef float wide[SIGNALS][2 * LONGEST_SPAN + TAPS]
    cdef float* outs[SIGNALS]
    cdef Py_ssize_t n, s
    outs[0], outs[1] = low, envelope
    if not f.started:
        for n in range(TAPS):
            f.recent[0][n], f.recent[1][n] = x[0], 0
    memcpy(wide[0], f.recent[0], TAPS * sizeof(float))
    memcpy(wide[1], f.recent[1], TAPS * sizeof(float))
    memcpy(&wide[0][TAPS], x, 2 * count * sizeof(float))
    for n in range(TAPS, TAPS + 2 * count):
        wide[1][n] = fabsf(wide[0][n] - wide[0][n - 1])
    for s in range(SIGNALS):
        memcpy(f.recent[s], &wide[s][2 * count], TAPS * sizeof(float))
        smooth_and_halve(outs[s], &wide[s][2], count)
        if not f.started:
            f.offsets[0][s] = mean(outs[s], count)
    f.started = True
    for n in range(STAGES):
        high_pass(f.offsets[n], low, envelope, count)
    for s in range(SIGNALS):
        for n in range(count):
            outs[s][n] = outs[s][n] if fabsf(outs[s][n]) > <float>1e-9 else 0


cdef inline float normalised(float product, float first, float second) noexcept nogil:
    # The floor keeps a sound that starts or stops from matching the near silence beside it.
    cdef float floor = <float>2e-3 * (first + second) + <float>1e-16
    return <float>1.004 * product / sqrtf((first + floor) * (second + floor))


cdef inline void add_up(float* sums, const float* x, Py_ssize_t count) noexcept nogil:
    # sums[n] = x[n]² + x[n + 2]² + …, for an even count. Small sums keep their precision.
    cdef float even = 0, odd = 0
    cdef Py_ssize_t pair, n
    for pair in range(count // 2):
        n = count - 2 - 2 * pair
        even += x[n] * x[n]
        odd += x[n + 1] * x[n + 1]
        sums[n], sums[n + 1] = even, odd


cdef inline void match_window(float* match, const float* x, int span, int lags) noexcept nogil:
    # A tile of zeros follows x. Lag 0 is left holding the power.
    cdef float sums[LONGEST_SPAN + 2]
    cdef float before[LAGS]
    cdef Py_ssize_t tile, lag
    add_up(sums, x, span + 2)
    for tile in range((lags + TILE - 1) // TILE):
        correlate(match + tile * TILE, x, span - tile * TILE, x + tile * TILE, 2)
    for lag in range(lags):
        before[lag] = max(sums[0] - sums[span - lag // 2 * 2], <float>0)
    for lag in range(1, lags):
        match[lag] = normalised(match[lag], before[lag], sums[lag])
    memset(match + lags, 0, (LAGS - lags) * sizeof(float))


cdef inline void window_periods(Periods* p, const float* x, int length) noexcept nogil:
    # Of the middle of a window at 16 kHz.
    cdef Filters filters
    cdef float scaled[2 * LONGEST_SPAN]
    cdef float signals[SIGNALS][LONGEST_SPAN + TILE]
    cdef Py_ssize_t s, n, span = min(length // 4 * 2, <int>LONGEST_SPAN)
    memset(&filters, 0, sizeof(filters))
    memset(p, 0, sizeof(Periods))
    x += length // 2 - span
    for n in range(2 * span):
        scaled[n] = x[n] - x[0]
    cdef float gain = 1 / sqrtf(dot(scaled, scaled, 2 * span) + <float>1e-30)
    for n in range(2 * span):
        scaled[n] *= gain
    make_signals(&filters, scaled, span, signals[0], signals[1])
    for s in range(SIGNALS):
        memset(&signals[s][span], 0, TILE * sizeof(float))
        match_window(p.match[s], signals[s], span, min(span - LEAST_OVERLAP, <int>LAGS))
        p.power[s], p.match[s][0] = p.match[s][0], 1
    p.span = span


cdef inline void add_energies(float* energies, const float* x) noexcept nogil:
    # Of the STEP stretches that start from x[1] on.
    cdef float squares[2 * STEP]
    cdef Py_ssize_t n
    for n in range(2 * STEP):
        squares[n] = x[n] * x[n]
    sliding_sums(energies, &squares[1], STEP, 2, 5, STEP // 10)


cdef inline void hear(PeriodStream* stream, const float* x) noexcept nogil:
    # Takes a frame's samples at 16 kHz. Each piece is correlated once, and serves PIECES frames.
    cdef int s, tile, kept = (PIECES - 2) * STEP + LAGS + 1
    cdef float* signal
    cdef float* products
    for s in range(SIGNALS):
        memmove(stream.signals[s], &stream.signals[s][STEP], LAGS * sizeof(float))
        memmove(stream.energies[s], &stream.energies[s][STEP], kept * sizeof(float))
    make_signals(&stream.filters, x, STEP, &stream.signals[0][LAGS], &stream.signals[1][LAGS])
    for s in range(SIGNALS):
        signal, products = stream.signals[s], stream.products[stream.oldest][s]
        add_energies(&stream.energies[s][kept], signal + LAGS - STEP)
        memset(products, 0, LAGS * sizeof(float))
        for tile in range(LAGS // TILE):
            correlate(products + tile * TILE, signal, STEP, signal + tile * TILE, 2)
    stream.oldest = (stream.oldest + 1) % PIECES


cdef inline float share_of_piece(int piece, float lag) noexcept nogil:
    # The pairs of samples that are compared centre on the frame, and last 25 ms or 1.5 periods.
    cdef float start = LOOK_AHEAD // 2 - LAGS - (PIECES - piece) * STEP + <float>0.5 * lag
    cdef float reach = max(<float>0.75 * lag, <float>100)
    return max(min(start + <float>STEP, reach) - max(start, -reach), <float>0) * <float>(1.0 / STEP)


cdef inline void stream_periods(PeriodStream* stream) noexcept nogil:
    # Of the sound LOOK_AHEAD samples before the last that was heard.
    cdef Periods* p = &stream.periods
    cdef const float* products[PIECES]
    cdef float match[LAGS]
    cdef float product, first, second, share
    cdef int s, lag, piece
    for lag in range(LAGS):
        share = max(<float>0.65 * p.match[0][lag] + <float>0.35 * p.match[1][lag], <float>1e-3)
        p.past[lag] += <float>0.25 * (share * share - p.past[lag])
    for s in range(SIGNALS):
        for piece in range(PIECES):
            products[piece] = stream.products[(stream.oldest + piece) % PIECES][s]
        for lag in range(LAGS):
            product = first = second = 0
            for piece in range(PIECES):
                share = share_of_piece(piece, lag)
                product += share * products[piece][lag]
                first += share * stream.energies[s][piece * STEP]
                second += share * stream.energies[s][piece * STEP + lag]
            match[lag] = normalised(product, first, second)
        memcpy(p.match[s], match, sizeof(match))
        p.power[s] = stream.energies[s][2 * STEP + STEP // 2] + stream.energies[s][3 * STEP + STEP // 2]
