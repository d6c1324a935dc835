"""F0 of lone windows, and the cues that its network learns from."""

from libc.string cimport memcpy, memset

cimport numpy as np

from common.arrays cimport data, floats, load, new_floats, row_length
from common.vector cimport vectorised
from frames.candidates cimport (
    CANDIDATES, CUES, UNITS, Candidates, Pitch, Scorer, choose_pitch, find_candidates,
)
from frames.periods cimport (
    LEAST_OVERLAP, LOOK_AHEAD, STEP, Periods, PeriodStream, hear, stream_periods, window_periods,
)

SCORER_WIDTHS, SAMPLES_AHEAD = (CUES, UNITS, UNITS), LOOK_AHEAD

np.import_array()


cdef vectorised pitch_of_window(
    const Scorer* scorer, const float* x, int length, Pitch* out
) noexcept nogil:
    cdef Periods periods
    window_periods(&periods, x, length)
    out[0] = choose_pitch(scorer, &periods)
    return 0


cdef vectorised cues_of(PeriodStream* stream, const float* x, int length, float* out) noexcept nogil:
    # Of a window, or with a length of 0 of the stream's next frame.
    cdef Candidates c
    if length:
        window_periods(&stream.periods, x, length)
    else:
        hear(stream, x)
        stream_periods(stream)
    find_candidates(&c, &stream.periods)
    memcpy(out, c.periods, sizeof(c.periods))
    memcpy(out + CANDIDATES, c.cues, sizeof(c.cues))
    return 0


cdef const float* samples_of(windows) except NULL:
    if row_length(windows) < 4 * LEAST_OVERLAP:
        raise ValueError("the windows are too short")
    return floats(windows, len(windows) * row_length(windows))


cdef class PitchFinder:
    """Holds the network's weights. Any thread may use it."""

    cdef Scorer scorer

    def __init__(self, weights):
        load(&self.scorer, sizeof(Scorer), weights)

    def find(self, windows):
        """(n, 3): the likeliest F0 of each window at 16 kHz, its probability and its strength."""
        cdef const float* x = samples_of(windows)
        cdef Py_ssize_t i, count = len(windows), length = row_length(windows)
        result = new_floats(2, [count, 3])
        cdef Pitch* out = <Pitch*>data(result)
        with nogil:
            for i in range(count):
                pitch_of_window(&self.scorer, x + i * length, length, out + i)
        return result


def window_cues(windows):
    """(n, 1 + cues, candidates): each candidate's period at 8 kHz, or 0, and then its cues."""
    cdef const float* x = samples_of(windows)
    cdef Py_ssize_t i, length = row_length(windows)
    cdef PeriodStream scratch
    result = new_floats(3, [len(windows), 1 + CUES, CANDIDATES])
    for i in range(len(windows)):
        cues_of(&scratch, x + i * length, length, data(result) + i * (1 + CUES) * CANDIDATES)
    return result


def stream_cues(sound):
    """The same for each 10 ms of a stream, of the moment SAMPLES_AHEAD before that frame's end."""
    cdef const float* x = floats(sound, len(sound))
    cdef PeriodStream stream
    cdef Py_ssize_t i
    memset(&stream, 0, sizeof(stream))
    result = new_floats(3, [len(sound) // (2 * STEP), 1 + CUES, CANDIDATES])
    for i in range(len(result)):
        cues_of(&stream, x + 2 * STEP * i, 0, data(result) + i * (1 + CUES) * CANDIDATES)
    return result
