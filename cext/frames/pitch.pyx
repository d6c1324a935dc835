"""F0 of lone windows, and the cues that its network learns from."""

from libc.string cimport memcpy, memset

from numpy import empty, float32

from common.vector cimport vectorised
from frames.candidates cimport (
    CANDIDATES, CUES, UNITS, Candidates, Pitch, Scorer, choose_pitch, find_candidates,
)
from frames.periods cimport (
    LEAST_OVERLAP, LOOK_AHEAD, STEP, Periods, PeriodStream, hear, stream_periods, window_periods,
)

SCORER_WIDTHS, SAMPLES_AHEAD = (CUES, UNITS, UNITS), LOOK_AHEAD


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


cdef void check(const float[:, ::1] windows) except *:
    if windows.shape[1] < 4 * LEAST_OVERLAP:
        raise ValueError("the windows are too short")


cdef class PitchFinder:
    """Holds the network's weights. Any thread may use it."""

    cdef Scorer scorer

    def __init__(self, const float[::1] weights):
        if weights.shape[0] * sizeof(float) != sizeof(Scorer):
            raise ValueError("the weights have the wrong size")
        memcpy(&self.scorer, &weights[0], sizeof(Scorer))

    def find(self, const float[:, ::1] windows):
        """(n, 3): the likeliest F0 of each window at 16 kHz, its probability and its strength."""
        check(windows)
        result = empty((windows.shape[0], 3), float32)
        cdef float[:, ::1] out = result
        cdef Py_ssize_t i
        with nogil:
            for i in range(windows.shape[0]):
                pitch_of_window(&self.scorer, &windows[i, 0], windows.shape[1], <Pitch*>&out[i, 0])
        return result


def window_cues(const float[:, ::1] windows):
    """(n, 1 + cues, candidates): each candidate's period at 8 kHz, or 0, and then its cues."""
    check(windows)
    result = empty((windows.shape[0], 1 + CUES, CANDIDATES), float32)
    cdef float[:, :, ::1] out = result
    cdef PeriodStream room
    cdef Py_ssize_t i
    for i in range(windows.shape[0]):
        cues_of(&room, &windows[i, 0], windows.shape[1], &out[i, 0, 0])
    return result


def stream_cues(const float[::1] sound):
    """The same for each 10 ms of a stream, of the moment SAMPLES_AHEAD before that frame's end."""
    result = empty((sound.shape[0] // (2 * STEP), 1 + CUES, CANDIDATES), float32)
    cdef float[:, :, ::1] out = result
    cdef PeriodStream stream
    cdef Py_ssize_t i
    memset(&stream, 0, sizeof(stream))
    for i in range(out.shape[0]):
        cues_of(&stream, &sound[2 * STEP * i], 0, &out[i, 0, 0])
    return result
