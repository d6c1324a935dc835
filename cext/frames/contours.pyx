"""Level, F0 and smooth formants for each frame of a stream.

A window is several frames long, so the formant network measures only every few resonant frames.
Those between lie on a curve through the measurements.
"""

from libc.math cimport NAN, exp, fmax, fmin, isnan, log, rint
from libc.stdint cimport int64_t
from libc.string cimport memcpy

from numpy import empty, float32, full

from common.vector cimport decibels, dot, vectorised
from formants.details cimport _CHANGE, _DETAILS, _UNCERTAINTY, LEAST_GAP, is_recorded, tenths
from frames.candidates cimport Pitch, Scorer, choose_pitch
from frames.periods cimport LOOK_AHEAD, STEP, PeriodStream, hear, mean, stream_periods
from frames.smoothing cimport Formant, Settings, between, measured, updated

cdef enum:
    HOP = 2 * STEP
    KEPT = 256  # rows
    HOPS_KEPT = LOOK_AHEAD // HOP + 2

cdef enum:  # where each field of `Frame` after `time` is in a row, or the first of a group
    LEVEL
    SPEECH
    F0
    FORMANTS
    UNCERTAINTIES = FORMANTS + 4
    FIELDS = UNCERTAINTIES + 4

ROWS_KEPT, WARM_UP = KEPT, 2 * LOOK_AHEAD // HOP

cdef struct Hop:
    double mean, power  # the power is around that mean

cdef struct Hearing:
    Scorer scorer
    PeriodStream stream
    Hop hops[HOPS_KEPT]  # the oldest first

cdef struct Measurement:
    int64_t frame
    int count  # of formants that the recording holds
    Formant formants[4]


cdef inline Hop describe_hop(const float* x) noexcept nogil:
    cdef float centred[HOP]
    cdef int n
    for n in range(HOP):
        centred[n] = x[n] - x[0]
    cdef double offset = mean(centred, HOP)
    return Hop(x[0] + offset, dot(centred, centred, HOP) / <double>HOP - offset * offset)


cdef inline double level_of(const Hop* hops) noexcept nogil:
    # Of four hops, the outer ones at half weight, without their offset.
    cdef double offset = (hops[0].mean + hops[3].mean) / 6 + (hops[1].mean + hops[2].mean) / 3
    cdef double power = 0
    cdef int i
    for i in range(4):
        power += (hops[i].power + (hops[i].mean - offset) ** 2) / (3 if 0 < i < 3 else 6)
    return decibels(<float>fmax(power, 1e-14))


cdef vectorised hear_frame(Hearing* h, const float* x, Pitch* pitch) noexcept nogil:
    cdef int i
    for i in range(HOPS_KEPT - 1):
        h.hops[i] = h.hops[i + 1]
    h.hops[HOPS_KEPT - 1] = describe_hop(x)
    hear(&h.stream, x)
    stream_periods(&h.stream)
    pitch[0] = choose_pitch(&h.scorer, &h.stream.periods)
    return 0


