import errno
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import Mock

import pytest

from rtfront.edges.live.scheduling import take_short_turns
from tests.live.helpers import Live


def turn(task):
    found = re.search(r"se\.slice +: +(\d+)", (task / "sched").read_text())
    return found and int(found[1])


@pytest.mark.skipif(not Path("/proc/self/sched").exists(), reason="only Linux tells")
def test_zeromq_takes_short_turns_and_keeps_the_users_niceness():
    if tuple(map(int, re.findall(r"\d+", os.uname().release)[:2])) < (6, 12):
        pytest.skip("this kernel takes no such request")
    options = {"stdin": subprocess.PIPE, "preexec_fn": lambda: os.nice(1)}
    with Live("--input", "-", "--rate", 16000, **options) as live:
        live.until(state="waiting")
        tasks = list(Path(f"/proc/{live.process.pid}/task").iterdir())
        assert {turn(task) for task in tasks if "IO" in (task / "comm").read_text()} == {700_000}
        niceness = {os.getpriority(os.PRIO_PROCESS, int(task.name)) for task in tasks}
        assert niceness == {os.nice(0) + 1}


@pytest.mark.skipif(not Path("/proc/self/sched").exists(), reason="only Linux tells")
def test_it_needs_nothing_that_musl_lacks_and_leaves_another_policy_alone(monkeypatch):
    policy = os.sched_getscheduler

    def work():
        os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
        take_short_turns()
        return policy(0)

    monkeypatch.setattr(os, "sched_getscheduler", Mock(side_effect=OSError(errno.ENOSYS, "")))
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(work).result() == os.SCHED_BATCH
