"""Everything that a stream does for each sample and each frame.

Input is gathered until it completes a 10 ms frame, and every frame is worked alone. So how the
sound was cut into blocks can't change a result.
"""

from collections import namedtuple

from numpy import dtype, empty, ndarray, zeros

from rtfront.errors import Error

from cpython.buffer cimport PyBuffer_Release
from libc.math cimport rint
from libc.stdint cimport INT64_MAX, int8_t, int64_t
from libc.string cimport memcpy, memmove

cimport numpy as np

from common.arrays cimport address, data, new_floats
from common.blocks cimport is_ready_block, open_block, read_block
from common.channels cimport MOST_CHANNELS, Channels, Hearing, choose, hearing
from common.resampler cimport Resampler, first_input, interpolate, resampler
from common.vector cimport TILE, vectorised
from landmarks.bands cimport BANDS, HOP, RUN, RUNS, SECTIONS
from landmarks.candidates cimport (
    CUES, LONGEST_WAIT, MOST_WAITING, NOTABLE, Candidate, decide, find_onset,
)
from landmarks.cue_network cimport FIRST, LAST, UNITS, network_bytes
from landmarks.detector cimport DetectorState, detect
from landmarks.frame cimport HINDSIGHTS, QUALITIES, RING, TRUNK, Frame, frame_at
from landmarks.network cimport GROUP, ONE
from landmarks.network_inputs cimport INPUTS
from landmarks.tracker cimport PeakTracker, start_tracker, track

np.import_array()

cdef enum:
    RATE = 16000
    HISTORY = RING * HOP  # samples of 16 kHz sound that are kept
    # Frames end 2 ms before each multiple of 10 ms. Otherwise the resampler's look-ahead would
    # reach into the next 10 ms block, and a device's landmarks would all be a block late.
    LEAD = 32
    TABLE = 40  # landmarks that one call can return

FRAME_SAMPLES, FRAMES_KEPT, BAND_COUNT, TILE_SIZE = HOP, RING, BANDS, TILE
FRAME_LEAD, INPUT_COUNT, CUE_COUNT, GROUP_SIZE, BYTE_ONE = LEAD, INPUTS, CUES, GROUP, ONE
FRAMES_WAITED, NOTABLE_PEAK, ENERGY_RUN = LONGEST_WAIT, NOTABLE, RUN
TWO_THREADS = "two threads pushed to one FrontEnd at once; give each its own"
VOWEL_SIZES = {"first": FIRST, "trunk": TRUNK, "units": UNITS, "last": LAST}
HINDSIGHT_COUNT = HINDSIGHTS
FRAME_TYPE = dtype(
    [("inputs", "u1", INPUTS), ("trunk", "u1", TRUNK)]
    + [(name, "f4") for name in ("band_now", "band", "contour", "earlier", "in_this_vowel")]
    + [(name, "f4") for name in ("talking", "nucleus", "vowel", "speech", "resonant")]
    + [("hindsight", "f4", HINDSIGHTS), ("quality", "f4", QUALITIES)]
)

# A landmark: the frames of its vowel's onset, of its peak and of the decision. Its quality is
# that of its frames, or None without the network.
Fired = namedtuple("Fired", "onset peak settled confidence quality")

cdef struct Found:
    int64_t onset, frame, settled
    double confidence
    double quality[QUALITIES]

# One of several channels, heard as if it were alone.
cdef struct Channel:
    bint distinct  # until it differs from the first channel, it needs no work of its own
    DetectorState detector
    double offset
    float history[HISTORY]
    Frame frames[RING]

# With several channels, its frames and history are copies of the one that was followed at the time.
cdef struct State:
    Channels channels
    Channel* each
    Resampler resampler
    DetectorState detector
    float* gathered  # input, with all its channels
    float* mono  # `room` for each channel of it, from the first sample that the next frame needs
    Py_ssize_t gathered_count, mono_count, room
    int64_t received, frames, previous
    const Channel* reporter  # of the previous landmark
    int64_t length  # of the real sound at 16 kHz, once its end is known
    double offset  # the first sample, taken as the DC level so that it makes no click
    float last[MOST_CHANNELS]  # the newest input
    float history[HISTORY]
    float threshold
    Py_ssize_t delay, width, count
    Found found[TABLE]
    float* windows
    float* cues


