import threading
from itertools import count

import pytest

from rtfront.edges.live import supervisor as supervisor_module
from rtfront.edges.live.supervisor import Supervisor


def test_a_display_that_failed_on_its_last_line_is_still_a_failure():
    def display():
        raise OSError("the disk is full")

    supervisor = Supervisor()
    thread = supervisor.start(display)
    thread.join()
    with pytest.raises(OSError, match="disk is full"):
        supervisor.finish([thread], None, lambda: 0)


def test_a_slow_display_is_waited_for_as_long_as_it_gets_on(monkeypatch):
    # The clock moves 3 s for each line, so all the lines take far longer than the patience.
    lines, done, clock = count(), threading.Event(), [0]
    monkeypatch.setattr(
        supervisor_module, "time", type("Clock", (), {"monotonic": lambda: clock[0]})
    )

    def progress():
        clock[0] += 3
        if (line := next(lines)) == 8:
            done.set()
            thread.join()
        return line

    supervisor = Supervisor()
    thread = supervisor.start(done.wait)
    supervisor.finish([thread], None, progress)
    assert done.is_set()
