"""Turns the formant network's outputs into rows of rounded Python numbers."""

from libc.math cimport exp, fmax, fmin, rint

cimport numpy as np

from common.arrays cimport floats
from formants.details cimport (
    _BANDWIDTH, _CHANGE, _DETAILS, _UNCERTAINTY, _VOICED, LEAST_GAP, is_recorded,
    tenths,
)

FIELDS = (  # of a row
    "f0", "f1", "f2", "f3", "f4",
    "f1_uncertainty", "f2_uncertainty", "f3_uncertainty", "f4_uncertainty",
    "b1", "b2", "b3", "b4", "f1_slope", "f2_slope", "f3_slope", "level",
)
# Where each field is, or the first of a group.
cdef Py_ssize_t F0_FIELD = FIELDS.index("f0"), FORMANT_FIELDS = FIELDS.index("f1")
cdef Py_ssize_t UNCERTAINTY_FIELDS = FIELDS.index("f1_uncertainty")
cdef Py_ssize_t BANDWIDTH_FIELDS = FIELDS.index("b1"), SLOPE_FIELDS = FIELDS.index("f1_slope")
cdef Py_ssize_t LEVEL_FIELD = FIELDS.index("level"), FIELD_COUNT = len(FIELDS)

UNCERTAINTY, BANDWIDTH, CHANGE = _UNCERTAINTY, _BANDWIDTH, _CHANGE
VOICED, DETAILS = _VOICED, _DETAILS

np.import_array()


def readings(formants, details, voice, double seconds, double highest):
    """A row of FIELDS for each window this long. Formants above `highest` Hz are None."""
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
    cdef list row = [None] * FIELD_COUNT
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
