# Where a stop's closure ends and starts: a sharp step from, or to, the quietest sound around.
# Scores are in dB.

from stops.bands cimport BANDS, FIRST, HIGH, VOICE, Each, Sound, clipped, level, levels

cdef enum:
    UNKNOWN = -1
    LEEWAY = 20  # how far a release may lie outside the stretch that was given
    LONGEST_CLOSURE = 250  # a longer silence is a pause


cdef inline float overall(const float* bands) noexcept nogil:
    # The voice may go on through a closure, so its band counts for little.
    return (<float>0.1 * bands[0] + <float>1.4 * bands[1] + bands[2] + bands[3]) / <float>3.5


cdef inline float mean_level(const Sound* s, int start, int end, const float* floors) noexcept nogil:
    cdef Each bands
    levels(bands, s, start, end, floors)
    return overall(bands)


cdef inline float step_up(const float* low, const float* high, float most) noexcept nogil:
    cdef Each steps
    cdef int band
    for band in range(BANDS):
        steps[band] = clipped(high[band] - low[band], 0, most)
    return overall(steps)


cdef inline void find_floors(float* floors, const Sound* s, int start, int end) noexcept nogil:
    # Each band's level in the closure, but no further down than a spectrogram would show.
    cdef Each now, quietest = [999, 999, 999, 999], loudest = [0, 0, 0, 0]
    cdef int t, band
    for band in range(BANDS):
        floors[band] = -200
    for t in range(start - LEEWAY, end + LEEWAY, 2):
        levels(now, s, t, t + 10, floors)
        for band in range(BANDS):
            quietest[band] = min(quietest[band], now[band]) if t < end else quietest[band]
            loudest[band] = max(loudest[band], now[band]) if t >= start else loudest[band]
    cdef float top = max(loudest[0], loudest[1], loudest[2], loudest[3])
    for band in range(BANDS):
        floors[band] += max(quietest[band], loudest[band] - 45, top - 60)


cdef inline int find_release(const Sound* s, int start, int end, const float* floors) noexcept nogil:
    cdef Each before, after
    cdef float score, lasting, best = -999, vowel = level(s, VOICE, FIRST, end, end + 40)
    cdef int t, later, release = UNKNOWN
    for t in range(max(start - LEEWAY, 3), min(end + LEEWAY, s.length - 3)):
        levels(before, s, t - 11, t - 1, floors)
        levels(after, s, t, t + 2, floors)
        score = step_up(before, after, 27)
        if score < 4.5:
            continue
        lasting = 6  # a click within the closure is followed by more of the closure
        for later in range(t + 3, t + 27, 8):
            lasting = min(lasting, mean_level(s, later, later + 10, floors))
        score += 1.25 * lasting
        # The vowel's onset is a step too, but from the burst, and to a loud low sound.
        score -= 0.35 * overall(before)
        score -= 0.55 * clipped(level(s, VOICE, FIRST, t, t + 8) - vowel + 16, 0, 12)
        score -= 0.12 * max(start + 12 - t, 0) + 0.6 * max(t - end + 5, 0)
        if score > best:
            best, release = score, t
    # Each pulse of a vowel is a step too, but one that leads to no louder sound.
    t = release
    best = max(mean_level(s, t, t + 16, floors), mean_level(s, end, end + 40, floors))
    if release == UNKNOWN or best < mean_level(s, t - 17, t - 1, floors) + 3:
        return UNKNOWN
    return halfway_up(s, release, floors)


cdef inline int halfway_up(const Sound* s, int near, const float* floors) noexcept nogil:
    cdef float top = 0, bottom = mean_level(s, near - 11, near - 1, floors)
    cdef int t
    for t in range(near - 1, near + 3):
        top = max(top, mean_level(s, t, t + 1, floors))
    for t in range(near - 1, near + 3):
        if 2 * mean_level(s, t, t + 1, floors) >= top + bottom:
            return t
    return near


cdef inline int find_closing(const Sound* s, int release, const float* floors) noexcept nogil:
    # Only where speech, and not a pause, comes before the closure.
    cdef Each before, after
    cdef float fall, inside, loudest_inside = 0, best = -999
    cdef float speech = level(s, FIRST, HIGH, release, release + 100) - 20
    cdef int t, closing = UNKNOWN
    for t in range(release - 12, max(release - LONGEST_CLOSURE, 10), -1):
        levels(before, s, t - 10, t, floors)
        levels(after, s, t, t + 10, floors)
        inside = mean_level(s, min(t + 10, release - 12), min(t + 20, release - 2), floors)
        fall, loudest_inside = step_up(after, before, 40), max(loudest_inside, inside)
        if fall > 3 and overall(before) > inside + 5 and fall - 0.2 * loudest_inside > best:
            if level(s, FIRST, HIGH, t - 30, t) > speech:
                best, closing = fall - 0.2 * loudest_inside, t
    return closing
