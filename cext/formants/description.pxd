# The arrays that every version of the features fills.

from common.arrays cimport data, floats, new_floats, row_length
from common.vector cimport LANES
from formants.lpc cimport Lanes
from formants.roots cimport PAIRS
from formants.signals cimport LONGEST, SHORTEST

cdef struct Description:
    Py_ssize_t count, length
    const float* windows
    float* features
    Lanes* poles  # 2 * PAIRS of them for each window: frequencies, then bandwidths
    float* voice  # F0, and the level in dB


cdef inline tuple start_description(Description* d, windows, Py_ssize_t features):
    d.count, d.length = len(windows), row_length(windows)
    if not SHORTEST <= d.length <= LONGEST:
        raise ValueError("the windows are too short or too long")
    d.windows = floats(windows, d.count * d.length)
    arrays = (
        new_floats(2, [d.count, features]),
        new_floats(4, [d.count, 2, PAIRS, LANES]),
        new_floats(2, [d.count, 2]),
    )
    d.features, d.poles, d.voice = data(arrays[0]), <Lanes*>data(arrays[1]), data(arrays[2])
    return arrays
