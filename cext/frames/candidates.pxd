# Picks the period among the lags at which a sound matches itself, or finds that it has none.
#
# A fraction of the period can match almost as well as the period, and its multiples always do.
# A small network weighs each candidate's cues. Arrays are indexed [cue][candidate].

from libc.math cimport expf
from libc.string cimport memset

from common.vector cimport decibels, dot
from frames.periods cimport LAGS, LEAST_OVERLAP, Periods

cdef enum:
    CANDIDATES = 8
    SHORTEST_LAG = 6  # 1,333 Hz
    UNITS = 32  # in each of the two hidden layers

cdef enum:  # the cues. LOW and ENVELOPE are the matches of the two signals
    PERIOD
    LOW
    ENVELOPE
    LOW_MISS  # in dB, which tells a good match from a perfect one
    ENVELOPE_MISS
    LOW_AT_HALF
    ENVELOPE_AT_HALF
    LOW_AT_THIRD
    ENVELOPE_AT_THIRD
    LOW_AT_DOUBLE
    ENVELOPE_AT_DOUBLE
    DOUBLE_SEEN
    SHORTER_LOW  # the best of the candidates with a shorter period
    SHORTER_ENVELOPE
    SHORTER_MISS
    LONGER_LOW
    LONGER_ENVELOPE
    LONGER_MISS
    PAST
    PAST_AT_HALF
    PAST_AT_DOUBLE
    SHORT_OVERLAP
    SHORT_WINDOW
    BRIGHTNESS
    LOW_SMOOTHNESS
    ENVELOPE_SMOOTHNESS
    CUES

ctypedef float[CANDIDATES] Each

cdef struct Candidates:
    int count
    Each periods  # in samples at 8 kHz
    Each cues[CUES]

cdef struct Scorer:  # a row of weights for each input, then one of biases
    float first[CUES + 1][UNITS]
    float second[UNITS + 1][UNITS]
    float last[UNITS + 1]

cdef struct Pitch:
    float hertz  # the likeliest, even of an unvoiced sound
    float probability  # that it is right
    float strength  # how well one period matches the next


cdef inline float between(const float* r, float lag) noexcept nogil:
    cdef int whole = <int>lag
    return r[whole] + (lag - whole) * (r[whole + 1] - r[whole])


cdef inline float summit(const float* r, float* shift) noexcept nogil:
    # The height of the peak near r[2]. Five points, since a parabola is 1% low at 1 kHz.
    cdef float slope = <float>0.5 * (r[3] - r[1]), bend = r[3] + r[1] - 2 * r[2]
    cdef float x = min(max(slope / max(-bend, <float>1e-6), <float>-1), <float>1)
    cdef float third = <float>0.5 * (r[4] - r[0]) - 2 * slope
    cdef float fourth = r[4] + r[0] - 2 * r[2] - 4 * bend
    shift[0] = x
    return r[2] + x * (slope + <float>0.5 * x * bend) + x * (x * x - 1) * (
        <float>0.1666667 * third + <float>0.0416667 * x * fourth
    )


cdef inline float miss(float match) noexcept nogil:
    return <float>0.1 * decibels(max(1 - match, <float>0) + <float>3e-3)


cdef inline int best_lags(const Periods* p, int last, int* lags) noexcept nogil:
    # The highest peaks in order of lag, with a lean toward the short, whose multiples are many.
    cdef float both[LAGS]
    cdef float heights[LAGS]
    cdef float best[CANDIDATES]
    cdef int lag, i, lowest, count = 0
    for lag in range(LAGS):
        both[lag] = p.match[0][lag] + <float>0.6 * p.match[1][lag]
    for lag in range(1, LAGS - 1):
        heights[lag] = both[lag] - <float>0.025 * decibels(lag) if (
            (both[lag] > both[lag - 1]) & (both[lag] >= both[lag + 1]) & (both[lag] > <float>0.3)
        ) else -1
    for lag in range(SHORTEST_LAG, last + 1):
        if heights[lag] == -1:
            continue
        if count == CANDIDATES:
            lowest = 0
            for i in range(1, CANDIDATES):
                lowest = i if best[i] < best[lowest] else lowest
            if heights[lag] <= best[lowest]:
                continue
            count -= 1
            for i in range(lowest, count):
                best[i], lags[i] = best[i + 1], lags[i + 1]
        best[count], lags[count] = heights[lag], lag
        count += 1
    return count


