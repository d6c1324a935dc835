"""Follows each vowel from its onset to its end, through the rows of the contours' tracker."""

from libc.math cimport isnan, rint
from libc.stdint cimport int64_t
from libc.string cimport memcpy

cimport numpy as np

from common.arrays cimport address
from frames.rows cimport KEPT, Row, row_at
from landmarks.bands cimport HOP
from landmarks.frame cimport QUALITIES, RING, Frame, frame_at

np.import_array()

# What `make_point` and `make_end` are given, in order.
POINT_FIELDS = "time", "landmark_time", "f0", "f1", "f2", "f3", "f4"
END_FIELDS = (
    "time", "landmark_time", "duration", "onset", "f0", "f1", "f2", "f3", "f4",
    "f1_start", "f2_start", "f3_start", "f1_end", "f2_end", "f3_end", "quality",
)

cdef extern from *:
    const float IN_VOWEL "0.4f"

cdef enum:
    PATIENCE = 3  # a vowel has ended when this many frames in a row are less likely than IN_VOWEL
    MOST_POINTS = 256  # of one vowel. A longer one keeps every second, then every fourth...
    VALUES = 5  # F0 to F4

cdef struct Point:
    double values[VALUES]
    float quality[QUALITIES]


cdef inline object known(double value):
    return None if isnan(value) else value


cdef object median(const Point* points, Py_ssize_t count, Py_ssize_t k):
    # One of the values, so that it never falls between two octaves.
    cdef Py_ssize_t i
    found = [points[i].values[k] for i in range(count) if not isnan(points[i].values[k])]
    found.sort()
    return found[len(found) // 2] if found else None


cdef double mean_quality(const Point* points, Py_ssize_t count, Py_ssize_t k) noexcept:
    cdef double total = 0
    cdef Py_ssize_t i
    for i in range(count):
        total += points[i].quality[k]
    return rint(100 * total / count) / 100


cdef class VowelFollower:
    """The tracks of one stream. They depend on its frames alone, not on when they are asked for."""

    cdef object stream, make_point, make_end
    cdef object held  # the array that `rows` points into
    cdef Frame* frames
    cdef Row* rows
    cdef int64_t next_frame, wait
    # Of the vowel that is being followed. `fired` is None between vowels.
    cdef object fired, landmark_time
    cdef int64_t peak, onset, step
    cdef bint was_vowel
    cdef Py_ssize_t count
    cdef Point points[MOST_POINTS]

    def __init__(self, stream, rows, int64_t first, int64_t lag, make_point, make_end):
        """`rows` start at frame `first`, and are `lag` frames behind the stream."""
        self.stream, self.make_point, self.make_end, self.held = stream, make_point, make_end, rows
        self.frames = <Frame*>address(stream.frames.view("u1"), "u1", RING * sizeof(Frame))
        self.rows = <Row*>address(rows, "f8", KEPT * sizeof(Row) // sizeof(double))
        # A frame waits for its measurements, and in case it is the next vowel's landmark.
        self.next_frame, self.wait = first, max(1, lag)

    def begin(self, fired):
        """Starts on a landmark's vowel, and returns the rest of the one before."""
        events = self.follow(fired.settled) + self.finish()
        self.onset = self.next_frame = max(fired.onset, self.next_frame)
        self.fired, self.peak, self.count, self.step = fired, fired.peak, 0, 1
        self.landmark_time, self.was_vowel = self.stream.frame_time(fired.peak), False
        return events

    def advance(self):
        return self.follow(self.stream.frame_count)

    cpdef list finish(self):
        if self.fired is None:
            return []
        cdef int64_t frame, first = min(self.onset, self.peak)
        cdef int64_t last = max(self.next_frame - 1, self.peak)
        quality, self.fired = self.fired.quality, None
        if self.count == 0:  # the vowel before took its frames, as this landmark was decided late
            for frame in range(first, last + 1):
                self.keep(frame)
        cdef Py_ssize_t k, count = self.count, third = count // 3, fifth = count // 5
        if quality is not None:  # without the fifths at each end, where the neighbours show
            quality = tuple([
                mean_quality(&self.points[fifth], count - 2 * fifth, k) for k in range(QUALITIES)
            ])
        stream = self.stream
        return [self.make_end(
            stream.time(stream.centre(last) + HOP // 2),
            self.landmark_time,
            <double>(last + 1 - first) / 100,
            stream.time(max(stream.centre(first) - HOP // 2, 0)),
            *[median(&self.points[third], count - 2 * third, k) for k in range(VALUES)],
            *[known(self.points[fifth].values[k]) for k in range(1, 4)],
            *[known(self.points[count - 1 - fifth].values[k]) for k in range(1, 4)],
            quality,
        )]

    cdef list follow(self, int64_t frame_count):
        # The points that this many frames add, and the vowel's end if it has come.
        if self.fired is None:
            return []
        cdef int64_t frame, first = self.next_frame, stop = self.stream.stop_frame
        cdef bint ended = False
        cdef const Row* row
        for frame in range(first, min(frame_count - self.wait, stop)):
            if self.takes(frame):
                self.next_frame = frame + 1
            elif frame + 1 - self.next_frame >= PATIENCE:
                ended = True
                break
        cdef list events = []
        for frame in range(first, self.next_frame):
            if (frame - self.onset) % self.step == 0:
                self.keep(frame)
            row = row_at(self.rows, frame)
            events.append(self.make_point(
                row.time, self.landmark_time, known(row.f0), known(row.formants[0]),
                known(row.formants[1]), known(row.formants[2]), known(row.formants[3]),
            ))
        return events + self.finish() if ended else events

    cdef bint takes(self, int64_t number) noexcept:
        # A held [ɝ] may be marked while it still passes for a glide. It then goes on as one.
        cdef const Frame* frame = frame_at(self.frames, number)
        self.was_vowel |= number >= self.peak and frame.vowel >= IN_VOWEL
        return number <= self.peak or (frame.vowel if self.was_vowel else frame.resonant) >= IN_VOWEL

    cdef void keep(self, int64_t frame) noexcept:
        cdef Point* point = &self.points[self.count]
        cdef const Row* row = row_at(self.rows, frame)
        cdef Py_ssize_t i
        point.values[0] = row.f0
        memcpy(&point.values[1], row.formants, sizeof(row.formants))
        memcpy(point.quality, frame_at(self.frames, frame).quality, sizeof(point.quality))
        self.count += 1
        if self.count == MOST_POINTS:
            self.count, self.step = MOST_POINTS // 2, 2 * self.step
            for i in range(self.count):
                self.points[i] = self.points[2 * i]
