"""Makes events. A frozen dataclass's own constructor takes longer than the frame that it reports."""

from dataclasses import fields

from numpy import dtype

from cpython.object cimport PyObject_GenericSetAttr
from libc.math cimport isnan
from libc.stdint cimport int64_t

cimport numpy as np

from common.arrays cimport address

np.import_array()

cdef object new = object.__new__, FLOAT64 = dtype("f8")


cdef class RecordBuilder:
    """Of one dataclass, from values in the order of `names`, which are all of its fields."""

    cdef object kind
    cdef tuple names

    def __init__(self, kind, *names):
        if sorted(names) != sorted([field.name for field in fields(kind)]):
            raise TypeError(f"{names} are not the fields of {kind.__name__}")
        self.kind, self.names = kind, names

    def __call__(self, *values):
        cdef Py_ssize_t k
        if len(values) != len(self.names):
            raise TypeError(f"{self.kind.__name__} has {len(self.names)} fields")
        record = new(self.kind)
        for k in range(len(values)):
            PyObject_GenericSetAttr(record, self.names[k], values[k])
        return record

    def from_ring(self, ring, int64_t first, int64_t stop):
        """Of rows `first` to `stop` of a ring of float64 rows, with None for NaN."""
        cdef Py_ssize_t k, count = len(ring), width = len(self.names)
        cdef const double* rows = <const double*>address(ring, FLOAT64, count * width)
        cdef const double* row
        cdef int64_t number
        if first < 0:
            raise ValueError("there is no such row")
        records = []
        for number in range(first, stop):
            record, row = new(self.kind), rows + number % count * width
            for k in range(width):
                PyObject_GenericSetAttr(record, self.names[k], None if isnan(row[k]) else row[k])
            records.append(record)
        return records
