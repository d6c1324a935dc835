# The causal peak/dip tracker: it follows a contour up from a dip, and reports each peak once.

from libc.stdint cimport int64_t

cdef struct PeakTracker:
    # Settings. A peak must stand `rise` above the dip before it. It is reported when the contour
    # has fallen `fall` below it, or has gained less than `creep` in `plateau` frames.
    float rise, fall, creep
    int64_t plateau
    # State.
    bint rising
    float peak, dip, mark
    int64_t frame, peak_at, dip_at, mark_at
    # Of the peak just reported: its height above the dip, and the frames since that dip.
    float height
    int64_t span


cdef inline PeakTracker start_tracker(float rise, float fall, float creep, int64_t plateau) noexcept:
    return PeakTracker(rise, fall, creep, plateau, False, 0, 1e30, 0, -1, 0, 0, 0, 0, 0)


cdef inline bint track(PeakTracker* t, float value) noexcept nogil:
    # Takes the next frame's value. True if that settles a peak, which is then at `peak_at`.
    t.frame += 1
    if not t.rising:
        if value <= t.dip:
            t.dip, t.dip_at = value, t.frame
        elif value - t.dip >= t.rise:
            t.rising = True
            t.peak = t.mark = value
            t.peak_at = t.mark_at = t.frame
        return False
    if value > t.peak:
        t.peak, t.peak_at = value, t.frame
    if value > t.mark + t.creep:
        t.mark, t.mark_at = value, t.frame
    if t.peak - value < t.fall and t.frame - t.mark_at < t.plateau:
        return False
    return settle(t, value)


cdef inline bint settle(PeakTracker* t, float value) noexcept nogil:
    # Reports the peak so far. `value` is the newest frame's.
    t.height, t.span = t.peak - t.dip, t.frame - t.dip_at
    t.rising, t.dip, t.dip_at = False, value, t.frame
    return True
