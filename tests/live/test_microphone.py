import json
import os
import signal
import subprocess
import sys
import time
from itertools import takewhile

import numpy as np
import psutil
import pytest
import soundfile

from rtfront import analyze
from tests.live.helpers import Live, assert_same_vowels, full_pipe
from tests.wire.helpers import ANY_PORT, PATIENCE, assert_one_line_error, rtfront

LISTENER = """
import ctypes, dataclasses, json, logging, sys, threading, time
import rtfront

def hog():
    while True:
        ctypes.PyDLL(None).usleep(500_000)  # PyDLL keeps the GIL
        time.sleep(0.2)

# Three seconds of recorded silence bring the notice that tells the test to start the sound.
logging.basicConfig(stream=sys.stdout, format="%(message)s")
threading.Thread(target=hog, daemon=True).start()
for landmark in rtfront.listen("stud"):
    print(json.dumps(dataclasses.asdict(landmark)))
"""


def clock_error(statuses):
    """How far the stream's clock is behind the wall's, at its best moment."""
    return min(status["sent_at"] - status["time"] for status in statuses)


def test_another_process_gets_the_landmarks_that_analyze_finds(mic, speech, speech_file, tmp_path):
    second_channel_only = tmp_path / "stereo.wav"
    soundfile.write(second_channel_only, np.c_[0 * speech, speech], 16000)
    with Live(env=mic.env) as live:
        live.until(state="running")
        status = live.until_after(mic.play(second_channel_only))
        connections = psutil.Process(live.process.pid).net_connections("inet")
        live.stop()
    vowels = live.on("vowel")
    assert_same_vowels(vowels, analyze(speech_file))
    assert [vowel["seq"] for vowel in vowels] == list(range(status["sent"]["vowel"]))
    assert (status["source"], status["gaps"], status["sent"]["track"]) == ("default", 0, 0)
    assert max(status["level"] or -120 for status in live.on("status")) > -30
    assert all(vowel["heard_at"] < vowel["sent_at"] for vowel in vowels)
    # Its only sockets are the one it listens on, and those that were made to that one.
    assert {"tcp://{}:{}".format(*each.laddr) for each in connections} == {live.endpoint}