cdef inline void find_candidates(Candidates* c, const Periods* p) noexcept nogil:
    cdef int lags[CANDIDATES]
    cdef int i, s, last = (min(p.span - LEAST_OVERLAP, <int>LAGS) if p.span else <int>LAGS) - 3
    cdef float shifts[2]
    cdef float period
    cdef Each* cues = c.cues
    memset(c, 0, sizeof(Candidates))
    c.count = best_lags(p, last, lags)
    for i in range(c.count):
        for s in range(2):
            cues[LOW + s][i] = summit(&p.match[s][lags[i] - 2], &shifts[s])
        s = cues[<int>LOW][i] < cues[<int>ENVELOPE][i] - <float>0.2  # the signal to go by
        period = c.periods[i] = lags[i] + shifts[s]
        for s in range(2):
            cues[LOW_AT_HALF + s][i] = between(p.match[s], <float>0.5 * period)
            cues[LOW_AT_THIRD + s][i] = between(p.match[s], <float>0.3333333 * period)
        cues[<int>PAST][i] = between(p.past, period)
        cues[<int>PAST_AT_HALF][i] = between(p.past, <float>0.5 * period)
        if 2 * period <= last:
            cues[<int>DOUBLE_SEEN][i], cues[<int>PAST_AT_DOUBLE][i] = 1, between(p.past, 2 * period)
            for s in range(2):
                cues[LOW_AT_DOUBLE + s][i] = between(p.match[s], 2 * period)
    for s in range(2):
        for i in range(1, c.count):
            cues[SHORTER_LOW + s][i] = max(cues[SHORTER_LOW + s][i - 1], cues[LOW + s][i - 1])
        for i in range(c.count - 1, 0, -1):
            cues[LONGER_LOW + s][i - 1] = max(cues[LONGER_LOW + s][i], cues[LOW + s][i])
    cdef float brightness = decibels((p.power[1] + <float>1e-16) / (p.power[0] + <float>1e-16))
    cdef float shortness = <float>200 / p.span if p.span else 0
    cdef float span = p.span if p.span else 1e6
    for i in range(CANDIDATES):
        cues[<int>PERIOD][i] = <float>0.2 * decibels(c.periods[i] + <float>1e-3) - <float>3.2
        cues[<int>LOW_MISS][i] = miss(cues[<int>LOW][i])
        cues[<int>ENVELOPE_MISS][i] = miss(cues[<int>ENVELOPE][i])
        cues[<int>SHORTER_MISS][i] = miss(cues[<int>SHORTER_LOW][i])
        cues[<int>LONGER_MISS][i] = miss(cues[<int>LONGER_LOW][i])
        cues[<int>SHORT_OVERLAP][i] = <float>64 / (span - c.periods[i])
        cues[<int>SHORT_WINDOW][i] = shortness
        cues[<int>BRIGHTNESS][i] = min(<float>0.05 * brightness + 1, <float>2.5)
        cues[<int>LOW_SMOOTHNESS][i] = miss(p.match[0][2])
        cues[<int>ENVELOPE_SMOOTHNESS][i] = miss(p.match[1][2])


cdef inline void layer(
    float* out, const float* x, Py_ssize_t second, Py_ssize_t stride, Py_ssize_t inputs,
    const float* rows,
) noexcept nogil:
    # For two candidates, whose inputs start at x[0] and x[second]. One alone would wait on its sums.
    cdef float sums[2][UNITS]
    cdef Py_ssize_t i, unit
    for unit in range(UNITS):
        sums[0][unit] = sums[1][unit] = rows[inputs * UNITS + unit]
    for i in range(inputs):
        for unit in range(UNITS):
            sums[0][unit] += x[i * stride] * rows[i * UNITS + unit]
            sums[1][unit] += x[i * stride + second] * rows[i * UNITS + unit]
    for unit in range(UNITS):
        out[unit], out[UNITS + unit] = max(sums[0][unit], <float>0), max(sums[1][unit], <float>0)


cdef inline Pitch choose_pitch(const Scorer* scorer, const Periods* p) noexcept nogil:
    # A softmax over the candidates and "none of them", whose score is 0.
    cdef Candidates c
    cdef float hidden[2][CANDIDATES][UNITS]
    cdef Each scores
    cdef int k, best = 0
    find_candidates(&c, p)
    if c.count == 0:
        return Pitch(125, 0, 0)
    for k in range(0, c.count, 2):
        layer(hidden[0][k], &c.cues[0][k], 1, CANDIDATES, CUES, scorer.first[0])
    for k in range(0, c.count, 2):
        layer(hidden[1][k], hidden[0][k], UNITS, 1, UNITS, scorer.second[0])
    for k in range(c.count):
        scores[k] = dot(hidden[1][k], scorer.last, UNITS) + scorer.last[<int>UNITS]
        best = k if scores[k] > scores[best] else best
    cdef float total = expf(min(-scores[best], <float>40))
    for k in range(c.count):
        total += expf(max(scores[k] - scores[best], <float>-40))
    return Pitch(<float>8000 / c.periods[best], 1 / total, c.cues[<int>LOW][best])
