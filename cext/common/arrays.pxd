# Lets a kernel point into an array.

cdef inline void* address(array, dtype, Py_ssize_t size) except NULL:
    # The array's memory, once it is sure to be what the kernels will take it for.
    if array.dtype != dtype or array.size != size or not array.flags.c_contiguous:
        raise ValueError(f"expected {size} contiguous values of {dtype}")
    return <void*><size_t>array.ctypes.data
