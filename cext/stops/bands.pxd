# The sound around a stop, a millisecond at a time: the power of four bands, and the low sound.

from libc.math cimport M_PI, tan

from common.vector cimport decibels

cdef enum:
    STEP = 16  # samples in a millisecond
    LOW_STEP = 4  # the same at 4 kHz, where periods are sought

cdef enum:  # the bands
    VOICE  # the lowest harmonics, which are all that a closure lets out
    FIRST  # F1, and a labial's burst
    MIDDLE
    HIGH
    BANDS

ctypedef float[BANDS] Each

cdef struct Sound:
    int length  # in ms, as are all times here
    Each* power
    float* low  # VOICE and some of FIRST, at 4 kHz

cdef struct Section:  # of a Butterworth filter, for each band
    Each gain, middle, a1, a2, first, second


cdef inline void design(Section* s, int band, double hertz, bint high_pass) noexcept nogil:
    cdef double k = tan(M_PI * hertz / (1000 * STEP)), scale = 1 / (1 + 2 ** 0.5 * k + k * k)
    s.gain[band], s.middle[band] = (scale, -2) if high_pass else (k * k * scale, 2)
    s.a1[band], s.a2[band] = 2 * (k * k - 1) * scale, (1 - 2 ** 0.5 * k + k * k) * scale
    s.first[band] = s.second[band] = 0


cdef inline void pass_through(Section* s, float* x) noexcept nogil:
    cdef float scaled
    cdef int band
    for band in range(BANDS):
        scaled = s.gain[band] * x[band] + <float>1e-15  # keeps silence from denormals
        x[band] = scaled + s.first[band]
        s.first[band] = s.middle[band] * scaled - s.a1[band] * x[band] + s.second[band]
        s.second[band] = scaled - s.a2[band] * x[band]


cdef inline void split(Sound* sound, const float* x, double lowest) noexcept nogil:
    # VOICE starts at `lowest` Hz. The filters are causal, so nothing of a burst shows before it.
    cdef double[5] edges = [lowest, 450, 1500, 3500, 7500]
    cdef Section sections[3]
    cdef Each y, total
    cdef int t, n, band
    for band in range(BANDS):
        design(&sections[0], band, edges[band], True)
        design(&sections[1], band, edges[band], True)
        design(&sections[2], band, edges[band + 1], False)
    for t in range(sound.length):
        for band in range(BANDS):
            total[band] = 0
        for n in range(t * STEP, (t + 1) * STEP):
            for band in range(BANDS):
                y[band] = x[n] - x[0]
            pass_through(&sections[0], y)
            pass_through(&sections[1], y)
            pass_through(&sections[2], y)
            for band in range(BANDS):
                total[band] += y[band] * y[band]
            sound.low[n // (STEP // LOW_STEP)] = y[<int>VOICE] + <float>0.5 * y[<int>FIRST]
        for band in range(BANDS):
            sound.power[t][band] = total[band] / <float>STEP


cdef inline float level(const Sound* s, int lowest, int highest, int start, int end) noexcept nogil:
    # In dB, of some bands together, over the part of a stretch that was recorded.
    cdef float total = 0
    cdef int t, band
    start = min(max(start, 0), s.length - 1)
    end = max(min(end, s.length), start + 1)
    for t in range(start, end):
        for band in range(lowest, highest + 1):
            total += s.power[t][band]
    return decibels(total / (end - start) + <float>1e-16)


cdef inline void levels(
    float* out, const Sound* s, int start, int end, const float* floors
) noexcept nogil:
    # The same for each band, in dB above its floor.
    cdef Each total = [0, 0, 0, 0]
    cdef int t, band
    start = min(max(start, 0), s.length - 1)
    end = max(min(end, s.length), start + 1)
    for t in range(start, end):
        for band in range(BANDS):
            total[band] += s.power[t][band]
    for band in range(BANDS):
        out[band] = decibels(total[band] / (end - start) + <float>1e-16)
        out[band] = max(out[band] - floors[band], <float>0)


cdef inline float clipped(float x, float lowest, float highest) noexcept nogil:
    return min(max(x, lowest), highest)
