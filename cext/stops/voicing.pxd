# Where the voice starts after a stop's release, and before it.

from libc.math cimport sqrtf

from common.vector cimport dot
from stops.bands cimport FIRST, HIGH, LOW_STEP, MIDDLE, VOICE, Sound, clipped, level
from stops.closure cimport UNKNOWN

cdef enum:
    SHORTEST_PERIOD = 7  # at 4 kHz: 570 Hz
    LONGEST_PERIOD = 66  # 60 Hz
    REACH = 100  # how far past the given end the voice may start, as after a devoiced [l] or [r]
    SHORTEST_LAG = 4  # the burst itself
    SHORTEST_LEAD = 15
    LONGEST_LEAD = 300
    ASPIRATED = 35  # a lag

cdef struct Voice:  # a sure place in the vowel or liquid after the stop
    int time, period


cdef inline float repeats(
    const Sound* s, int time, int span, int shortest, int longest, int* period
) noexcept nogil:
    # How well `span` samples from `time` on match those one period later, at the best period.
    longest = min(longest, LOW_STEP * (s.length - time) - span - 1)
    if time < 0 or longest < shortest:
        return 0
    cdef const float* x = s.low + LOW_STEP * time
    cdef float first = dot(x, x, span), second = dot(x + shortest, x + shortest, span)
    cdef float match, best = 0
    cdef int lag
    for lag in range(shortest, longest + 1):
        match = dot(x, x + lag, span) / (sqrtf(first) * sqrtf(max(second, first / 999)) + 1e-20)
        if match > best + (0 if lag == period[0] + 1 else 0.03):  # a multiple must do better
            best, period[0] = match, lag
        second += x[lag + span] * x[lag + span] - x[lag] * x[lag]
    return best


cdef inline Voice find_voice(const Sound* s, int release, int end) noexcept nogil:
    # The loudest and most regular sound soon after the stop.
    cdef Voice voice = Voice(UNKNOWN, 0)
    cdef float match, low, score, best = -999
    cdef int t, period = 0
    for t in range(max(release + SHORTEST_LAG + 2, end - 40), min(end + REACH, s.length - 12), 5):
        low = level(s, VOICE, FIRST, t, t + 12)
        score = (low + level(s, VOICE, VOICE, t, t + 12)) / 2 - 0.15 * abs(t - end - 15)
        if score + 21 > best and level(s, MIDDLE, HIGH, t, t + 12) < low + 10:
            match = repeats(s, t, 64, SHORTEST_PERIOD, LONGEST_PERIOD, &period)
            if match > 0.55 and score + 21 * match > best:
                best, voice = score + 21 * match, Voice(t, period)
    return voice


cdef inline bint is_sustained(const Sound* s, Voice voice, float floor) noexcept nogil:
    # Noise may match itself for a moment, but not at one period for long. Creak does little
    # better, but it is loud at low frequencies.
    cdef int unused = 0, shortest = voice.period * 6 // 7, longest = voice.period * 8 // 7 + 1
    cdef float total, best = 0
    cdef int first, t
    for first in range(voice.time - 20, voice.time + 1, 10):
        total = 0
        for t in range(first, first + 30, 15):
            total += repeats(s, t, 60, shortest, longest, &unused)
        best = max(best, total / 2)
    t = voice.time
    cdef float low = level(s, VOICE, VOICE, t - 10, t + 30)
    return best > (0.3 if low > max(floor + 12, level(s, MIDDLE, HIGH, t - 10, t + 30)) else 0.6)


cdef inline float tilt(const Sound* s, int start, int end) noexcept nogil:
    return level(s, VOICE, VOICE, start, end) - level(s, MIDDLE, HIGH, start, end)