cdef class Tracker:
    """Call `listen`, and then `follow` if it asks for measurements. One thread at a time.

    Frame n is `rows[n % ROWS_KEPT]`: the fields of `Frame` after `time`, with NaN for None.
    """

    cdef readonly object rows
    cdef readonly int64_t count  # the number of the next frame
    cdef double[:, ::1] table
    cdef const float[:] speech, resonant
    cdef Hearing hearing
    cdef Settings smoothing
    cdef Measurement before, last
    cdef int64_t planned, first_unfilled
    cdef int spacing
    cdef int64_t sources[KEPT]  # the frame whose measurement completes each row, or -1
    cdef double least_resonant, least_voiced, least_voiced_alone, highest, window_frames

    def __init__(
        self, *, int64_t first, const float[::1] weights, speech, resonant, least_resonant,
        least_voiced, least_voiced_alone, drift, leap, highest, window, int spacing,
    ):
        """`speech` and `resonant` are rings, which must hold each frame when `listen` gets it."""
        if weights.shape[0] * sizeof(float) != sizeof(Scorer):
            raise ValueError("the weights have the wrong size")
        memcpy(&self.hearing.scorer, &weights[0], sizeof(Scorer))
        self.table = self.rows = full((KEPT, FIELDS), NAN)
        self.count = self.first_unfilled = first
        self.planned = self.last.frame = -KEPT
        self.speech, self.resonant = speech, resonant
        self.least_resonant, self.least_voiced = least_resonant, least_voiced
        self.least_voiced_alone = least_voiced_alone
        self.spacing = spacing
        self.smoothing = Settings(drift, leap)
        self.highest, self.window_frames = highest, window / <double>HOP

    def warm_up(self, const float[::1] sound):
        """Takes the sound before that of the first `listen`."""
        cdef Pitch unused
        cdef Py_ssize_t i
        for i in range(sound.shape[0] // HOP):
            hear_frame(&self.hearing, &sound[i * HOP], &unused)

    def listen(self, const float[::1] sound):
        """Takes the sound that ends SAMPLES_AHEAD after each of the next frames' centres.

        Returns the frames whose formants `follow` needs, and their pitches as `PitchFinder.find`
        gives them.
        """
        cdef Py_ssize_t i, wanted = 0, count = sound.shape[0] // HOP
        cdef Pitch pitches[KEPT]
        cdef int64_t frames[KEPT]
        if count > KEPT:
            raise ValueError("too much sound at once")
        self.first_unfilled = self.count
        with nogil:
            for i in range(count):
                hear_frame(&self.hearing, &sound[i * HOP], &pitches[wanted])
                self.start_row(pitches[wanted])
                if self.plan():
                    frames[wanted] = self.planned
                    wanted += 1
                self.count += 1
        if wanted == 0:
            self.fill()
            return [], None
        result = empty((wanted, 3), float32)
        cdef float[:, ::1] out = result
        memcpy(&out[0, 0], pitches, wanted * sizeof(Pitch))
        return [frames[i] for i in range(wanted)], result

    cdef void start_row(self, Pitch pitch) noexcept nogil:
        cdef double* row = &self.table[self.count % KEPT, 0]
        cdef double speech = self.speech[self.count % self.speech.shape[0]]
        cdef double least = self.least_voiced if speech > 0.2 else self.least_voiced_alone
        cdef int k
        row[<int>LEVEL] = tenths(level_of(self.hearing.hops))
        row[<int>SPEECH] = rint(1000 * speech) / 1000
        row[<int>F0] = tenths(pitch.hertz) if pitch.probability >= least else NAN
        for k in range(FORMANTS, FIELDS):
            row[k] = NAN

    cdef bint plan(self) noexcept nogil:
        # Whether the current frame needs a new measurement: its own, or a later frame's.
        if self.resonant[self.count % self.resonant.shape[0]] < self.least_resonant:
            self.sources[self.count % KEPT] = -1
            return False
        cdef bint going_on, new = self.planned < self.count
        if new:
            going_on = self.planned == self.count - 1
            self.planned = self.planned + self.spacing if going_on else self.count
        self.sources[self.count % KEPT] = self.planned
        return new

    def follow(self, list frames, const float[:, ::1] formants, const float[:, ::1] details):
        """Completes the rows, from the network's outputs for the frames that `listen` named."""
        if (formants.shape[1] != 4 or details.shape[1] != _DETAILS
                or not formants.shape[0] == details.shape[0] == len(frames)):
            raise ValueError("wrong shape")
        cdef Py_ssize_t i
        for i in range(len(frames)):
            self.fill()
            self.measure(frames[i], &formants[i, 0], &details[i, 0])
        self.fill()

    cdef void measure(self, int64_t frame, const float* hertz, const float* details) noexcept:
        cdef Measurement* m = &self.last
        cdef Formant now
        cdef int k = 0
        self.before = self.last
        while k < 4 and is_recorded(k, hertz[k], details, self.highest):
            now = measured(
                log(fmax(hertz[k], 100)),
                details[_CHANGE + k] / self.window_frames if k < 3 else 0,
                exp(fmin(fmax(details[_UNCERTAINTY + k], -10), 0)),
            )
            if k < m.count and frame - m.frame <= self.spacing + 1:
                now = updated(&self.smoothing, m.formants[k], now, frame - m.frame)
            m.formants[k] = now
            k += 1
        m.frame, m.count = frame, k

    cdef void fill(self) noexcept:
        # Goes on to the first row that waits for a later measurement than the last.
        cdef int64_t source
        while self.first_unfilled < self.count:
            source = self.sources[self.first_unfilled % KEPT]
            if source < 0:
                self.first_unfilled += 1
            elif source == self.last.frame:
                self.write()
            else:
                break

    cdef void write(self) noexcept:
        cdef double* row = &self.table[self.first_unfilled % KEPT, 0]
        cdef double hertz = 100
        cdef Formant formant
        cdef int k, at = self.spacing - (self.last.frame - self.first_unfilled)
        for k in range(self.last.count):
            formant = self.last.formants[k]
            if at < self.spacing and k < self.before.count:
                formant = between(self.before.formants[k], formant, self.spacing, at)
            hertz = fmax(exp(formant.value), hertz + <double>LEAST_GAP)
            row[FORMANTS + k] = tenths(hertz)
            row[UNCERTAINTIES + k] = tenths(fmax(hertz * formant.uncertainty, 1))
        self.first_unfilled += 1

    def fields(self, int64_t first, int64_t stop):
        """The rows of these recent frames as lists, with None for NaN."""
        cdef int64_t frame
        cdef int k
        cdef double* row
        if first < 0:
            raise ValueError("there is no such frame")
        rows = []
        for frame in range(first, stop):
            row = &self.table[frame % KEPT, 0]
            rows.append([None if isnan(row[k]) else row[k] for k in range(FIELDS)])
        return rows
