"""Finds where speech starts and ends, from each frame's probability of it."""

from libc.stdint cimport int64_t

cimport numpy as np

from common.arrays cimport address
from landmarks.frame cimport RING, Frame, frame_at

np.import_array()


cdef class SpeechFollower:
    """Follows a stream's ring of frames from frame `first` on.

    Speech starts at a frame that is `sure`, or up to `lead` frames before it while those are
    `likely`. It ends after the last likely frame that `pause` unlikely ones follow.
    """

    cdef object held  # the array that `frames` points into
    cdef Frame* frames
    cdef float likely, sure
    cdef int64_t lead, pause, next_frame, run
    cdef readonly bint speaking
    cdef readonly int64_t stop  # the frame after the last likely one

    def __init__(self, frames, int64_t first, *, likely, sure, lead, pause):
        self.held, self.next_frame = frames, first
        self.frames = <Frame*>address(frames.view("u1"), "u1", RING * sizeof(Frame))
        self.likely, self.sure, self.lead, self.pause = likely, sure, lead, pause

    def advance(self, int64_t frame_count):
        """Each change up to this frame: whether it is a start, its frame, and the deciding one."""
        cdef list changes = []
        cdef int64_t frame
        cdef float speech
        for frame in range(self.next_frame, frame_count):
            speech, self.next_frame = frame_at(self.frames, frame).speech, frame + 1
            if speech >= self.likely:
                if speech >= self.sure and not self.speaking:
                    self.speaking = True
                    changes.append((True, frame - min(self.run, self.lead), frame))
                self.run, self.stop = self.run + 1, frame + 1
            else:
                self.run = 0
                if self.speaking and frame + 1 - self.stop >= self.pause:
                    self.speaking = False
                    changes.append((False, self.stop, frame))
        return changes
