# Follows the channel that holds the speech.
#
# Mixing would cancel opposed channels, comb-filter spaced microphones, and let in an idle channel's
# noise. So each channel is heard on its own, and one is followed at a time: of those that sound, and
# have had their share of the latest vowels, the one with most energy above its own background.

from libc.math cimport exp
from libc.stdint cimport int64_t, uint8_t

from landmarks.bands cimport HOP
from landmarks.frame cimport Frame, frame_at

cdef enum:
    MOST_CHANNELS = 64

# What a channel has in one frame.
cdef struct Hearing:
    double energy, amplitude
    float speech, vowel

cdef struct Standing:
    double background, activity
    # The latest vowels that it had, and that any channel had. They count by its own amplitude, so
    # a microphone that barely heard somebody else is cleared as soon as its own speaker starts.
    double own_vowels, all_vowels

cdef struct Channels:
    Py_ssize_t count, chosen
    bint started
    Standing standings[MOST_CHANNELS]


cdef inline double energy(
    const float* x, Py_ssize_t frames, Py_ssize_t channels, Py_ssize_t step
) noexcept nogil:
    # Of differences over `step` frames, which DC and hum hardly move.
    cdef Py_ssize_t at = 0, stride = step * channels
    cdef double change, total = 1e-40
    while at + stride < frames * channels:
        change = x[at + stride] - x[at]
        total += change * change
        at += stride
    return total


cdef inline float formant_relief(const uint8_t* inputs) noexcept nogil:
    # From 0 to 1: how far the spectrum climbs back as frequency rises to 4 kHz, in bands too wide
    # to show harmonics. The network may take an electroglottograph for a vowel, but that only falls.
    cdef float level, lowest = 1000, climb = 0
    cdef int group, k
    for group in range(6):
        level = 0
        for k in range(1 + 4 * group, 5 + 4 * group):
            level = max(level, <float>0.47 * inputs[k])  # dB over -80
        level = max(level - <float>1.3 * group, <float>25)  # each group is wider than the last
        lowest = min(lowest, level)
        climb = max(climb, level - lowest)
    return min(max((climb - 1) / 8, <float>0.04), <float>1)


cdef inline Hearing hearing(
    const float* samples, Frame* frames, int64_t now, Py_ssize_t lag
) noexcept nogil:
    cdef const Frame* frame = frame_at(frames, now)
    cdef float vowel = frame.vowel * formant_relief(frame_at(frames, now - lag).inputs)
    if abs(frame.band_now - frame_at(frames, now - 1).band_now) < 0.02:
        vowel *= 0.1  # no voice is as steady as a beep
    return Hearing(energy(samples, HOP, 1, 4), exp(0.115 * frame.band), frame.speech, vowel)


cdef inline void choose(Channels* s, const Hearing* heard) noexcept nogil:
    # Called every 10 ms. Activity remembers about 50 ms, and a background rises 10 dB a second.
    cdef double shares[MOST_CHANNELS]
    cdef double vowel = 0.1, most = 0, weight, heaviest = 0
    cdef Standing* one
    cdef const Hearing* now
    cdef Py_ssize_t c, best = s.chosen
    for c in range(s.count):
        vowel = max(vowel, heard[c].vowel)
    for c in range(s.count):
        one, now = &s.standings[c], &heard[c]
        one.background = min(1.023 * one.background, now.energy) if s.started else now.energy
        # Where nothing stands out, as at the start, the loudest wins.
        one.activity *= 0.8
        one.activity += max(now.energy - 8 * one.background, 0) + 1e-9 * now.energy
        # It forgets slowly while there is no vowel, so a share lasts through a pause.
        one.own_vowels += 0.1 * (now.amplitude * now.vowel - vowel * one.own_vowels) + 1e-30
        one.all_vowels += 0.1 * vowel * (now.amplitude - one.all_vowels) + 1e-30
        shares[c] = one.own_vowels / one.all_vowels
        if now.energy > 8 * one.background or now.speech > 0.5:
            most = max(most, shares[c])
    for c in range(s.count):
        if c == s.chosen and s.started:
            weight = 4 * s.standings[c].activity * (2.5 * shares[c] >= most)
        else:
            weight = s.standings[c].activity * (1.3 * shares[c] >= most)
        if weight > heaviest:
            best, heaviest = c, weight
    s.chosen, s.started = best, True
