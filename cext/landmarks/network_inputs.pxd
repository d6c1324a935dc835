# What the cue network hears of a frame. Every level is relative to another, so gain drops out.

from landmarks.bands cimport BANDS, HOP
from landmarks.periodicity cimport Periodicity
from common.vector cimport decibels

cdef enum:
    QUARTERS = 4
    INPUTS = 3 * BANDS + 8 + 2 * QUARTERS

cdef struct Levels:  # dB
    bint started
    float band, level
    float recent_peak  # of the level; falls 20 dB a second, so a slam is soon forgotten
    float band_peak  # falls 5 dB a second
    float floor  # the background; rises 10 dB a second
    float smooth[BANDS]
    float floors[BANDS]


cdef inline void quarter_levels(const float* x, float* out) noexcept nogil:
    # How a frame's energy is spread in time, which shows bursts and the pulses of creak.
    cdef float sums[QUARTERS][8]
    cdef float total = 1e-11, value
    cdef Py_ssize_t k, i, lane
    for k in range(QUARTERS):
        for lane in range(8):
            sums[k][lane] = 0
            for i in range(HOP // QUARTERS // 8):
                value = x[k * (HOP // QUARTERS) + 8 * i + lane]
                sums[k][lane] += value * value
    for k in range(QUARTERS):
        out[k] = 0
        for lane in range(4):
            out[k] += sums[k][lane] + sums[k][lane + 4]
        total += out[k]
    for k in range(QUARTERS):
        out[k] = decibels(out[k] / total + <float>1e-3) * <float>0.125 + 1


cdef inline void network_inputs(
    Levels* s, const float* x, const float* energy, const float* newest, const Periodicity* p,
    float* out,
) noexcept nogil:
    cdef float band[BANDS]
    cdef float bright[HOP]
    cdef float total = 1e-11  # -200 dB of full scale
    cdef Py_ssize_t k
    for k in range(1, BANDS):
        total += energy[k]
    cdef float level = decibels(total)
    for k in range(BANDS):
        band[k] = decibels(energy[k] + total * <float>1e-7)
    if not s.started:
        s.started = True
        s.level = s.recent_peak = s.floor = level
        s.band_peak = band[0]
        for k in range(BANDS):
            s.smooth[k] = s.floors[k] = band[k]
    s.recent_peak = max(s.recent_peak - <float>0.2, level)
    s.band_peak = max(s.band_peak - <float>0.05, band[0])
    s.floor = min(max(s.floor + <float>0.1, level - 50), level)
    for k in range(BANDS):
        s.smooth[k] = <float>0.6 * max(s.smooth[k], band[k] - 40) + <float>0.4 * band[k]
        s.floors[k] = min(max(s.floors[k] + <float>0.1, band[k] - 40), s.smooth[k])
        out[k] = (band[k] - level) * <float>0.05 + 1
        out[BANDS + k] = max(band[k] - s.floors[k], <float>-10) * <float>0.05
    for k in range(BANDS):
        out[2 * BANDS + k] = (decibels(newest[k] + total * <float>1e-7) - band[k]) * <float>0.125
    out += 3 * BANDS
    out[0] = max(level - s.recent_peak, <float>-60) * <float>0.05
    out[1] = max(band[0] - s.band_peak, <float>-60) * <float>0.05
    out[2] = min(max(level - s.level, <float>-20), <float>20) * <float>0.2
    out[3] = (level - s.floor) * <float>0.05
    out[4] = p.highest
    out[5] = p.lowest
    out[6] = decibels(p.lag) * <float>0.2 - <float>2.6
    out[7] = decibels(<float>1.05 - min(p.highest, <float>1)) * <float>0.2 + 1
    quarter_levels(x, out + 8)
    bright[0] = 0
    for k in range(1, HOP):
        bright[k] = x[k] - x[k - 1]
    quarter_levels(bright, out + 8 + QUARTERS)
    s.level = level
    s.band = max(band[0], s.band_peak - 60)
