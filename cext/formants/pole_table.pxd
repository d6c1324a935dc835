# Lets the network look up, in one step, the pole of each lane that is nearest to a frequency.

from common.vector cimport LANES, decibels
from formants.lpc cimport Lanes
from formants.roots cimport PAIRS

cdef enum:
    _CELLS = 96
    _CELLS_A_NEPER = 25  # a cell is 4% wide
    _LOWEST_CELL = 160  # Hz


cdef inline void fill_table(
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
