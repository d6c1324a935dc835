import ctypes
import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rtfront._kernels.ring import Ring


def numbered(start, count, channels):
    return np.arange(start * channels, (start + count) * channels, dtype="f").reshape(-1, channels)


@given(st.integers(1, 20), st.integers(1, 3), st.lists(st.lists(st.integers(0, 50), max_size=3)))
def test_every_frame_is_read_in_order_or_counted_as_overwritten(capacity, channels, rounds):
    ring, position = Ring(capacity, channels), 0
    for counts in rounds:
        for count in counts:
            ring.write(numbered(position, count, channels))
            position += count
        kept = min(sum(counts), capacity)
        assert ring.room == capacity - kept
        frames, overwritten, _ = ring.read(0)
        assert overwritten == sum(counts) - kept
        np.testing.assert_array_equal(frames, numbered(position - kept, kept, channels))


def test_a_reader_racing_a_writer_accounts_for_every_frame():
    ring, blocks, position = Ring(64, 1), numbered(0, 70000, 1).reshape(-1, 7, 1), 0
    threading.Thread(target=lambda: [ring.write(block) for block in blocks]).start()
    while position < blocks.size:
        frames, overwritten, _ = ring.read(600)  # a missed wake-up times the test out
        position += overwritten
        assert np.array_equal(frames, numbered(position, len(frames), 1))
        position += len(frames)


def test_the_callback_stores_frames_and_the_overflow_flag():
    ring, frames = Ring(8, 2), numbered(0, 3, 2)
    pointer, ulong = ctypes.c_void_p, ctypes.c_ulong
    signature = ctypes.CFUNCTYPE(ctypes.c_int, pointer, pointer, ulong, pointer, ulong, pointer)
    function, user_data = ring.callback
    assert signature(function)(frames.ctypes.data, None, 3, None, 2, user_data) == 0
    stored, _, overflowed = ring.read(0)
    assert (stored.tolist(), overflowed, ring.read(0)[2]) == (frames.tolist(), True, False)


def test_a_wrong_shape_is_refused():
    with pytest.raises(ValueError, match="channels"):
        Ring(8, 2).write(numbered(0, 3, 1))
