"""The times of one stop, to the millisecond."""

from numpy import empty

cimport numpy as np

from common.arrays cimport floats
from common.vector cimport vectorised
from stops.bands cimport BANDS, LOW_STEP, STEP, Each, Sound, split
from stops.closure cimport LEEWAY, UNKNOWN, find_closing, find_floors, find_release
from stops.voicing cimport (
    LONGEST_LEAD, REACH, SHORTEST_LEAD, Voice, find_lead, find_onset, find_voice, is_sustained,
)

# The milliseconds before a stop's start and after its end that can bear on its times.
BEFORE, AFTER = LONGEST_LEAD + LEEWAY, REACH + 40

np.import_array()

cdef struct Times:
    int closing, prevoicing, release, voicing


cdef vectorised find_times(Times* out, Sound* s, const float* x, int start, int end) noexcept nogil:
    cdef Each floors
    split(s, x, 90)
    find_floors(floors, s, start, end)
    out.release = find_release(s, start, end, floors)
    if out.release == UNKNOWN:
        return 0
    out.closing = find_closing(s, out.release, floors)
    cdef Voice voice = find_voice(s, out.release, end)
    if voice.time == UNKNOWN:
        return 0
    # Again without what lies below this voice, such as a puff of air on the microphone.
    split(s, x, min(0.75 * 1000 * LOW_STEP / voice.period, 250))
    if is_sustained(s, voice, floors[0]):
        out.voicing = find_onset(s, voice, out.release, end)
        if out.release >= SHORTEST_LEAD:
            out.prevoicing = find_lead(s, voice, start, out.closing, out.release, out.voicing)
    return 0


def stop_times(sound, int start, int end):
    """The closure's start, the start of the voicing in it, the release, and the voicing after.

    `sound` is at 16 kHz. Times are milliseconds into it, or None.
    """
    cdef const float* x = floats(sound, len(sound))
    cdef Times times = Times(UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN)
    cdef Sound s
    s.length = len(sound) // STEP
    start, end = min(max(start, 0), s.length), min(max(end, 0), s.length)
    scratch = empty(s.length * (BANDS + LOW_STEP), "f4")
    s.low = floats(scratch, len(scratch))
    s.power = <Each*>(s.low + s.length * LOW_STEP)
    if s.length:
        with nogil:
            find_times(&times, &s, x, start, end)
    return [
        None if time == UNKNOWN else time
        for time in (times.closing, times.prevoicing, times.release, times.voicing)
    ]
