"""Asks Linux to run the threads that carry a vowel as soon as they wake.

Since 6.12, a thread that asks for short turns may interrupt one with longer turns, instead of
waiting for that one's end. It gets no more of the processor for it, and needs no privilege.
Earlier kernels ignore the request.
"""

import ctypes
import os
import platform
import struct
import sys

_SHORT_TURN = 700_000  # ns, which is enough for any one block
# The system's calls, by number: most C libraries have no function for the first, and musl's for
# the second only fails.
_CALLS = {"x86_64": (314, 145), "aarch64": (274, 120)}  # sched_setattr, sched_getscheduler
_ATTRIBUTES = struct.Struct(
    "IIQiIQQQ"
)  # size, policy, flags, nice, priority, runtime, and two more


def take_short_turns() -> None:
    """For this thread, and those that it starts from now on."""
    _set_turn(_SHORT_TURN)


def take_usual_turns() -> None:
    _set_turn(0)


def _set_turn(nanoseconds: int) -> None:
    if sys.platform != "linux" or sys.maxsize < 2**32 or platform.machine() not in _CALLS:
        return
    syscall, (set_attributes, get_policy) = ctypes.CDLL(None).syscall, _CALLS[platform.machine()]
    if syscall(get_policy, 0) == os.SCHED_OTHER:  # any other is the user's choice
        nice = os.getpriority(os.PRIO_PROCESS, 0)
        attributes = _ATTRIBUTES.pack(
            _ATTRIBUTES.size, os.SCHED_OTHER, 0, nice, 0, nanoseconds, 0, 0
        )
        syscall(set_attributes, 0, attributes, 0)  # a refusal costs only promptness
