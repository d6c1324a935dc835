# Sums over a window that slides. Nothing is subtracted, so quiet sound after loud keeps its
# precision, and sums of a few are shared by many windows.

cdef enum:
    MOST_SLIDING = 160  # values that all the windows cover


cdef inline void sliding_sums(
    float* out, const float* x, Py_ssize_t count, Py_ssize_t step, Py_ssize_t few, Py_ssize_t groups
) noexcept nogil:
    # out[n] = x[n] + x[n + step] + …, with few * groups terms.
    cdef float partial[MOST_SLIDING]
    cdef float total
    cdef Py_ssize_t n, k
    for n in range(count + step * few * groups - step * few):
        total = 0
        for k in range(few):
            total += x[n + step * k]
        partial[n] = total
    for n in range(count):
        total = 0
        for k in range(groups):
            total += partial[n + step * few * k]
        out[n] = total