cdef inline int find_onset(const Sound* s, Voice voice, int release, int end) noexcept nogil:
    # Splits the sound from the release to the voice, at a pulse, into what is least and most like
    # the voice. A breathy murmur has its pitch, but neither its F1 nor its tilt: it is aspiration.
    cdef int t, unused = 0, period = voice.period, cycle = max(period // LOW_STEP, 7)
    cdef int onset = voice.time
    cdef float match, pulse, rise, score, total = 0, best = -999
    cdef float own_first = level(s, FIRST, FIRST, voice.time, voice.time + 12)
    cdef float own_tilt = tilt(s, voice.time, voice.time + 12)
    for t in range(voice.time + 4, release + SHORTEST_LAG - 1, -1):
        match = repeats(s, t, max(period, 28), period * 3 // 4, period * 5 // 4 + 1, &unused)
        total += 0.19 * clipped(level(s, FIRST, FIRST, t, t + cycle) - own_first + 4, -10, 0)
        total += 0.13 * clipped(tilt(s, t, t + cycle) - own_tilt + 4, -14, 0)
        total += 0.3 + clipped(match, 0.55, 0.9)
        pulse = level(s, VOICE, VOICE, t, t + 3) - level(s, VOICE, VOICE, t - cycle, t)
        rise = level(s, VOICE, FIRST, t, t + cycle)
        rise -= level(s, VOICE, FIRST, max(t - cycle, release), t)
        score = total + 1.6 * clipped(pulse, 0, 15) + 2.1 * clipped(rise, 0, 18)
        score -= max(end - 20 - t, 0) + max(t - end - 10, 0)
        if score > best:
            best, onset = score, t
    return onset


cdef inline float murmurs(
    const Sound* s, int time, int release, int period, float vowel, float background
) noexcept nogil:
    # From -1 to 1: how like voicing one cycle of the closure is. A hum repeats too, but it is faint
    # beside the vowel, and no louder than the background.
    cdef int unused = 0, cycle = murmur_cycle(period)
    cdef float match, low = level(s, VOICE, VOICE, time, time + cycle)
    cdef float odds = 0.6 + 0.12 * clipped(low - vowel, -45, -5)
    odds += 0.07 * clipped(low - level(s, FIRST, HIGH, time, time + cycle), -10, 10)
    odds += 0.07 * clipped(low - background, 0, 20)
    if -2 < odds < 1:  # the search for a period is slow, and elsewhere changes nothing
        time = min(time, release - 2 * cycle - 4)
        match = repeats(s, time, max(period, 40), period * 3 // 4, period * 8 // 5, &unused)
        odds += clipped(2 * match - 1, 0, 1)
    return clipped(odds, -1, 1)


cdef inline int murmur_cycle(int period) noexcept nogil:
    return max(period // LOW_STEP + 1, 8)


cdef inline int find_lead(
    const Sound* s, Voice voice, int given, int closing, int release, int onset
) noexcept nogil:
    # Where the voicing that runs up to the release starts, or the release if there is none. It may
    # fade just before the burst, as the pressure in the mouth builds up.
    cdef int t, cycle = murmur_cycle(voice.period), last = release - cycle
    cdef int earliest = max(release - LONGEST_LEAD, closing, 0), start = release
    cdef float vowel = level(s, VOICE, VOICE, voice.time, voice.time + 12)
    cdef float background = 999, total = 0
    cdef float best = clipped(0.6 * (last - earliest + 1), SHORTEST_LEAD // 2, SHORTEST_LEAD)
    for t in range(last, max(release - LONGEST_LEAD, 0) - 1, -4):
        background = min(background, level(s, VOICE, VOICE, t, t + 2 * cycle))
    for t in range(last, earliest - 1, -1):
        total += murmurs(s, t, release, voice.period, vowel, background)
        if total > best:
            best, start = total, t
        if total < best - 3 * SHORTEST_LEAD:
            break
    if start == release:
        return release
    if closing != UNKNOWN and start < closing + 15:
        # A vowel's voicing dies away into any closure, and a room draws that out.
        total = murmurs(s, last - 2, release, voice.period, vowel, background)
        return closing if total > 0 and onset - release < ASPIRATED else release
    # Voiced speech may run into the closure with no step, and then only the given start parts them.
    cdef float speech = level(s, FIRST, HIGH, voice.time, voice.time + 12) - 15
    if start < release - LONGEST_LEAD + 20 or (
        start < given - cycle and level(s, FIRST, HIGH, start, min(given, last)) > speech
    ):
        return min(given, release)
    return start + cycle // 2 if start else 0
