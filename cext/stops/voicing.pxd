# Where the voice starts after a stop's release, and before it.

from libc.math cimport sqrtf

from common.vector cimport dot
from stops.bands cimport FIRST, HIGH, LOW_STEP, MIDDLE, VOICE, Sound, clipped, level
from stops.closure cimport UNKNOWN

cdef enum:
    SHORTEST_PERIOD = 7  # at 4 kHz: 570 Hz
    LONGEST_PERIOD = 66  # 60 Hz
    REACH = 100  # how far past the given end the voice may start, as after a devoiced [l] or [r]
    SHORTEST_LAG = 5  # the burst itself
    SHORTEST_LEAD = 22
    LONGEST_LEAD = 300  # what goes on for longer is a hum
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
    for t in range(max(release + SHORTEST_LAG + 1, end - 40), min(end + REACH, s.length - 12), 5):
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


cdef inline int find_onset(const Sound* s, Voice voice, int release, int end) noexcept nogil:
    # Splits the sound from the release to the voice into what is least and most like the voice.
    cdef int t, unused = 0, period = voice.period, cycle = max(period // LOW_STEP, 7)
    cdef int onset = voice.time
    cdef float low, match, score, total = 0, best = -999
    cdef float own_low = level(s, VOICE, VOICE, voice.time, voice.time + 12)
    cdef float own_whole = level(s, VOICE, FIRST, voice.time, voice.time + 12)
    for t in range(voice.time + 4, release + SHORTEST_LAG - 1, -1):
        low = level(s, VOICE, VOICE, t, t + cycle)
        match = repeats(s, t, max(period, 28), period * 3 // 4, period * 5 // 4 + 1, &unused)
        total += clipped((low - own_low + 11.5) / 6, -1.5, 1)
        total += clipped((level(s, VOICE, FIRST, t, t + cycle) - own_whole + 14) / 6, -1.5, 0)
        total += clipped(4 * (match - 0.78), -1, 0.6)
        score = 0.2 * clipped(low - level(s, VOICE, VOICE, max(t - cycle, release), t), 0, 15)
        score += total - 0.9 * max(end - 20 - t, 0) - 0.3 * max(t - end - 10, 0)
        if score > best:
            best, onset = score, t
    return first_pulse(s, max(onset - 2, release + SHORTEST_LAG), onset + cycle, cycle)


cdef inline int first_pulse(const Sound* s, int start, int end, int cycle) noexcept nogil:
    cdef float step, best = -999
    cdef int t, pulse = start
    for t in range(start, end):
        step = level(s, VOICE, FIRST, t, t + 3) - level(s, VOICE, FIRST, t - cycle, t)
        step += level(s, VOICE, VOICE, t, t + 4) - level(s, VOICE, VOICE, t - cycle, t)
        if step > best:
            best, pulse = step, t
    return pulse - 1  # the delay of the low bands' filters


cdef inline float least_murmur(
    const Sound* s, Voice voice, int earliest, int release, int cycle
) noexcept nogil:
    # The level that voicing in the closure must keep, to be told from the background.
    cdef float loudest = -999, quietest = 999
    cdef int t
    for t in range(release - cycle, max(release - 60, earliest) - 1, -2):
        loudest = max(loudest, level(s, VOICE, VOICE, t, t + cycle))
    for t in range(release - cycle, max(release - LONGEST_LEAD, 0) - 1, -4):
        quietest = min(quietest, level(s, VOICE, VOICE, t, t + 2 * cycle))
    cdef float least = max(level(s, VOICE, FIRST, voice.time, voice.time + 12) - 32, loudest - 12)
    return max(least, quietest + 4) if quietest < loudest - 6 else least


cdef inline int find_lead(
    const Sound* s, Voice voice, int closing, int release, int onset
) noexcept nogil:
    # Where the voicing that runs up to the release starts, or the release if there is none. It may
    # fade just before the burst, as the pressure in the mouth builds up.
    cdef int t, unused = 0, period = voice.period, cycle = max(period // LOW_STEP + 1, 8)
    cdef int earliest = max(release - LONGEST_LEAD, closing, 0), start = release
    cdef int total = 0, best = SHORTEST_LEAD
    cdef float low, least = least_murmur(s, voice, earliest, release, cycle)
    for t in range(release - cycle, earliest - 1, -1):
        low = level(s, VOICE, VOICE, t, t + cycle)
        total += 1 if low > least and low > level(s, FIRST, HIGH, t, t + cycle) and repeats(
            s, min(t, release - 2 * cycle - 4), max(period, 40), period * 3 // 4, period * 8 // 5,
            &unused,
        ) > 0.7 else -1
        if total > best:
            best, start = total, t
        if total < best - 2 * SHORTEST_LEAD:
            break
    if start == release or start < release - LONGEST_LEAD + 20:
        return release
    if closing != UNKNOWN and start < closing + 15:
        # A vowel's voicing dies away into any closure, and a room draws that out.
        low = level(s, VOICE, VOICE, release - cycle - 2, release - 2)
        return closing if low > least - 3 and onset - release < ASPIRATED else release
    return start + cycle // 2 if start else 0
