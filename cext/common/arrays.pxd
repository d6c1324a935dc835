# Lets a kernel point into NumPy's arrays. A typed memoryview costs as much to open as a small job
# does to run. A module that uses these calls `import_array()`.

cimport numpy as np
from libc.string cimport memcpy


cdef inline void* address(array, dtype, Py_ssize_t size) except NULL:
    # The array's memory, once it is sure to be what the kernels will take it for.
    if not (is_plain(array) and array.dtype == dtype and np.PyArray_SIZE(array) == size):
        raise ValueError(f"expected {size} contiguous values of {dtype}")
    return np.PyArray_DATA(array)


cdef inline bint is_plain(array) noexcept:
    return np.PyArray_Check(array) and np.PyArray_ISCARRAY_RO(<np.ndarray>array)


cdef inline float* floats(array, Py_ssize_t size) except NULL:
    # The same for float32, and quicker.
    if not (
        is_plain(array) and np.PyArray_TYPE(array) == np.NPY_FLOAT32
        and np.PyArray_SIZE(array) == size
    ):
        raise ValueError(f"expected {size} contiguous values of float32")
    return <float*>np.PyArray_DATA(array)


cdef inline Py_ssize_t row_length(np.ndarray rows) except -1:
    if rows is None or rows.ndim != 2:
        raise ValueError("expected rows")
    return rows.shape[1]


cdef inline np.ndarray new_floats(int dimensions, np.npy_intp* shape):
    return np.PyArray_EMPTY(dimensions, shape, np.NPY_FLOAT32, 0)


cdef inline float* data(np.ndarray made) noexcept:
    # Of what `new_floats` made.
    return <float*>np.PyArray_DATA(made)


cdef inline void load(void* table, size_t size, values) except *:
    # Fills a table of `size` bytes.
    memcpy(table, floats(values, size // sizeof(float)), size)
