import dataclasses
import pickle

import numpy as np
import pytest

import rtfront
from rtfront._kernels.records import RecordBuilder

POINT = "time", "landmark_time", "f0", "f1", "f2", "f3", "f4"


def test_values_go_by_the_names_given_and_not_by_the_order_of_the_fields():
    made = RecordBuilder(rtfront.TrackPoint, *POINT[::-1])(*range(7))
    assert (made.f4, made.time) == (0, 6)
    with pytest.raises(TypeError, match="not the fields of TrackPoint"):
        RecordBuilder(rtfront.TrackPoint, *POINT[1:])


def test_a_made_record_is_the_one_that_its_class_would_make():
    values = (1.0, 0.9, None, 500.0, 1500.0, 2500.0, None)
    made = RecordBuilder(rtfront.TrackPoint, *POINT)(*values)
    assert made == rtfront.TrackPoint(*values) == pickle.loads(pickle.dumps(made))
    with pytest.raises(dataclasses.FrozenInstanceError):
        made.f1 = 0
    with pytest.raises(TypeError, match="7 fields"):
        RecordBuilder(rtfront.TrackPoint, *POINT)(*values[1:])


def test_rows_wrap_around_their_ring_with_none_for_nan():
    ring = np.arange(21.0).reshape(3, 7)
    ring[0, 2] = np.nan
    made = RecordBuilder(rtfront.TrackPoint, *POINT).from_ring(ring, 5, 7)
    assert [(point.time, point.f0) for point in made] == [(14, 16), (0, None)]
    with pytest.raises(ValueError, match="contiguous values"):
        RecordBuilder(rtfront.TrackPoint, *POINT).from_ring(ring[:, 1:].copy(), 0, 1)
