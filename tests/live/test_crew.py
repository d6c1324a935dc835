import threading
from itertools import count

import pytest

from rtfront.edges.live import crew as crew_module
from rtfront.edges.live.crew import Crew


def test_a_display_that_failed_on_its_last_line_is_still_a_failure():
    def display():
        raise OSError("the disk is full")

    crew = Crew()
    thread = crew.start(display)
    thread.join()
    with pytest.raises(OSError, match="disk is full"):
        crew.finish([thread], None, lambda: 0)


def test_a_slow_display_is_waited_for_as_long_as_it_gets_on(monkeypatch):
    # The crew's clock moves 3 s for each line, so all the lines take far longer than its patience.
    lines, done, clock = count(), threading.Event(), [0]
    monkeypatch.setattr(crew_module, "time", type("Clock", (), {"monotonic": lambda: clock[0]}))

    def progress():
        clock[0] += 3
        if (line := next(lines)) == 8:
            done.set()
            thread.join()
        return line

    crew = Crew()
    thread = crew.start(done.wait)
    crew.finish([thread], None, progress)
    assert done.is_set()
