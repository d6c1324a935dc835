import subprocess
from itertools import groupby
from types import SimpleNamespace

import numpy as np
import pytest

from rtfront import FrontEnd
from rtfront.edges.audio.source import Audio
from rtfront.edges.live.health import Health
from rtfront.edges.live.warnings import CLIPPING, FAINT, SILENT, STALLED, Warnings
from tests.live.helpers import Live
from tests.wire.helpers import landmark

HISS = np.random.default_rng(0).normal(0, 1e-3, 8 * 16000)


@pytest.fixture
def words(speech):
    return speech[48000:78000]


def warnings(samples, kind="microphone", events=None):
    """Each change of them. Without `events`, each block has those that are found in it."""
    front_end = FrontEnd(16000)
    health = Health(SimpleNamespace(name="", sample_rate=16000, kind=kind), None)
    blocks = samples[: len(samples) // 1600 * 1600].astype(np.float32).reshape(-1, 1600, 1)
    statuses = [health.watch(Audio(block, 0), events or front_end.push(block)) for block in blocks]
    return [each for each, _ in groupby(status.warnings for status in statuses)]


def test_slight_clipping_gives_one_steady_warning_which_ends_after_it(speech):
    clipped = np.clip(1.5 * speech / np.abs(speech).max(), -1, 1)
    assert warnings(np.r_[clipped, clipped, speech, speech]) == [(), (CLIPPING["microphone"],), ()]


def test_hiss_gets_a_hint_but_faint_speech_and_a_pause_do_not(speech):
    assert warnings(HISS) == [(), (FAINT["microphone"],)]
    assert warnings(speech / 100) == warnings(HISS, events=[landmark()]) == [()]
    assert warnings(HISS, "file") == [()]


def test_a_rooms_bumps_do_not_make_the_hint_flash_and_speech_ends_it(speech):
    room = np.r_[HISS, 6 * HISS[:3200]]
    assert warnings(np.r_[room, room, room, speech, room]) == [(), (FAINT["microphone"],), ()]


def test_a_noise_gate_is_not_called_silent_but_a_mute_switch_is(words):
    silent, closed = (SILENT["microphone"],), np.zeros(4 * 16000)
    gated = np.r_[words, HISS[:8000] / 4, closed]
    assert warnings(np.r_[gated, gated, gated]) == [()]
    assert warnings(np.r_[closed, HISS[:800], closed, gated, gated]) == [(), silent, ()]
    assert warnings(np.r_[words, HISS / 4, closed, HISS / 4]) == [(), silent, ()]


def test_a_pipe_that_never_starts_is_pointed_out_but_not_each_gap_between_bursts():
    signs, seen = Warnings("pipe"), []
    for seconds in (6, 3, 3, 3, 7):
        signs.wait(seconds)
        seen.append(signs.texts == (STALLED["pipe"],))
        signs.hear(0.1, -30, has_vowel=False, clips=False)
        assert signs.texts == ()
    assert seen == [True, True, False, False, True]


@pytest.mark.parametrize("kind", ["microphone", "file", "pipe"])
def test_only_a_microphone_has_a_mute_switch(kind):
    [text] = warnings(0 * HISS, kind)[-1]
    assert "silent" in text
    assert ("--device" in text) == (kind == "microphone")


def test_a_pipe_that_stops_is_pointed_out_until_it_goes_on():
    with Live("--input", "-", "--rate", 16000, stdin=subprocess.PIPE, bufsize=0) as live:
        assert live.until(warnings=[STALLED["pipe"]])["state"] == "waiting"
        live.process.stdin.write(bytes(3200))
        live.until(warnings=[])
        assert live.until(warnings=[STALLED["pipe"]])["level"] is None
        live.process.stdin.write(bytes(3200))
        assert live.until(warnings=[])["input"] == "pipe"
