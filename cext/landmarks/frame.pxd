# What a stream keeps of each 10 ms. stream.pyx shows it to Python as FRAME_TYPE.

from libc.stdint cimport int64_t, uint8_t

from landmarks.network_inputs cimport INPUTS

cdef enum:
    RING = 128  # frames that are kept
    TRUNK = 96  # units of the layer that vowels and consonants share
    QUALITIES = 8
    HINDSIGHTS = 2

cdef struct Frame:
    uint8_t inputs[INPUTS]  # in the bytes of network.pxd
    uint8_t trunk[TRUNK]
    float band_now  # dB; the rest describe the sound `lag` frames before
    float band, contour
    float earlier  # a leaky sum of `nucleus`
    float in_this_vowel  # and its sum since the last consonant
    float talking  # a leaky mean of `speech`, which is low after a pause
    float nucleus  # the probability that a landmark belongs here
    float vowel  # that this is inside a vowel
    float speech  # that someone is speaking
    float resonant  # that this is a vowel, a glide or a liquid
    float hindsight[HINDSIGHTS]  # that the last peak of `nucleus` was in one, and the peak before
    float quality[QUALITIES]  # a vowel's features, as logits


cdef inline Frame* frame_at(Frame* ring, int64_t number) noexcept nogil:
    return ring + (number if number > 0 else 0) % RING
