# From a frame of 16 kHz sound to candidate landmarks: bands → network → contour → tracker.

from libc.stdint cimport int64_t

from common.vector cimport decibels, sigmoid
from landmarks.bands cimport BANDS, HOP, Bands, band_energies
from landmarks.candidates cimport Candidates, add_candidate, add_decided
from landmarks.cue_network cimport CueNetwork, run_network
from landmarks.frame cimport Frame, frame_at
from landmarks.network cimport to_bytes
from landmarks.network_inputs cimport INPUTS, Levels, network_inputs
from landmarks.periodicity cimport Periodicity, measure_periodicity
from landmarks.tracker cimport PeakTracker, settle, track

cdef extern from *:
    const float FULL_SCALE "90.309f"  # dB, at the 16-bit scale that energies have

cdef enum:
    HELD = 30  # frames of a sure vowel, after which it is marked even without a peak

cdef struct DetectorState:
    Py_ssize_t lag
    float band_weight
    float sure  # a `nucleus` so high that no higher one need be waited for
    Bands bands
    Periodicity periodicity
    Levels levels
    CueNetwork network
    PeakTracker tracker
    Candidates candidates
    Frame* frames
    int64_t last_unresonant, last_unsure  # the last frames that were no vowel or glide; no sure vowel


cdef inline void hear(DetectorState* d, const float* x, double offset, Frame* frame) noexcept nogil:
    cdef float clean[HOP]
    cdef float energy[BANDS]
    cdef float newest[BANDS]
    cdef float inputs[INPUTS]
    band_energies(&d.bands, x, offset, clean, energy, newest)
    measure_periodicity(&d.periodicity, clean)
    network_inputs(&d.levels, clean, energy, newest, &d.periodicity, inputs)
    to_bytes(inputs, INPUTS, <float>1 / 3, 1, frame.inputs)
    frame.band_now = d.levels.band - FULL_SCALE


cdef inline void mark_held_vowel(DetectorState* d, const Frame* frame) noexcept nogil:
    # A held [ɝ] or [u] can pass for a glide until the moment for its landmark has gone by.
    cdef int64_t now = d.tracker.frame
    if max(frame.resonant, frame.vowel) < <float>0.1:
        d.last_unresonant = now
    if frame.vowel < <float>0.9:
        d.last_unsure = now
    cdef bint unmarked = d.candidates.believed < d.last_unresonant and d.candidates.count == 0
    if unmarked and now - d.last_unsure >= HELD and not d.tracker.rising:
        add_decided(&d.candidates, now, frame.vowel)


cdef inline void detect(DetectorState* d, const float* x, double offset) noexcept nogil:
    # Takes HOP samples. A peak that they settle joins the candidates.
    cdef PeakTracker* t = &d.tracker
    cdef Frame* frame = frame_at(d.frames, t.frame + 1)
    cdef Frame* before = frame_at(d.frames, t.frame)
    hear(d, x, offset, frame)
    # Smoothing in dB flattens a stop's burst, and moves the peak of a level vowel off its edge.
    cdef int64_t then = t.frame + 1 - d.lag
    frame.band = (
        frame_at(d.frames, then - 1).band_now + frame_at(d.frames, then + 1).band_now
        + 2 * frame_at(d.frames, then).band_now
    ) / 4
    frame.contour = d.band_weight * frame.band
    if d.network.weights == NULL:
        frame.vowel = sigmoid((d.levels.band - d.levels.band_peak + 20) / 3)
        frame.speech = frame.resonant = frame.vowel
    else:
        run_network(&d.network, frame)
        frame.contour += 2 * decibels(frame.nucleus + <float>0.05)
        frame.earlier = <float>0.85 * before.earlier + frame.nucleus
        frame.talking = <float>0.95 * before.talking + <float>0.05 * frame.speech
        frame.in_this_vowel = (
            min(<float>1.3 * frame.vowel, <float>0.999) * before.in_this_vowel + frame.nucleus
        )
    if track(t, frame.contour) or t.rising and frame.nucleus > d.sure and settle(t, frame.contour):
        add_candidate(
            &d.candidates, t.peak_at,
            frame_at(d.frames, t.peak_at).band + FULL_SCALE - d.levels.band_peak, t.height, t.span,
        )
    elif d.network.weights != NULL and not d.candidates.survey:
        mark_held_vowel(d, frame)
