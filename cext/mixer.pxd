# Mixes channels to one without losing speech that is on one channel only, or in opposed ones.
#
# Each channel is weighted by its recent amplitude, and turned over while it opposes the loudest.
# Identical channels, or one among silent ones, come out exactly as they went in.

from libc.math cimport fabs, sqrt

cdef enum:
    MOST_CHANNELS = 64

cdef struct Mixer:
    Py_ssize_t channels
    double energy[MOST_CHANNELS]
    bint turned[MOST_CHANNELS]
    float weight[MOST_CHANNELS]


cdef inline void start_mixer(Mixer* m, Py_ssize_t channels) noexcept nogil:
    cdef Py_ssize_t c
    m.channels = channels
    for c in range(channels):
        m.energy[c] = 0
        m.turned[c] = False
        m.weight[c] = <float>1 / channels


cdef inline double covariance(
    const float* a, const float* b, Py_ssize_t frames, Py_ssize_t channels, Py_ssize_t step
) noexcept nogil:
    # Of differences over `step` frames, which DC and hum hardly move.
    cdef Py_ssize_t at = 0, stride = step * channels
    cdef double total = 0
    while at + stride < frames * channels:
        total += <double>(a[at + stride] - a[at]) * (b[at + stride] - b[at])
        at += stride
    return total


cdef inline void steer(Mixer* m, const float* x, Py_ssize_t frames, Py_ssize_t step) noexcept nogil:
    # Sets the weights for these frames. Called every 10 ms, it remembers about 200 ms.
    cdef double now[MOST_CHANNELS]
    cdef double shared, total = 0
    cdef Py_ssize_t c, loudest = 0
    for c in range(m.channels):
        now[c] = covariance(x + c, x + c, frames, m.channels, step)
        m.energy[c] = 0.95 * m.energy[c] + now[c] + 1e-40
        total += sqrt(m.energy[c])
        if now[c] > now[loudest]:
            loudest = c
    for c in range(m.channels):
        if c != loudest:
            shared = covariance(x + c, x + loudest, frames, m.channels, step)
            if fabs(shared) > 0.8 * sqrt(now[c] * now[loudest]):
                m.turned[c] = m.turned[loudest] != (shared < 0)
        m.weight[c] = <float>((-1 if m.turned[c] else 1) * sqrt(m.energy[c]) / total)


cdef inline void mix(const Mixer* m, const float* x, Py_ssize_t frames, float* out) noexcept nogil:
    cdef Py_ssize_t i, c
    cdef float left = m.weight[0], right = m.weight[1]
    if m.channels == 2:  # a known stride vectorises
        for i in range(frames):
            out[i] = left * x[2 * i] + right * x[2 * i + 1]
        return
    for i in range(frames):
        out[i] = left * x[i * m.channels]
    for c in range(1, m.channels):
        for i in range(frames):
            out[i] += m.weight[c] * x[i * m.channels + c]
