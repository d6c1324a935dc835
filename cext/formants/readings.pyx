"""Turns the formant network's outputs into rows of rounded Python numbers."""

from libc.math cimport exp, fmax, fmin, rint

cimport numpy as np

from common.arrays cimport floats
from formants.details cimport (
    _BANDWIDTH, _CHANGE, _DETAILS, _UNCERTAINTY, _VOICED, LEAST_GAP, is_recorded,
    tenths,
)

cdef enum:  # where each field of `Formants` is in a row, or the first of a group
    F0_FIELD = 0
    FORMANT_FIELDS = 1
    UNCERTAINTY_FIELDS = 5
    BANDWIDTH_FIELDS = 9
    SLOPE_FIELDS = 13
    LEVEL_FIELD = 16
    FIELDS = 17

UNCERTAINTY, BANDWIDTH, CHANGE = _UNCERTAINTY, _BANDWIDTH, _CHANGE
VOICED, DETAILS = _VOICED, _DETAILS

np.import_array()


def readings(formants, details, voice, double seconds, double highest):
    """The fields of `Formants` for windows this long. Formants above `highest` Hz are None."""
    cdef Py_ssize_t i, count = len(formants)
    cdef const float* hertz = floats(formants, 4 * count)
    cdef const float* more = floats(details, _DETAILS * count)
    cdef const float* voices = floats(voice, 2 * count)
    return [
        reading(hertz + 4 * i, more + _DETAILS * i, voices + 2 * i, seconds, highest)
        for i in range(count)
    ]


cdef list reading(
    const float* formants, const float* details, const float* voice, double seconds, double highest
):
    cdef list row = [None] * FIELDS
    cdef double hertz = 100
    cdef Py_ssize_t k
    if voice[0] > 0:
        row[F0_FIELD] = tenths(voice[0])
    for k in range(4):
        hertz = fmax(formants[k], hertz + <double>LEAST_GAP)
        if not is_recorded(k, hertz, details, highest):
            break
        row[FORMANT_FIELDS + k] = tenths(hertz)
        row[UNCERTAINTY_FIELDS + k] = tenths(fmax(hertz * exp(fmin(details[_UNCERTAINTY + k], 0)), 1))
        row[BANDWIDTH_FIELDS + k] = rint(exp(fmin(fmax(details[_BANDWIDTH + k], 2.5), 7.5)))
        if k < 3:
            row[SLOPE_FIELDS + k] = rint(hertz * details[_CHANGE + k] / seconds) + 0.0
    row[LEVEL_FIELD] = tenths(voice[1])
    return row
