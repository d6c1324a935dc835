"""Runs each example as its header says, against a real `rtfront live`."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import soundfile

from rtfront import analyze
from tests.live.helpers import pcm
from tests.sounds import RATE, silence, vowel
from tests.virtual_mic import VirtualMic, require_pulseaudio
from tests.wire.helpers import PATIENCE, free_endpoint, rtfront

EXAMPLES = Path(__file__).parents[2] / "examples"
HEED, HOD, HEARD = (290, 2290, 3000, 3650), (780, 1350, 2520, 3600), (480, 1350, 1690, 3300)


def words(*vowels, pause=0.6):
    return np.concatenate([np.r_[silence(pause), vowel(0.2, formants)] for formants in vowels])


def output_of(command, samples, *options):
    endpoint = free_endpoint()
    with subprocess.Popen([*command, endpoint], stdout=subprocess.PIPE, text=True) as example:
        try:
            live = f"live --input - --rate {RATE} --bind {endpoint} --wait-for-subscribers 1"
            assert rtfront(*live.split(), *options, input=pcm(samples).tobytes()).returncode == 0
            output, _ = example.communicate(timeout=PATIENCE)
        finally:
            example.kill()
    assert example.returncode == 0
    return output


def test_the_recognizer_names_words_in_running_speech(speech):
    command = [sys.executable, EXAMPLES / "recognizer.py"]
    output = output_of(command, speech, "--words", "her father,computer,blue boat")
    assert [line.split("]  ")[1] for line in output.splitlines()] == ["her father", "blue boat"]


def test_the_rate_meter_rises_to_the_pace_and_falls_in_silence():
    sound = np.r_[words(*6 * [HEED, HOD], pause=0.2), silence(4)]
    output = output_of([sys.executable, EXAMPLES / "speaking_rate.py"], sound)
    rates = [float(rate) for rate in re.findall(r"(\S+) syllables/s", output)]
    assert max(rates) == pytest.approx(2.5, abs=0.25)
    assert rates[-1] == 0


def test_the_mouth_follows_her_father_took_the_blue_boat(speech):
    output = output_of([sys.executable, EXAMPLES / "mouth.py"], speech[78000 : 7 * RATE])
    shown = " ".join(line.split()[-1] for line in output.splitlines() if line)
    assert re.fullmatch(r".*FF .*TH .*PP nn ou PP oh .*sil", shown)


@pytest.mark.skipif(not (shutil.which("npm") or os.environ.get("CI")), reason="needs Node")
def test_node_prints_each_vowel(speech, tmp_path):
    for name in ("package.json", "subscriber.mjs"):
        shutil.copy(EXAMPLES / "node" / name, tmp_path)
    install = [shutil.which("npm"), "install", "--no-audit", "--no-fund", "--prefer-offline"]
    if subprocess.run([*install, "--fetch-retries=0"], cwd=tmp_path).returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("npm could not install zeromq")
    lines = output_of(["node", tmp_path / "subscriber.mjs"], speech).splitlines()
    printed = [[float(line.split()[n]) for n in (0, 3, 5)] for line in lines]
    expected = [(mark.time, mark.f1, mark.f2) for mark in analyze(pcm(speech), RATE)]
    assert np.array(printed) == pytest.approx(np.array(expected), abs=0.006)


def test_the_microphone_example_names_the_vowels(tmp_path):
    require_pulseaudio()
    soundfile.write(tmp_path / "words.wav", np.r_[words(HEED, HEARD), silence(0.5)], RATE)
    command = [sys.executable, EXAMPLES / "microphone.py"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with VirtualMic() as mic, subprocess.Popen(command, env=mic.env, **pipes) as example:
        try:
            # The warning about a silent microphone shows that it is recording.
            assert any("silent" in line for line in example.stderr)
            mic.play(tmp_path / "words.wav").wait(PATIENCE)
            assert [example.stdout.readline().split()[2] for _ in range(2)] == ["iy", "er"]
        finally:
            example.kill()
