import subprocess
from itertools import groupby
from types import SimpleNamespace

import numpy as np
import pytest

from rtfront.edges.audio.source import Audio
from rtfront.edges.live.health import CLIPPING, FAINT, STALLED, Health
from tests.live.helpers import Live
from tests.wire.helpers import landmark

HISS = np.random.default_rng(0).normal(0, 1e-3, 8 * 16000)


def warnings(samples, kind="microphone", events=()):
    """Each change of them."""
    health = Health(SimpleNamespace(name="", sample_rate=16000, kind=kind), None)
    blocks = samples[: len(samples) // 1600 * 1600].astype(np.float32).reshape(-1, 1600, 1)
    statuses = [health.watch(Audio(block, 0), list(events)) for block in blocks]
    return [each for each, _ in groupby(status.warnings for status in statuses)]


def test_slight_clipping_gives_one_steady_warning_which_ends_after_it(speech):
    clipped = np.clip(1.5 * speech / np.abs(speech).max(), -1, 1)
    assert warnings(np.r_[clipped, clipped, speech, speech]) == [(), (CLIPPING["microphone"],), ()]


def test_hiss_gets_a_hint_but_faint_speech_and_a_pause_do_not(speech):
    assert warnings(HISS) == [(), (FAINT["microphone"],)]
    assert warnings(speech / 100) == warnings(HISS, events=[landmark()]) == [()]
    assert warnings(HISS, "file") == [()]


@pytest.mark.parametrize("kind", ["microphone", "file", "pipe"])
def test_only_a_microphone_has_a_mute_switch(kind):
    [text] = warnings(0 * HISS, kind)[-1]
    assert "silent" in text
    assert ("--device" in text) == (kind == "microphone")


def test_a_pipe_that_stops_is_pointed_out_until_it_goes_on():
    with Live("--input", "-", "--rate", 16000, stdin=subprocess.PIPE, bufsize=0) as live:
        live.process.stdin.write(bytes(3200))
        assert live.until(warnings=[STALLED["pipe"]])["level"] is None
        live.process.stdin.write(bytes(3200))
        assert live.until(warnings=[])["input"] == "pipe"