cdef inline int64_t frame_start(int64_t frame) noexcept nogil:
    return frame * HOP - LEAD


cdef inline int64_t inputs_needed(const State* s, int64_t frames) noexcept nogil:
    return first_input(&s.resampler, frame_start(frames) - 1) + s.resampler.taps


cdef inline int64_t frame_centre(const State* s, int64_t frame) noexcept nogil:
    return frame_start(frame + 1) - s.delay


cdef inline int64_t sound_end(const State* s) noexcept nogil:
    return min(frame_start(s.frames), s.length)


cdef inline void copy_sound(
    const State* s, const float* history, int64_t start, float* out, Py_ssize_t width
) noexcept nogil:
    # From the history. Before the sound and after it, its first and last samples are held.
    cdef Py_ssize_t i, lead = min(max(-start, 0), width)
    cdef Py_ssize_t count = max(min(width, sound_end(s) - start) - lead, 0)
    cdef Py_ssize_t at = (max(start, 0) + LEAD) % HISTORY, head = min(count, HISTORY - at)
    for i in range(lead):
        out[i] = <float>s.offset
    memcpy(out + lead, &history[at], head * sizeof(float))
    memcpy(out + lead + head, history, (count - head) * sizeof(float))
    for i in range(lead + count, width):
        out[i] = history[(sound_end(s) + LEAD + HISTORY - 1) % HISTORY]


