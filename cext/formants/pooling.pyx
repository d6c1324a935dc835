"""Pools what the network measured on the windows of one segment."""

from libc.math cimport exp, fabs, fmax, log, log10, pow

cimport numpy as np

from common.arrays cimport data, floats, new_floats
from formants.details cimport _CHANGE, _DETAILS, _UNCERTAINTY

np.import_array()

cdef double DOUBT = 0.1  # a formant whose uncertainty is this share of its frequency counts half

cdef struct Voice:
    float f0, level  # F0 is 0 for none


def shares(details, voice):
    """(windows, 4): how much each window counts toward each formant. A column sums to 1."""
    cdef Py_ssize_t i, k, count = len(voice)
    cdef const float* more = floats(details, _DETAILS * count)
    cdef const Voice* voices = <const Voice*>floats(voice, 2 * count)
    result = new_floats(2, [count, 4])
    cdef float* weights = data(result)
    cdef double presence, doubt, loudest = -1e3
    cdef double[4] totals = [0, 0, 0, 0]
    for i in range(count):
        loudest = max(loudest, voices[i].level)  # GCC 12 for ARM crashes on `fmax` here
    for i in range(count):
        # Only what is far quieter than the vowel, or unvoiced beside voice, is left out.
        presence = (1 if voices[i].f0 > 0 else 0.1) / (
            1 + pow(10, (loudest - 22 - voices[i].level) / 5)
        )
        for k in range(4):
            doubt = exp(more[i * _DETAILS + _UNCERTAINTY + k]) / DOUBT
            weights[4 * i + k] = presence / (1 + doubt * doubt)
            totals[k] += weights[4 * i + k]
    for i in range(4 * count):
        weights[i] /= totals[i % 4]
    return result


cdef double mean(
    const float* values, Py_ssize_t stride, const float* weights, Py_ssize_t count
) noexcept:
    # `weights` is a column of shares.
    cdef double total = 0
    cdef Py_ssize_t i
    for i in range(count):
        total += <double>values[i * stride] * weights[4 * i]
    return total


cdef double change(
    const float* hertz, double own, const float* weights, Py_ssize_t count, double step
) noexcept:
    # A line through a formant of each window. Their `own` slopes decide only if few windows count.
    cdef double place, middle = 0, trend = 0.05 * own, spread = 0.05
    cdef Py_ssize_t i
    for i in range(count):
        middle += weights[4 * i] * i * step
    for i in range(count):
        place = i * step - middle
        # Less the first, so that the weights' rounding makes no slope.
        trend += weights[4 * i] * place * log(fmax(hertz[4 * i], 1) / fmax(hertz[0], 1))
        spread += weights[4 * i] * place * place
    return trend / spread


cdef double mean_pitch(const Voice* voices, const float* weights, Py_ssize_t count):
    # Of the windows near the median, since a few may be an octave off. 0 if most are unvoiced.
    cdef Py_ssize_t i
    cdef list voiced = sorted([
        (voices[i].f0, weights[4 * i]) for i in range(count) if voices[i].f0 > 0
    ])
    cdef double f0, weight, median = 0, total = 0, near = 0, left = 0
    for f0, weight in voiced:
        left += weight / 2
    if left <= 0.25:
        return 0
    for median, weight in voiced:
        left -= weight
        if left <= 0:
            break
    for f0, weight in voiced:
        if fabs(log(f0 / median)) < 0.35:
            total, near = total + weight * f0, near + weight
    return total / near


def pool(formants, details, voice, double step):
    """What `FormantModel.run` gave, as if for one window. They are `step` windows' lengths apart."""
    cdef Py_ssize_t i, k, count = len(voice)
    cdef const float* hertz = floats(formants, 4 * count)
    cdef const float* more = floats(details, _DETAILS * count)
    cdef const Voice* voices = <const Voice*>floats(voice, 2 * count)
    counted = shares(details, voice)
    pooled = new_floats(2, [1, 4]), new_floats(2, [1, _DETAILS]), new_floats(2, [1, 2])
    cdef const float* weights = data(counted)
    cdef float* changes = data(pooled[1]) + <int>_CHANGE
    cdef double power = 0
    for k in range(4):
        data(pooled[0])[k] = mean(hertz + k, 4, weights + k, count)
    for k in range(_DETAILS):
        data(pooled[1])[k] = mean(more + k, _DETAILS, weights, count)
    for k in range(3):
        changes[k] = change(hertz + k, changes[k], weights, count, step)
    for i in range(count):
        power += pow(10, voices[i].level / 10) / count
    (<Voice*>data(pooled[2]))[0] = Voice(mean_pitch(voices, weights, count), 10 * log10(power))
    return pooled
