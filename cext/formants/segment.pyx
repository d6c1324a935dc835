"""What every version of the formant features shares: limits, the table of poles, and tones."""

from numpy import empty, float32

from common.vector cimport LANES, vectorised
from formants.lpc cimport Lanes
from formants.pole_table cimport _CELLS, _CELLS_A_NEPER, _LOWEST_CELL, fill_table
from formants.roots cimport PAIRS
from formants.signals cimport LONGEST, SHORTEST
from formants.tone cimport TONE_BLOCK, one_sinusoid

SHORTEST_WINDOW, LONGEST_WINDOW = SHORTEST, LONGEST
CELLS, CELLS_A_NEPER, LOWEST_CELL = _CELLS, _CELLS_A_NEPER, _LOWEST_CELL


cdef vectorised tabulate_one(
    const Lanes* poles, const int* cells, Py_ssize_t count, Lanes* out
) noexcept nogil:
    fill_table(poles, cells, count, out)
    return 0


def tabulate(const float[:, :, :, ::1] poles, const int[:, ::1] cells=None, table=None):
    """(n, CELLS, 32) from `Analyzer.describe`'s poles, or only the given cells of each window.

    Frequency f is at the place CELLS_A_NEPER * ln(f / LOWEST_CELL), and a cell is one unit of
    that. It holds the place of each lane's nearest pole, then 2 ln((its bandwidth + 10) / 200).
    It is written to `table`, if one is given.
    """
    if poles.shape[1] != 2 or poles.shape[2] != PAIRS or poles.shape[3] != LANES:
        raise ValueError("wrong shape")
    if cells is not None and cells.shape[0] != poles.shape[0]:
        raise ValueError("wrong shape")
    cdef Py_ssize_t count = _CELLS if cells is None else cells.shape[1]
    if table is None:
        table = empty((poles.shape[0], count, 2 * LANES), float32)
    cdef float[:, :, ::1] out = table
    if out.shape[0] != poles.shape[0] or out.shape[1] != count or out.shape[2] != 2 * LANES:
        raise ValueError("wrong shape")
    cdef const int* wanted = NULL
    cdef Py_ssize_t i
    with nogil:
        for i in range(poles.shape[0]):
            if cells is not None:
                wanted = &cells[i, 0]
            tabulate_one(<Lanes*>&poles[i, 0, 0, 0], wanted, out.shape[1], <Lanes*>&out[i, 0, 0])
    return table


def is_tone(const float[::1] samples, Py_ssize_t step):
    """Whether the sound is one sinusoid throughout, as seen in every `step`th sample."""
    cdef Py_ssize_t block, blocks = ((samples.shape[0] - 1) // max(step, 1) - 2) // TONE_BLOCK
    cdef bint tone = step > 0 and blocks > 0
    with nogil:
        for block in range(blocks if tone else 0):
            if not one_sinusoid(&samples[block * TONE_BLOCK * step], TONE_BLOCK, step):
                tone = False
                break
    return tone
