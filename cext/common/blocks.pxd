# Blocks as devices give them: contiguous float32 or int16, read in place.
#
# A live block finds the caches cold, and then each NumPy call costs more than a frame's analysis.

from cpython.buffer cimport (
    PyBUF_RECORDS_RO, PyBuffer_IsContiguous, PyBuffer_Release, PyObject_GetBuffer,
)
from libc.stdint cimport int16_t
from libc.string cimport memcpy

from common.vector cimport Bits

cdef enum:
    LOUDEST = 16  # floats may overshoot ±1; far beyond, they are PCM that was cast and not scaled


cdef inline float magnitude(const float* x, Py_ssize_t count) noexcept nogil:
    # Without its sign, a float's bits sort as its size does, with infinity and then NaN last.
    cdef Bits bits
    cdef int most = 0
    cdef Py_ssize_t i
    for i in range(count):
        bits.real = x[i]
        bits.whole &= 0x7FFFFFFF
        most = bits.whole if bits.whole > most else most
    bits.whole = most
    return bits.real


cdef inline bint open_block(object block, Py_buffer* view, Py_ssize_t channels) except -1:
    # Whether it is such a block, with this many channels. Release `view` in either case.
    PyObject_GetBuffer(block, view, PyBUF_RECORDS_RO)
    return (
        (view.format[0] == c"f" or view.format[0] == c"h") and view.format[1] == 0
        and (view.ndim == 1 and channels == 1 or view.ndim == 2 and view.shape[1] == channels)
        and PyBuffer_IsContiguous(view, c"C")
    )


cdef inline bint is_ready_block(object block, Py_ssize_t channels, Py_buffer* view) except -1:
    # Whether a stream can read it as it is. Release `view` only if so.
    try:
        ready = open_block(block, view, channels)
    except ValueError:  # of a type that has no buffer
        return False
    if ready and view.itemsize == sizeof(float):
        ready = magnitude(<float*>view.buf, view.len // sizeof(float)) <= LOUDEST
    if not ready:
        PyBuffer_Release(view)
    return ready


cdef inline void read_block(
    const Py_buffer* view, Py_ssize_t first, Py_ssize_t count, float* out
) noexcept nogil:
    cdef Py_ssize_t i
    if view.itemsize == sizeof(float):
        memcpy(out, <float*>view.buf + first, count * sizeof(float))
    else:
        for i in range(count):
            out[i] = (<int16_t*>view.buf)[first + i] / <float>32768
