"""A ring of audio frames that PortAudio fills without the GIL, and whose reader sleeps till then."""

from cpython.buffer cimport PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.pythread cimport (
    NOWAIT_LOCK,
    WAIT_LOCK,
    PyThread_acquire_lock,
    PyThread_allocate_lock,
    PyThread_free_lock,
    PyThread_release_lock,
    PyThread_type_lock,
)
from libc.stdint cimport int64_t, uintptr_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy

import numpy as np


cdef extern from "pythread.h":
    int PyThread_acquire_lock_timed(PyThread_type_lock, long long microseconds, int) nogil

cdef enum:
    PA_CONTINUE = 0
    PA_INPUT_OVERFLOW = 2

# Python's own locks are the portable ones, and they need no GIL.
cdef struct State:
    PyThread_type_lock guard  # of the fields below; nobody waits for the GIL while holding it
    PyThread_type_lock bell  # open exactly while `rung`
    bint rung
    bint overflowed
    char* frames
    int64_t frame_bytes, capacity, written, taken


cdef void store(State* ring, const char* frames, int64_t count, bint overflowed) noexcept nogil:
    cdef int64_t at, run
    PyThread_acquire_lock(ring.guard, WAIT_LOCK)
    while count > 0:
        at = ring.written % ring.capacity
        run = min(count, ring.capacity - at)
        memcpy(ring.frames + at * ring.frame_bytes, frames, run * ring.frame_bytes)
        frames += run * ring.frame_bytes
        ring.written += run
        count -= run
    ring.overflowed |= overflowed
    cdef bint wake = not ring.rung
    ring.rung = True
    PyThread_release_lock(ring.guard)
    if wake:
        PyThread_release_lock(ring.bell)


cdef int on_audio(
    const void* frames, void* output, unsigned long count, const void* times, unsigned long flags,
    void* ring,
) noexcept nogil:
    if frames != NULL:
        store(<State*>ring, <const char*>frames, count, (flags & PA_INPUT_OVERFLOW) != 0)
    return PA_CONTINUE


cdef class Ring:
    """Holds the newest `capacity` frames of float32, for one writer and one reader."""

    cdef State state
    cdef Py_ssize_t channels

    def __cinit__(self, Py_ssize_t capacity, Py_ssize_t channels):
        if capacity < 1 or channels < 1:
            raise ValueError("a ring needs a frame and a channel")
        self.channels = channels
        self.state.capacity = capacity
        self.state.frame_bytes = channels * sizeof(float)
        self.state.frames = <char*>malloc(capacity * self.state.frame_bytes)
        self.state.guard = PyThread_allocate_lock()
        self.state.bell = PyThread_allocate_lock()
        if not (self.state.frames and self.state.guard and self.state.bell):
            raise MemoryError
        PyThread_acquire_lock(self.state.bell, NOWAIT_LOCK)

    def __dealloc__(self):
        free(self.state.frames)
        if self.state.guard:
            PyThread_free_lock(self.state.guard)
        if self.state.bell:
            PyThread_free_lock(self.state.bell)

    @property
    def callback(self):
        """The addresses of a PaStreamCallback and its user data. The ring must outlive their use."""
        return <uintptr_t>&on_audio, <uintptr_t>&self.state

    @property
    def room(self):
        """How many frames can be written before unread ones are overwritten."""
        PyThread_acquire_lock(self.state.guard, WAIT_LOCK)
        cdef int64_t unread = self.state.written - self.state.taken
        PyThread_release_lock(self.state.guard)
        return max(0, self.state.capacity - unread)

    def write(self, const float[:, ::1] frames):
        """Adds frames and wakes the reader, even if there are none."""
        if frames.shape[1] != self.channels:
            raise ValueError("these frames have another number of channels")
        with nogil:
            store(&self.state, <const char*>&frames[0, 0], frames.shape[0], False)

    def read(self, double timeout):
        """Waits up to `timeout` seconds for a write.

        Returns all unread frames, how many before them were overwritten, and whether PortAudio
        reported an overflow of its own.
        """
        cdef State* ring = &self.state
        cdef bint woken
        with nogil:
            woken = PyThread_acquire_lock_timed(ring.bell, <long long>(timeout * 1e6), 0) == 1

        # Allocating may run Python code, which the writer must never wait for.
        PyThread_acquire_lock(ring.guard, WAIT_LOCK)
        cdef int64_t count = min(ring.written - ring.taken, ring.capacity)
        cdef bint overflowed = ring.overflowed
        ring.overflowed = False
        if woken:
            ring.rung = False
        PyThread_release_lock(ring.guard)
        frames = np.empty((count, self.channels), np.float32)
        cdef Py_buffer view  # a typed memoryview would cost more than the copy
        PyObject_GetBuffer(frames, &view, PyBUF_WRITABLE)
        cdef char* out = <char*>view.buf

        PyThread_acquire_lock(ring.guard, WAIT_LOCK)
        cdef int64_t overwritten = max(0, ring.written - ring.capacity - ring.taken)
        cdef int64_t at = (ring.taken + overwritten) % ring.capacity
        cdef int64_t run = min(count, ring.capacity - at)
        memcpy(out, ring.frames + at * ring.frame_bytes, run * ring.frame_bytes)
        memcpy(out + run * ring.frame_bytes, ring.frames, (count - run) * ring.frame_bytes)
        ring.taken += overwritten + count
        PyThread_release_lock(ring.guard)
        PyBuffer_Release(&view)
        return frames, overwritten, overflowed