cdef inline void copy_window(
    const State* s, const float* history, int64_t centre, float* out, Py_ssize_t width
) noexcept nogil:
    # Near an end of the sound, the window slides inward.
    cdef int64_t end = sound_end(s)
    copy_sound(s, history, max(min(centre - width // 2, end - width), end - HISTORY, 0), out, width)


cdef inline float* next_frame(State* s, Py_ssize_t channel, float* history) noexcept nogil:
    # Resamples one channel of what was gathered, into its history.
    cdef Resampler* r = &s.resampler
    cdef float* out = &history[s.frames % RING * HOP]
    cdef float* mono = s.mono + channel * s.room
    cdef Py_ssize_t i, count = s.channels.count
    for i in range(s.gathered_count):
        mono[s.mono_count + i] = s.gathered[i * count + channel]
    if s.frames == 0:
        for i in range(s.mono_count):
            mono[i] = mono[s.mono_count]
    if r.rate_in == RATE:
        memcpy(out, mono, HOP * sizeof(float))
    else:
        interpolate(r, mono, frame_start(s.frames), out, HOP)
    return out


cdef inline void end_frame(State* s) noexcept nogil:
    # Drops the input that no later frame needs.
    cdef int64_t first = frame_start(s.frames)
    cdef Py_ssize_t used = first_input(&s.resampler, first + HOP) - first_input(&s.resampler, first)
    cdef Py_ssize_t c
    s.mono_count += s.gathered_count - used
    for c in range(s.channels.count):
        memmove(s.mono + c * s.room, s.mono + c * s.room + used, s.mono_count * sizeof(float))
    s.frames += 1
    s.gathered_count = 0


cdef inline void hear_quality(const State* s, Frame* frames, int64_t peak, double* out) noexcept nogil:
    # The mean from the peak on, over as much of the vowel as has been heard.
    cdef int64_t n, stop = peak + 1
    cdef Py_ssize_t i
    while stop < min(s.frames, peak + 10) and frame_at(frames, stop).vowel > 0.5:
        stop += 1
    for i in range(QUALITIES):
        out[i] = 0
        for n in range(peak, stop):
            out[i] += frame_at(frames, n).quality[i]
        out[i] = rint(100 * out[i] / (stop - peak)) / 100


cdef inline void report(State* s, const Candidate* c, Frame* frames, const float* history) noexcept nogil:
    cdef int64_t centre = frame_centre(s, c.peak)
    if c.confidence < s.threshold or not 0 <= centre < s.length:
        return
    onset = find_onset(frames, c.peak, s.previous)
    cdef Found* found = &s.found[s.count]
    found.onset, found.frame, found.settled = onset, c.peak, s.frames - 1
    found.confidence = rint(1e4 * c.confidence) / 1e4
    hear_quality(s, frames, c.peak, found.quality)
    copy_window(s, history, centre, s.windows + s.count * s.width, s.width)
    memcpy(s.cues + s.count * CUES, c.cues, CUES * sizeof(float))
    s.count += 1
    s.previous = c.peak


cdef vectorised work_frame(State* s) noexcept nogil:
    cdef float* samples = next_frame(s, 0, s.history)
    if s.frames == 0:
        s.offset = samples[0]
    end_frame(s)
    detect(&s.detector, samples, s.offset)
    cdef Candidate decided[MOST_WAITING]
    cdef Py_ssize_t i
    for i in range(decide(&s.detector.candidates, s.frames - 1, decided)):
        report(s, &decided[i], s.detector.frames, s.history)
    return 0


cdef inline void start_channel(Channel* one) noexcept nogil:
    # Points a copied detector at its own memory.
    one.distinct = True
    one.detector.frames = one.detector.candidates.frames = one.frames
    one.detector.candidates.last = one.detector.network.last


cdef inline void part_from_first(State* s, Py_ssize_t c) noexcept nogil:
    cdef Py_ssize_t i, count = s.channels.count
    for i in range(s.gathered_count):
        if s.gathered[i * count + c] != s.gathered[i * count]:
            s.each[c] = s.each[0]
            start_channel(&s.each[c])
            memcpy(s.mono + c * s.room, s.mono, s.room * sizeof(float))
            return


cdef inline void hear_channels(State* s) noexcept nogil:
    cdef Hearing heard[MOST_CHANNELS]
    cdef Py_ssize_t c, count = s.channels.count
    cdef Channel* one
    cdef float* samples
    for c in range(count):
        if not s.each[c].distinct:
            part_from_first(s, c)
    for c in range(count):
        one = &s.each[c]
        if not one.distinct:
            heard[c] = heard[0]
            continue
        samples = next_frame(s, c, one.history)
        if s.frames == 0:
            one.offset = samples[0]
        detect(&one.detector, samples, one.offset)
        heard[c] = hearing(samples, one.frames, s.frames, one.detector.lag)
    choose(&s.channels, heard)


cdef vectorised work_channels(State* s) noexcept nogil:
    # A landmark comes whole from the channel that is followed when it is decided. So it is right
    # even where it took the start of its vowel to tell which channel that is.
    hear_channels(s)
    cdef Channel* followed = &s.each[s.channels.chosen]
    cdef Py_ssize_t c, i, at = s.frames % RING
    memcpy(&s.history[at * HOP], &followed.history[at * HOP], HOP * sizeof(float))
    s.detector.frames[at], s.detector.tracker = followed.frames[at], followed.detector.tracker
    if s.frames == 0:
        s.offset = followed.offset
    end_frame(s)
    cdef Candidate decided[MOST_WAITING]
    cdef bint is_new
    for c in range(s.channels.count):
        if not s.each[c].distinct:
            continue
        for i in range(decide(&s.each[c].detector.candidates, s.frames - 1, decided)):
            # Another microphone may have had its peak of the same vowel a little earlier.
            is_new = s.reporter == followed or decided[i].peak > s.previous + 5
            if is_new and &s.each[c] == followed:
                report(s, &decided[i], followed.frames, followed.history)
                if s.previous == decided[i].peak:
                    s.reporter = followed
    return 0


cdef Py_ssize_t consume(
    State* s, const Py_buffer* block, Py_ssize_t at, Py_ssize_t stop
) noexcept nogil:
    cdef Py_ssize_t wanted, taken, channels = s.channels.count
    if at < stop:
        read_block(block, (stop - 1) * channels, channels, s.last)
    s.count = 0
    while at < stop and s.count + MOST_WAITING <= TABLE:
        wanted = inputs_needed(s, s.frames + 1) - s.received
        taken = min(wanted, stop - at)
        read_block(block, at * channels, taken * channels, s.gathered + s.gathered_count * channels)
        s.gathered_count += taken
        s.received += taken
        at += taken
        if taken == wanted and channels == 1:
            work_frame(s)
        elif taken == wanted:
            work_channels(s)
    return at


cdef class Stream:
    """One stretch of sound. Use it from one thread at a time."""

    cdef State state
    cdef bint busy
    cdef object held  # the arrays that `state` points into
    cdef int64_t origin  # input samples before this stream, on the clock
    cdef int64_t input_length  # of the real sound, once its end is known
    cdef readonly object frames, windows, cues

    def __init__(self, int64_t rate, Py_ssize_t channels, phases, detector, float threshold,
                 Py_ssize_t width, int64_t origin=0):
        cdef State* s = &self.state
        cdef DetectorState* d = &s.detector
        if not (8000 <= rate <= 192000 and 1 <= channels <= MOST_CHANNELS and 0 < width <= HISTORY):
            raise ValueError("rate, channels or width out of range")
        s.resampler = resampler(phases, rate, RATE)
        s.channels.count, self.origin, self.input_length = channels, origin, INT64_MAX
        s.room = rate // 100 + 2 * s.resampler.taps + 2
        gathered, mono = zeros(s.room * channels, "f4"), zeros(s.room * channels, "f4")
        each = zeros(channels * sizeof(Channel) * (channels > 1), "u1")
        self.frames = zeros(RING, FRAME_TYPE)
        self.windows, self.cues = empty((TABLE, width), "f4"), empty((TABLE, CUES), "f4")
        self.held = phases, detector, gathered, mono, each
        s.gathered = <float*>address(gathered, "f4", s.room * channels)
        s.mono = <float*>address(mono, "f4", s.room * channels)
        s.windows = <float*>address(self.windows, "f4", TABLE * width)
        s.cues = <float*>address(self.cues, "f4", TABLE * CUES)
        s.mono_count = -first_input(&s.resampler, -LEAD)
        s.length, s.previous = INT64_MAX // 2, -RING
        s.threshold, s.width, s.delay = max(threshold, 0), width, detector.delay

        d.frames = d.candidates.frames = <Frame*>address(self.frames, FRAME_TYPE, RING)
        memcpy(d.bands.high_pass, address(detector.high_pass, "f8", 5 * SECTIONS),
               sizeof(d.bands.high_pass))
        memcpy(d.bands.poles, address(detector.poles, "f4", 5 * BANDS), sizeof(d.bands.poles))
        memcpy(d.bands.window, address(detector.window, "f4", 2 * RUNS), sizeof(d.bands.window))
        rise, fall, creep, plateau = detector.tracker
        d.tracker = start_tracker(rise, fall, creep, plateau)
        d.band_weight, d.lag, d.sure = detector.band_weight, detector.band_lag, detector.sure
        d.candidates.believed = -RING
        d.candidates.hidden = <const float*>address(detector.mlp.hidden, "f4", (CUES + 1) * TILE)
        d.candidates.output = <const float*>address(detector.mlp.output, "f4", 2 * (TILE + 1))
        d.candidates.survey, d.candidates.last = detector.survey, d.network.last
        if detector.network is not None:
            d.network.weights = <const int8_t*>address(detector.network, "i1", network_bytes())
        if channels > 1:
            s.each = <Channel*>address(each, "u1", channels * sizeof(Channel))
            s.each[0].detector = s.detector
            start_channel(s.each)

    def gather(self, block, /):
        """Takes a block that is ready as it is and completes no frame. Says whether it did."""
        cdef State* s = &self.state
        cdef Py_buffer view
        if type(block) is not ndarray or self.busy:
            return False
        wanted = inputs_needed(s, s.frames + 1) - s.received
        if np.PyArray_NDIM(block) == 0 or len(block) >= wanted:
            return False
        if not is_ready_block(block, s.channels.count, &view):
            return False
        consume(s, &view, 0, view.shape[0])
        PyBuffer_Release(&view)
        return True

    def feed(self, block, Py_ssize_t start, Py_ssize_t stop):
        """Works on block[start:stop] until it ends or the table of landmarks is full.

        Returns where it stopped, and what `Fired`. Their sound is in `windows`, and the MLP's
        inputs in `cues`.
        """
        cdef State* s = &self.state
        cdef Py_buffer view
        fits = open_block(block, &view, s.channels.count) and 0 <= start <= stop <= view.shape[0]
        try:
            if not fits:
                raise ValueError("the block doesn't fit this stream")
            if self.busy:
                raise Error(TWO_THREADS)
            self.busy = True
            with nogil:
                start = consume(s, &view, start, stop)
            self.busy = False
        finally:
            PyBuffer_Release(&view)
        cdef Found f
        return start, [
            Fired(f.onset, f.frame, f.settled, f.confidence,
                  tuple(f.quality) if s.detector.network.weights else None)
            for f in s.found[:s.count]
        ]

    def likely_peaks(self):
        """The frames that the next one will probably fire as a landmark. Their sound has come."""
        cdef State* s = &self.state
        cdef const PeakTracker* t = &s.detector.tracker
        cdef const Frame* newest = frame_at(s.detector.frames, s.frames - 1)
        cdef int64_t frame
        peaks = []
        if t.rising and frame_at(s.detector.frames, t.peak_at).nucleus > 0.15:
            peaks.append(t.peak_at)
        if newest.vowel > 0.85 and newest.in_this_vowel < 0.3:  # it may be sure at once
            peaks.append(s.frames)
        return [
            frame for frame in peaks
            if max(frame_centre(s, frame) - s.width // 2, 0) + s.width <= frame_start(s.frames)
        ]

    def close(self):
        """Marks the end of the sound, and returns its last sample for each channel.

        What is fed from now on only lets the last frames out.
        """
        cdef State* s = &self.state
        self.input_length = s.received
        s.length = s.received * RATE // s.resampler.rate_in
        return [s.last[channel] for channel in range(s.channels.count)]

    @property
    def frame_count(self):
        """Frames so far. Frame n is `frames[n % len(frames)]` until a later one replaces it."""
        return self.state.frames

    @property
    def first_frame(self):
        """The first frame that describes real sound, rather than the time before it."""
        return (LEAD + self.state.delay - 1) // HOP

    @property
    def stop_frame(self):
        """The first frame that describes the time after the sound, once `close` was called."""
        return (LEAD + self.state.length + self.state.delay - 1) // HOP

    @property
    def length(self):
        """Of the sound at 16 kHz, once `close` was called. Until then, more than any."""
        return self.state.length

    @property
    def received(self):
        """Input samples so far."""
        return self.state.received

    @property
    def rate(self):
        return self.state.resampler.rate_in

    def centre(self, int64_t frame):
        """The 16 kHz sample that a frame describes."""
        return frame_centre(&self.state, frame)

    cpdef double time(self, int64_t sample) noexcept:
        """The clock's time of a 16 kHz sample."""
        cdef double rate = self.state.resampler.rate_in
        return (<double>self.origin * <int>RATE + sample * rate) / (<int>RATE * rate)

    def frame_time(self, int64_t frame):
        return self.time(frame_centre(&self.state, frame))

    def heard(self, int64_t frame):
        """The clock's time when the input for this frame had come, or the sound had ended."""
        cdef int64_t inputs = min(inputs_needed(&self.state, frame + 1), self.input_length)
        return (<double>self.origin + inputs) / self.state.resampler.rate_in

    def sound(self, int64_t start, int64_t stop):
        """Recent 16 kHz samples. Before the sound and after what has come, its ends are held."""
        if max(start, 0) < frame_start(self.state.frames) - HISTORY:
            raise ValueError("that sound is no longer kept")
        result = new_floats(1, [stop - start])
        copy_sound(&self.state, self.state.history, start, data(result), stop - start)
        return result

    def sound_around(self, frames, Py_ssize_t width):
        """A row of `width` 16 kHz samples for each of these recent frames."""
        cdef State* s = &self.state
        cdef Py_ssize_t i
        result = new_floats(2, [len(frames), width])
        for i in range(len(frames)):
            copy_window(s, s.history, frame_centre(s, frames[i]), data(result) + i * width, width)
        return result


def find_peaks(contour, float rise, float fall, float creep, int64_t plateau):
    """Runs the tracker alone: (peak's frame, frame that settled it, height, frames since dip)."""
    cdef PeakTracker t = start_tracker(rise, fall, creep, plateau)
    cdef Py_ssize_t i
    peaks = []
    for i in range(len(contour)):
        if track(&t, contour[i]):
            peaks.append((t.peak_at, t.frame, t.height, t.span))
    return peaks
