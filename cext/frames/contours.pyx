"""Level, F0 and smooth formants for each frame of a stream.

A window is several frames long, so the formant network measures only every few resonant frames.
Those between lie on a curve through the measurements.
"""

from libc.math cimport NAN, exp, fmax, fmin, log, rint
from libc.stdint cimport int64_t
from libc.string cimport memcmp, memcpy

from numpy import full

cimport numpy as np

from common.arrays cimport address, data, floats, load, new_floats
from common.vector cimport decibels, dot, vectorised
from formants.details cimport _CHANGE, _DETAILS, _UNCERTAINTY, LEAST_GAP, is_recorded, tenths
from frames.candidates cimport Pitch, Scorer, choose_pitch
from frames.hum cimport is_hum, next_background, next_drone
from frames.periods cimport LOOK_AHEAD, STEP, PeriodStream, hear, mean, stream_periods
from frames.rows cimport KEPT, Row, row_at
from frames.smoothing cimport Formant, Settings, between, measured, updated
from landmarks.frame cimport RING, Frame, frame_at

cdef enum:
    HOP = 2 * STEP
    HOPS_KEPT = LOOK_AHEAD // HOP + 2

ROWS_KEPT, WARM_UP = KEPT, 2 * LOOK_AHEAD // HOP
ROW_FIELDS = (  # of `Row`
    "time", "level", "speech", "f0", "f1", "f2", "f3", "f4",
    "f1_uncertainty", "f2_uncertainty", "f3_uncertainty", "f4_uncertainty",
)

np.import_array()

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


cdef vectorised choose_again(const Scorer* scorer, const Hearing* h, Pitch* pitch) noexcept nogil:
    pitch[0] = choose_pitch(scorer, &h.stream.periods)
    return 0


