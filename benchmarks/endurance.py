"""Pushes 24 hours of 48 kHz speech at full speed, and checks memory and times each hour.

That is past 2^31 samples, and nearly 2^32. It fails if a time is not exact.
"""

import numpy as np
import psutil
import soundfile
from scipy import signal

import rtfront
from benchmarks.tables import Rows, table
from rtfront.edges.audio.paced_file import DEMO_SPEECH

RATE, TURN = 48000, 15  # the same 15 s come round again and again


@table("hours at 48 kHz | MB after the first | after the last", long=True)
def a_day(hours: int = 24) -> Rows:
    """A day of sound is pushed at full speed, and every landmark's time must be exact."""
    speech, rate = soundfile.read(DEMO_SPEECH)
    speech = signal.resample_poly(speech, RATE, rate).astype(np.float32)
    blocks = np.pad(speech, (0, TURN * RATE - len(speech))).reshape(-1, RATE // 10)
    front_end, expected, megabytes = rtfront.FrontEnd(RATE), None, []
    for turn in range(hours * 3600 // TURN):
        found = [mark for block in blocks for mark in front_end.push(block)]
        # Not `decided_at`: the network's bytes never settle, so a close call may wait a frame more.
        times = (np.array([mark.time for mark in found]) - turn * TURN) * RATE
        heard = times.round(1).tolist(), [(mark.f1, mark.f2) for mark in found]
        if turn == 4:  # by now the levels that the detector remembers have settled
            expected = heard
        elif expected and heard != expected:
            raise SystemExit(f"The landmarks at {turn * TURN} s differ from those of minute 2.")
        if (turn + 1) * TURN % 3600 == 0:
            megabytes.append(psutil.Process().memory_info().rss / 2**20)
    return [[hours, megabytes[0], megabytes[-1]]]
