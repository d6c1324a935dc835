# Follows the channel that holds the speech.
#
# Mixing would cancel opposed channels, comb-filter spaced microphones, and let in an idle channel's
# noise. So one channel is taken at a time: the one with most energy above its own background.

cdef enum:
    MOST_CHANNELS = 64

cdef struct Channels:
    Py_ssize_t count, chosen
    bint started
    float shift  # joins the new channel to the old without a click; DC does no harm later
    double background[MOST_CHANNELS]
    double activity[MOST_CHANNELS]


cdef inline double energy(
    const float* x, Py_ssize_t frames, Py_ssize_t channels, Py_ssize_t step
) noexcept nogil:
    # Of differences over `step` frames, which DC and hum hardly move.
    cdef Py_ssize_t at = 0, stride = step * channels
    cdef double change, total = 1e-40
    while at + stride < frames * channels:
        change = x[at + stride] - x[at]
        total += change * change
        at += stride
    return total


cdef inline void choose(Channels* s, const float* x, Py_ssize_t frames, Py_ssize_t step) noexcept nogil:
    # Called every 10 ms, it remembers about 50 ms, and a background rises 10 dB a second.
    cdef double now
    cdef Py_ssize_t c, best = 0
    for c in range(s.count):
        now = energy(x + c, frames, s.count, step)
        s.background[c] = min(1.023 * s.background[c], now) if s.started else now
        # Where nothing stands out, as at the start, the loudest wins.
        s.activity[c] = 0.8 * s.activity[c] + max(now - 8 * s.background[c], 0) + 1e-9 * now
        if s.activity[c] > s.activity[best]:
            best = c
    if not s.started:
        s.chosen, s.started = best, True
    elif s.activity[best] > 4 * s.activity[s.chosen]:
        s.shift = min(max(s.shift + x[s.chosen] - x[best], <float>-2), <float>2)
        s.chosen = best


cdef inline void take(const Channels* s, const float* x, Py_ssize_t frames, float* out) noexcept nogil:
    cdef Py_ssize_t i, count = s.count
    cdef float shift = s.shift
    x += s.chosen
    for i in range(frames):
        out[i] = x[i * count] + shift
