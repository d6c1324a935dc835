"""What every version of the formant features shares: limits, the table of poles, and tones."""

cimport numpy as np

from common.arrays cimport address, floats, new_floats, row_length
from common.vector cimport LANES, vectorised
from formants.lpc cimport Lanes
from formants.pole_table cimport _CELLS, _CELLS_A_NEPER, _LOWEST_CELL, fill_table
from formants.roots cimport PAIRS
from formants.signals cimport LONGEST, SHORTEST
from formants.tone cimport TONE_BLOCK, one_sinusoid

SHORTEST_WINDOW, LONGEST_WINDOW = SHORTEST, LONGEST
CELLS, CELLS_A_NEPER, LOWEST_CELL = _CELLS, _CELLS_A_NEPER, _LOWEST_CELL

np.import_array()


cdef vectorised tabulate_one(
    const Lanes* poles, const int* cells, Py_ssize_t count, Lanes* out
) noexcept nogil:
    fill_table(poles, cells, count, out)
    return 0


def tabulate(poles, cells=None, table=None):
    """(n, CELLS, 32) from `Analyzer.describe`'s poles, or only the given cells of each window.

    Frequency f is at the place CELLS_A_NEPER * ln(f / LOWEST_CELL), and a cell is one unit of
    that. It holds the place of each lane's nearest pole, then 2 ln((its bandwidth + 10) / 200).
    It is written to `table`, if one is given.
    """
    cdef Py_ssize_t i, windows = len(poles), count = _CELLS if cells is None else row_length(cells)
    cdef const Lanes* found = <const Lanes*>floats(poles, windows * 2 * PAIRS * LANES)
    cdef const int* wanted = NULL if cells is None else <int*>address(cells, "i4", windows * count)
    if table is None:
        table = new_floats(3, [windows, count, 2 * LANES])
    cdef Lanes* out = <Lanes*>floats(table, windows * count * 2 * LANES)
    with nogil:
        for i in range(windows):
            tabulate_one(
                found + i * 2 * PAIRS, wanted + i * count if wanted else NULL, count,
                out + i * 2 * count,
            )
    return table


def is_tone(sound, Py_ssize_t step):
    """Whether the sound is one sinusoid throughout, as seen in every `step`th sample."""
    cdef const float* samples = floats(sound, len(sound))
    cdef Py_ssize_t block, blocks = ((len(sound) - 1) // max(step, 1) - 2) // TONE_BLOCK
    cdef bint tone = step > 0 and blocks > 0
    with nogil:
        for block in range(blocks if tone else 0):
            if not one_sinusoid(&samples[block * TONE_BLOCK * step], TONE_BLOCK, step):
                tone = False
                break
    return tone