def test_listen_loses_nothing_while_another_thread_holds_the_gil(mic, sentence_file):
    expected = analyze(sentence_file)
    with subprocess.Popen(
        [sys.executable, "-uc", LISTENER], env=mic.env, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            assert "silent" in process.stdout.readline()
            mic.play(sentence_file).wait(PATIENCE)
            mic.unplug()
            lines = list(takewhile(lambda line: "has stopped" not in line, process.stdout))
        finally:
            process.kill()
    assert_same_vowels([json.loads(line) for line in lines], expected)  # a notice is not JSON


def test_stalled_output_and_a_short_stop_lose_nothing(mic, sentence_file):
    with full_pipe() as stalled, Live(env=mic.env, stdout=stalled, stderr=stalled) as live:
        live.until(state="running")
        player = mic.play(sentence_file)
        live.until(lambda status: status["sent"]["vowel"] >= 2)
        live.process.send_signal(signal.SIGSTOP)
        time.sleep(1)  # the length of the fault
        live.process.send_signal(signal.SIGCONT)
        assert live.until_after(player)["gaps"] == 0
        live.process.terminate()
        assert live.process.wait(PATIENCE) == 128 + signal.SIGTERM
    assert_same_vowels(live.on("vowel"), analyze(sentence_file))


def test_lost_audio_is_counted_and_later_times_stay_true(mic, sentence_file):
    with Live(env=mic.env) as live:
        live.until(state="running")
        mic.play(sentence_file)
        live.until(lambda status: status["sent"]["vowel"] >= 3)
        before = live.on("status")[-5:]
        live.process.send_signal(signal.SIGSTOP)
        time.sleep(13)  # PulseAudio itself keeps 12 s
        live.process.send_signal(signal.SIGCONT)
        loss = live.until(gaps=1)
        live.until_after(mic.play(sentence_file))
        assert loss["notice"] in live.stop()
    assert 12.9 < loss["lost_seconds"] < 16
    assert clock_error(live.on("status")[-20:]) == pytest.approx(clock_error(before), abs=0.08)
    gap_start, vowels = loss["time"] - loss["lost_seconds"], live.on("vowel")
    later = [vowel for vowel in vowels if vowel["decided_at"] > gap_start + 1e-6]
    assert all(vowel["onset"] >= loss["time"] - 1e-6 for vowel in later)
    assert_same_vowels(later, analyze(sentence_file))


@pytest.mark.parametrize(("fail", "recover"), [("unplug", "plug_in"), ("freeze", "thaw")])
def test_a_lost_device_is_announced_and_reopened(mic, sentence_file, fail, recover):
    with Live("--device", "studio", env=mic.env) as live:
        live.until(lambda status: status["time"] > 0.5)
        before = live.on("status")[-4:]
        getattr(mic, fail)()
        failed_at = time.time()
        outage = live.until(state="no_device")
        assert outage["sent_at"] - failed_at < 2
        assert live.until()["warnings"] == [outage["notice"]]  # the heartbeat goes on
        getattr(mic, recover)()
        assert live.until(state="running")["lost_seconds"] > 1
        live.until_after(mic.play(sentence_file))
        stderr = live.stop()
    assert "(studio) has stopped" in stderr
    assert "(studio) is back" in stderr
    assert all(line.startswith("rtfront: ") for line in stderr.splitlines())
    assert clock_error(live.on("status")[-20:]) == pytest.approx(clock_error(before), abs=0.08)
    assert_same_vowels(live.on("vowel"), analyze(sentence_file))


# PulseAudio takes any format, so this makes its default look like a device that takes only one.
FUSSY = """
import json, pathlib, sounddevice

described, query = pathlib.Path(__file__).with_name("device.json"), sounddevice.query_devices

def query_devices(*arguments):
    if arguments:
        return query(*arguments)
    info = json.loads(described.read_text())
    return [each | info for each in query() if each["name"] == "default"]

def check_input_settings(device, channels, dtype, extra, rate):
    [info] = query_devices()
    if (channels, rate) != (info["max_input_channels"], info["default_samplerate"]):
        raise sounddevice.PortAudioError("Invalid format")

sounddevice.query_devices, sounddevice.check_input_settings = query_devices, check_input_settings
"""


@pytest.fixture
def become(mic, tmp_path):
    def become(name, channels, rate):
        info = {"name": name, "max_input_channels": channels, "default_samplerate": rate}
        (tmp_path / "device.json").write_text(json.dumps(info))

    (tmp_path / "sitecustomize.py").write_text(FUSSY)
    mic.env["PYTHONPATH"] = os.pathsep.join([str(tmp_path), *sys.path])
    return become


@pytest.mark.parametrize(
    ("arguments", "first", "second"),
    [
        ((), ("USB", 2, 48000), ("Built-in", 1, 44100)),
        (("--device", "usb"), ("USB (hw:1,0)", 1, 48000), ("USB (hw:2,0)", 1, 48000)),
    ],
)
def test_a_microphone_may_come_back_different(
    mic, become, sentence_file, tmp_path, arguments, first, second
):
    become(*first)
    with Live(*arguments, "--record", tmp_path / "all.wav", env=mic.env) as live:
        live.until(lambda status: status["time"] > 0.5)
        mic.unplug()
        live.until(state="no_device")
        become(*second)
        mic.plug_in()
        assert live.until(state="running")["source"] == second[0]
        live.until_after(mic.play(sentence_file))
        live.stop()
        end = live.until(state="ended")
    assert_same_vowels(live.on("vowel"), analyze(sentence_file))
    recording = soundfile.info(tmp_path / "all.wav")
    assert (recording.channels, recording.duration) == (first[1], pytest.approx(end["time"]))
    start = assert_same_vowels(live.on("vowel"), analyze(tmp_path / "all.wav"))
    assert start == pytest.approx(0, abs=0.015)


def test_one_that_comes_back_without_the_chosen_channel_is_explained(mic, become):
    become("USB", 2, 48000)
    with Live("--channel", 2, env=mic.env) as live:
        live.until(state="running")
        mic.unplug()
        live.until(state="no_device")
        become("Built-in", 1, 48000)
        mic.plug_in()
        live.until(lambda status: "has only 1 input" in (status["notice"] or ""))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_it_while_the_device_is_frozen(mic, number):
    with Live(env=mic.env) as live:
        live.until(state="running")
        mic.freeze()
        live.until(state="no_device")
        live.process.send_signal(number)
        live.until(state="ended")
        assert live.process.wait(5) == 128 + number
        assert b"Traceback" not in live.process.stderr.read()


def test_devices_lists_what_device_accepts(mic):
    lines = rtfront("devices", env=mic.env).stdout.decode().splitlines()
    assert [line.split()[1] for line in lines] == ["studio", "*"]
    with Live("--device", lines[0].split()[0], env=mic.env) as live:
        assert live.until(state="running")["source"] == "studio"
    for option, value, phrase in [("--device", "nope", "rtfront devices"), ("--channel", 99, "32")]:
        result = rtfront("live", option, value, "--bind", ANY_PORT, env=mic.env)
        assert_one_line_error(result, phrase)


def test_no_microphone(mic):
    mic.unplug()
    assert_one_line_error(rtfront("live", "--bind", ANY_PORT, env=mic.env), "No microphone")
