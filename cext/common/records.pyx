"""Makes events. A frozen dataclass's own constructor takes longer than the frame that it reports."""

from dataclasses import fields
from types import MemberDescriptorType

from numpy import dtype

from libc.math cimport isnan
from libc.stdint cimport int64_t

cimport numpy as np

from common.arrays cimport address

cdef extern from "Python.h":
    ctypedef int (*descrsetfunc)(object, object, object) except -1
    ctypedef struct PyTypeObject
    void* PyType_GetSlot(PyTypeObject*, int) except NULL
    int Py_tp_descr_set

np.import_array()

cdef object new = object.__new__, FLOAT64 = dtype("f8")
# Sets one of a record's slots, without looking its name up.
cdef descrsetfunc fill = <descrsetfunc>PyType_GetSlot(
    <PyTypeObject*>MemberDescriptorType, Py_tp_descr_set
)


cdef class RecordBuilder:
    """Of one dataclass, from values in the order of `names`, which are all of its fields."""

    cdef object kind
    cdef tuple slots

    def __init__(self, kind, *names):
        if sorted(names) != sorted([field.name for field in fields(kind)]):
            raise TypeError(f"{names} are not the fields of {kind.__name__}")
        self.kind, self.slots = kind, tuple([getattr(kind, name, None) for name in names])
        if not all([type(slot) is MemberDescriptorType for slot in self.slots]):
            raise TypeError(f"{kind.__name__} needs slots=True")

    def __call__(self, *values):
        cdef Py_ssize_t k
        if len(values) != len(self.slots):
            raise TypeError(f"{self.kind.__name__} has {len(self.slots)} fields")
        record = new(self.kind)
        for k in range(len(values)):
            fill(self.slots[k], record, values[k])
        return record

    def from_ring(self, ring, int64_t first, int64_t stop):
        """Of rows `first` to `stop` of a ring of float64 rows, with None for NaN."""
        cdef Py_ssize_t k, count = len(ring), width = len(self.slots)
        cdef const double* rows = <const double*>address(ring, FLOAT64, count * width)
        cdef const double* row
        cdef int64_t number
        if first < 0:
            raise ValueError("there is no such row")
        records = []
        for number in range(first, stop):
            record, row = new(self.kind), rows + number % count * width
            for k in range(width):
                fill(self.slots[k], record, None if isnan(row[k]) else row[k])
            records.append(record)
        return records
