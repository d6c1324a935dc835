"""Turns the formant network's outputs into rows of rounded Python numbers."""

from libc.math cimport exp, fmax, fmin, rint

from formants.details cimport (
    _BANDWIDTH, _CHANGE, _DETAILS, _OUT_OF_BAND, _UNCERTAINTY, _VOICED, LEAST_GAP, is_recorded,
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
VOICED, OUT_OF_BAND, DETAILS = _VOICED, _OUT_OF_BAND, _DETAILS


def readings(
    const float[:, ::1] formants, const float[:, ::1] details, const float[:, ::1] voice,
    double seconds, double highest,
):
    """The fields of `Formants` for windows this long. Formants above `highest` Hz are None."""
    cdef Py_ssize_t i, k, count = formants.shape[0]
    if (formants.shape[1] != 4 or details.shape[1] != _DETAILS or voice.shape[1] != 2
            or details.shape[0] != count or voice.shape[0] != count):
        raise ValueError("wrong shape")
    cdef double hertz, below
    cdef list row, rows = []
    for i in range(count):
        row = [None] * FIELDS
        if details[i, _VOICED] > 0:
            row[F0_FIELD] = tenths(voice[i, 0])
        below = 100
        for k in range(4):
            hertz = fmax(formants[i, k], below + <double>LEAST_GAP)
            if not is_recorded(k, hertz, &details[i, 0], highest):
                break
            row[FORMANT_FIELDS + k] = tenths(hertz)
            row[UNCERTAINTY_FIELDS + k] = tenths(fmax(hertz * exp(fmin(details[i, _UNCERTAINTY + k], 0)), 1))
            row[BANDWIDTH_FIELDS + k] = rint(exp(fmin(fmax(details[i, _BANDWIDTH + k], 2.5), 7.5)))
            if k < 3:
                row[SLOPE_FIELDS + k] = rint(hertz * details[i, _CHANGE + k] / seconds) + 0.0
            below = hertz
        row[LEVEL_FIELD] = tenths(voice[i, 1])
        rows.append(row)
    return rows
