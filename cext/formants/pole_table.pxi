# Lets the network look up, in one step, the pole of each lane that is nearest to a frequency.

cdef enum:
    _CELLS = 96
    _CELLS_A_NEPER = 25  # a cell is 4% wide
    _LOWEST_CELL = 160  # Hz

CELLS, CELLS_A_NEPER, LOWEST_CELL = _CELLS, _CELLS_A_NEPER, _LOWEST_CELL


cdef vectorised fill_table(
    const Lanes* poles, const int* cells, Py_ssize_t count, Lanes* out
) noexcept nogil:
    cdef Lanes place[PAIRS]
    cdef Lanes width[PAIRS]
    cdef Lanes handicap[PAIRS]
    cdef float f, b, middle, distance, least, nearest, its_width
    cdef int cell, j, lane
    for j in range(PAIRS):
        for lane in range(LANES):
            f, b = poles[j][lane] + <float>1e-3, poles[PAIRS + j][lane] + <float>10
            place[j][lane] = decibels(f / <float>_LOWEST_CELL) * <float>(0.2302585 * _CELLS_A_NEPER)
            width[j][lane] = decibels(b / <float>200) * <float>(0.2302585 * 2)
            handicap[j][lane] = <float>25 * (b / f) * (b / f)  # a broad pole seems farther off
    for cell in range(count):
        middle = (cell if cells == NULL else cells[cell]) + <float>0.5
        for lane in range(LANES):
            least, nearest, its_width = <float>1e30, 0, 0
            for j in range(PAIRS):
                f, b = place[j][lane], width[j][lane]
                distance = (f - middle) * (f - middle) + handicap[j][lane]
                nearest = f if distance < least else nearest
                its_width = b if distance < least else its_width
                least = distance if distance < least else least
            out[2 * cell][lane] = nearest
            out[2 * cell + 1][lane] = its_width
    return 0


def tabulate(const float[:, :, :, ::1] poles, const int[:, ::1] cells=None):
    """(n, CELLS, 32) from `Analyzer.describe`'s poles, or only the given cells of each window.

    Frequency f is at the place CELLS_A_NEPER * ln(f / LOWEST_CELL), and a cell is one unit of
    that. It holds the place of each lane's nearest pole, then 2 ln((its bandwidth + 10) / 200).
    """
    if poles.shape[1] != 2 or poles.shape[2] != PAIRS or poles.shape[3] != LANES:
        raise ValueError("wrong shape")
    if cells is not None and cells.shape[0] != poles.shape[0]:
        raise ValueError("wrong shape")
    table = empty((poles.shape[0], _CELLS if cells is None else cells.shape[1], 2 * LANES), float32)
    cdef float[:, :, ::1] out = table
    cdef const int* wanted = NULL
    cdef Py_ssize_t i
    with nogil:
        for i in range(poles.shape[0]):
            if cells is not None:
                wanted = &cells[i, 0]
            fill_table(<Lanes*>&poles[i, 0, 0, 0], wanted, out.shape[1], <Lanes*>&out[i, 0, 0])
    return table
