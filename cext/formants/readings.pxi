# Turns the network's outputs into rows of rounded Python numbers.

cdef enum:  # the columns of the network's `details`
    _UNCERTAINTY = 0  # ln(uncertainty / frequency) of F1 to F4
    _BANDWIDTH = 4  # ln Hz
    _CHANGE = 8  # of ln F1 to ln F3, from the start of the window to its end
    _VOICED = 11  # positive if so
    _OUT_OF_BAND = 12  # positive if F3, or F4, is above what the recording holds
    _DETAILS = 14
    LEAST_GAP = 20  # Hz between formants

UNCERTAINTY, BANDWIDTH, CHANGE = _UNCERTAINTY, _BANDWIDTH, _CHANGE
VOICED, OUT_OF_BAND, DETAILS = _VOICED, _OUT_OF_BAND, _DETAILS


cdef inline double tenths(double x) noexcept:
    return rint(10 * x) / 10 + 0.0  # adding 0 turns -0.0 into 0.0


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
        row = [None] * 17
        if details[i, _VOICED] > 0:
            row[0] = tenths(voice[i, 0])
        below = 100
        for k in range(4):
            hertz = fmax(formants[i, k], below + <double>LEAST_GAP)
            if hertz > highest or k >= 2 and details[i, _OUT_OF_BAND + k - 2] > 0:
                break
            row[1 + k] = tenths(hertz)
            row[5 + k] = tenths(fmax(hertz * exp(fmin(details[i, _UNCERTAINTY + k], 0)), 1))
            row[9 + k] = rint(exp(fmin(fmax(details[i, _BANDWIDTH + k], 2.5), 7.5)))
            if k < 3:
                row[13 + k] = rint(hertz * details[i, _CHANGE + k] / seconds) + 0.0
            below = hertz
        row[16] = tenths(voice[i, 1])
        rows.append(row)
    return rows