cdef class ContourTracker:
    """Call `listen`, and then `follow` if it asks for measurements. One thread at a time.

    Frame n is `rows[n % ROWS_KEPT]`: ROW_FIELDS, with NaN for None.
    """

    cdef readonly object rows
    cdef readonly int64_t count  # the number of the next frame
    cdef object stream
    cdef list asked  # the frames that `follow` will have measurements of
    cdef Row* table
    cdef Frame* frames
    cdef Hearing hearing
    cdef Scorer feature_scorer
    cdef bint scorers_differ
    cdef double background
    cdef int drone
    cdef Settings smoothing
    cdef Measurement before, last
    cdef int64_t planned, first_unfilled
    cdef int spacing
    cdef int64_t sources[KEPT]  # the frame whose measurement completes each row, or -1
    cdef double least_resonant, least_voiced, least_voiced_alone, highest, window_frames

    def __init__(
        self, stream, *, int64_t first, weights, feature_weights, least_resonant, least_voiced,
        least_voiced_alone, drift, leap, highest, window, int spacing,
    ):
        """The stream must still hold each frame when `listen` gets it.

        `weights` choose the rows' F0, and `feature_weights` the pitches that `listen` returns.
        """
        load(&self.hearing.scorer, sizeof(Scorer), weights)
        load(&self.feature_scorer, sizeof(Scorer), feature_weights)
        self.scorers_differ = memcmp(&self.hearing.scorer, &self.feature_scorer, sizeof(Scorer))
        self.stream, self.rows = stream, full((KEPT, sizeof(Row) // sizeof(double)), NAN)
        self.table = <Row*>address(self.rows, "f8", self.rows.size)
        self.frames = <Frame*>address(stream.frames.view("u1"), "u1", RING * sizeof(Frame))
        self.count = self.first_unfilled = first
        self.planned = self.last.frame = -KEPT
        self.least_resonant, self.least_voiced = least_resonant, least_voiced
        self.least_voiced_alone = least_voiced_alone
        self.spacing = spacing
        self.smoothing = Settings(drift, leap)
        self.highest, self.window_frames = highest, window / <double>HOP

    def warm_up(self, sound):
        """Takes the sound before that of the first `listen`."""
        cdef const float* x = floats(sound, len(sound))
        cdef Pitch unused
        cdef Py_ssize_t i
        for i in range(len(sound) // HOP):
            hear_frame(&self.hearing, x + i * HOP, &unused)

    def listen(self, sound):
        """Takes the sound that ends SAMPLES_AHEAD after each of the next frames' centres.

        Returns the frames whose formants `follow` needs, and their pitches as `PitchFinder.find`
        gives them.
        """
        cdef Py_ssize_t i, wanted = 0, count = len(sound) // HOP
        cdef const float* x = floats(sound, len(sound))
        cdef Pitch pitches[KEPT]
        cdef int64_t frames[KEPT]
        if count > KEPT:
            raise ValueError("too much sound at once")
        self.first_unfilled = self.count
        frame_time = self.stream.frame_time
        for i in range(count):
            row_at(self.table, self.count + i).time = frame_time(self.count + i)
        with nogil:
            for i in range(count):
                hear_frame(&self.hearing, x + i * HOP, &pitches[wanted])
                self.start_row(pitches[wanted])
                if self.plan():
                    if self.scorers_differ:
                        choose_again(&self.feature_scorer, &self.hearing, &pitches[wanted])
                    frames[wanted] = self.planned
                    wanted += 1
                self.count += 1
        if wanted == 0:
            self.fill()
            return [], None
        result = new_floats(2, [wanted, 3])
        memcpy(data(result), pitches, wanted * sizeof(Pitch))
        self.asked = [frames[i] for i in range(wanted)]
        return self.asked, result

    cdef void start_row(self, Pitch pitch) noexcept nogil:
        cdef Row* row = row_at(self.table, self.count)
        cdef const Frame* frame = frame_at(self.frames, self.count)
        cdef bint speaking = frame.speech > 0.2
        cdef double least = self.least_voiced if speaking else self.least_voiced_alone
        cdef int k
        row.level = tenths(level_of(self.hearing.hops))
        row.speech = rint(1000 * <double>frame.speech) / 1000
        self.background = next_background(self.background, row.level)
        self.drone = next_drone(self.drone, pitch.hertz)
        cdef double above = row.level - self.background
        cdef bint hum = is_hum(pitch.hertz, frame, above, self.drone, speaking)
        row.f0 = tenths(pitch.hertz) if pitch.probability >= least and not hum else NAN
        for k in range(4):
            row.formants[k] = row.uncertainties[k] = NAN

    cdef bint plan(self) noexcept nogil:
        # Whether the current frame needs a new measurement: its own, or a later frame's.
        if frame_at(self.frames, self.count).resonant < self.least_resonant:
            self.sources[self.count % KEPT] = -1
            return False
        cdef bint going_on, new = self.planned < self.count
        if new:
            going_on = self.planned == self.count - 1
            self.planned = self.planned + self.spacing if going_on else self.count
        self.sources[self.count % KEPT] = self.planned
        return new

    def follow(self, formants, details, voice):
        """Completes the rows, from the network's outputs for the frames that `listen` named."""
        cdef list frames = self.asked
        cdef const float* hertz = floats(formants, 4 * len(frames))
        cdef const float* more = floats(details, _DETAILS * len(frames))
        cdef Py_ssize_t i
        for i in range(len(frames)):
            self.fill()
            self.measure(frames[i], hertz + 4 * i, more + _DETAILS * i)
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
        cdef Row* row = row_at(self.table, self.first_unfilled)
        cdef double hertz = 100
        cdef Formant formant
        cdef int k, at = self.spacing - (self.last.frame - self.first_unfilled)
        for k in range(self.last.count):
            formant = self.last.formants[k]
            if at < self.spacing and k < self.before.count:
                formant = between(self.before.formants[k], formant, self.spacing, at)
            hertz = fmax(exp(formant.value), hertz + <double>LEAST_GAP)
            row.formants[k] = tenths(hertz)
            row.uncertainties[k] = tenths(fmax(hertz * formant.uncertainty, 1))
        self.first_unfilled += 1
