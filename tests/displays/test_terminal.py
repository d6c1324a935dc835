"""The terminal view, in a real pseudo-terminal whose output a terminal emulator reads."""

import os
import re
import select
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace

import pyte
import pytest
import soundfile
from rich.cells import cell_len

from rtfront import Status, Subscriber, analyze
from rtfront.edges.audio.source import RING_SECONDS
from rtfront.edges.displays.terminal.layout import layout
from rtfront.edges.displays.terminal.scene import Scene, ShownVowel
from tests.displays.helpers import first
from tests.live.helpers import pcm
from tests.virtual_mic import VirtualMic, require_pulseaudio
from tests.wire.helpers import PATIENCE, RTFRONT, free_endpoint, landmark

termios = pytest.importorskip("termios")

OTHER_SCREEN, OWN_SCREEN = b"\x1b[?1049h", b"\x1b[?1049l"
ROW = re.compile(r"(\d+\.\d\d)  (\S) +\S+ +(\d+) +(\d+) +\d+ +\d+% *\d+ ms")
PIPE = ("live", "--input", "-", "--rate", "16000")


class Terminal:
    def __init__(self, *arguments, env=os.environ, term="xterm-256color", **options):
        self.endpoint = free_endpoint()
        self.screen = pyte.Screen(80, 24)
        self.output = b""
        self._emulator = pyte.ByteStream(self.screen)
        self._master, self.device = os.openpty()
        termios.tcsetwinsize(self.device, (24, 80))
        env = {name: value for name, value in env.items() if name not in ("COLUMNS", "LINES")}
        self.process = subprocess.Popen(
            [*RTFRONT, *map(str, arguments), "--bind", self.endpoint],
            stdin=subprocess.PIPE,
            stdout=self.device,
            stderr=self.device,
            env=env | {"TERM": term, "PYTHONUTF8": "1"},
            **options,
        )

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        with suppress(BrokenPipeError), self.process:
            self.process.kill()
        os.close(self._master)
        os.close(self.device)

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def read(self, timeout=0):
        while select.select([self._master], [], [], timeout)[0]:
            data, timeout = os.read(self._master, 65536), 0
            self.output += data
            # The emulator has only one screen.
            self._emulator.feed(data.replace(OWN_SCREEN, b"\x1b[H\x1b[2J"))

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, self.text
            self.read(0.1)

    def finish(self):
        self.until(lambda: self.process.poll() is not None)
        self.read()
        return self.process.returncode

    def send(self, samples):
        self.process.stdin.write(pcm(samples).tobytes())
        self.process.stdin.flush()

    def assert_restored(self):
        assert self.output.count(OTHER_SCREEN) == self.output.count(OWN_SCREEN) == 1
        assert not self.screen.cursor.hidden


def test_a_file_leaves_its_vowels_on_the_screen_and_its_name_stays_text(words_file, tmp_path):
    path = shutil.copy(words_file, tmp_path / "[red]a\x1b]0;title\x07.wav")
    with Terminal("live", "--input", path) as terminal:
        assert terminal.finish() == 0
    terminal.assert_restored()
    assert "ended  [red]a?]0;title?.wav" in terminal.text
    assert terminal.screen.title == ""
    rows = ROW.findall(terminal.text)[::-1]
    assert [(time, f1, f2) for time, _, f1, f2 in rows] == [
        (f"{vowel.time:.2f}", f"{vowel.f1:.0f}", f"{vowel.f2:.0f}") for vowel in analyze(path)
    ]
    assert {"i", "u"} <= {symbol for _, symbol, _, _ in rows}


def test_it_redraws_only_on_change_follows_a_resize_and_restores_after_ctrl_c(words):
    with Terminal(*PIPE) as terminal, Subscriber(terminal.endpoint, topics="status") as statuses:
        terminal.send(words[:1600] * 0)
        terminal.until(lambda: "Ctrl-C stops" in terminal.text)
        assert 'Say "heed, had, who\'d"' in terminal.text
        assert terminal.screen.cursor.hidden
        for _ in range(2):  # the first lets the picture settle
            terminal.read()
            drawn, later = len(terminal.output), time.time() + 0.6
            first(statuses.messages(), lambda m, later=later: m.header.sent_at > later)
        terminal.read()
        assert len(terminal.output) == drawn

        termios.tcsetwinsize(terminal.device, (24, 50))
        terminal.screen.resize(24, 50)
        terminal.send(words)
        terminal.until(lambda: len(ROW.findall(terminal.text)) >= 3 and "F1 └" not in terminal.text)
        terminal.process.send_signal(signal.SIGINT)
        assert terminal.finish() == 130
    terminal.assert_restored()
    assert b"Traceback" not in terminal.output


def test_ctrl_z_gives_the_terminal_back_and_the_view_returns_whole(words):
    with Terminal(*PIPE, process_group=0) as terminal:
        terminal.send(words)
        for _ in range(2):
            terminal.until(lambda: len(ROW.findall(terminal.text)) >= 3 and "F1 └" in terminal.text)
            terminal.process.send_signal(signal.SIGTSTP)
            assert os.WIFSTOPPED(os.waitpid(terminal.process.pid, os.WUNTRACED)[1])
            terminal.read()
            assert (terminal.text.strip(), terminal.screen.cursor.hidden) == ("", False)
            terminal.process.send_signal(signal.SIGCONT)
        terminal.process.stdin.close()
        assert terminal.finish() == 0
    assert terminal.output.count(OTHER_SCREEN) == terminal.output.count(OWN_SCREEN)


def test_a_languages_symbols_keep_the_columns_straight():
    scene = Scene("", "de")
    for symbol, f2 in [("aɪ", 600), ("ɑ̃", 1200), ("iː", 1250)]:
        scene.vowels.appendleft(ShownVowel(replace(landmark(), f2=f2), 0.05, symbol))
    lines = lines_of(scene)
    assert len({cell_len(line) for line in lines if line.endswith((" ms", "delay"))}) == 1
    assert "yː" in "".join(lines)


def test_a_stalled_terminal_holds_up_neither_the_microphone_nor_ctrl_c(words_file):
    require_pulseaudio()
    with VirtualMic() as mic, Terminal("live", env=mic.env) as terminal:
        terminal.until(lambda: "listening  default" in terminal.text)
        with Subscriber(terminal.endpoint, topics="status", timeout=PATIENCE) as statuses:
            before = statuses.receive().event
            termios.tcflow(terminal.device, termios.TCOOFF)  # as Ctrl-S does
            mic.play(words_file)
            # Longer than the microphone's ring, which would hide a short stall.
            after = first(statuses, lambda status: status.time > before.time + RING_SECONDS + 1)
        assert after.sent["vowel"] >= 3
        assert after.lost_seconds - before.lost_seconds < 0.5  # a busy machine may lose a little
        terminal.process.send_signal(signal.SIGINT)
        assert terminal.process.wait(PATIENCE) == 130


def test_a_failure_to_start_is_one_line():
    with Terminal(*PIPE) as terminal:
        terminal.process.stdin.write(b"RIFF" + bytes(100))
        terminal.process.stdin.close()
        assert terminal.finish() == 1
    assert terminal.output.startswith(b"rtfront: Standard input holds a sound file")
    assert terminal.output.count(b"\n") == 1


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_file_name_that_is_not_utf_8(tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9.wav")
    soundfile.write(os.fsencode(path), [0.0] * 4000, 16000, format="WAV")
    with Terminal("live", "--input", path) as terminal:
        assert terminal.finish() == 0
    assert "caf\ufffd.wav" in terminal.text


def test_a_dumb_terminal_gets_json_lines(words):
    with Terminal(*PIPE, term="dumb") as terminal:
        terminal.send(words)
        terminal.until(lambda: b'"type":"landmark"' in terminal.output)
    assert b"\x1b" not in terminal.output


def lines_of(scene, width=80, height=23):
    return ["".join(segment.text for segment in line) for line in layout(scene, width, height)]


def test_the_chart_has_the_phoneticians_orientation():
    scene, places = Scene(""), {}
    for name, f1, f2 in [("heed", 300, 2400), ("had", 850, 1750), ("who'd", 320, 850)]:
        scene.vowels.appendleft(ShownVowel(replace(landmark(), f1=f1, f2=f2), 0.05, "@"))
        lines = lines_of(scene)
        places[name] = next(
            (y, line.index("@")) for y, line in enumerate(lines) if "@" in line[:38]
        )
    assert places["heed"][1] < places["had"][1] < places["who'd"][1]
    assert max(places["heed"][0], places["who'd"][0]) + 5 < places["had"][0]


@pytest.mark.parametrize(("width", "height"), [(1, 1), (40, 14), (76, 16), (80, 23), (300, 90)])
def test_losses_warnings_and_missing_formants_fit_any_size(width, height):
    scene = Scene("tcp://127.0.0.1:5590")
    scene.status = Status(state="running", level=3, gaps=1, lost_seconds=1.5, warnings=("Loud.",))
    for f1, f2 in [(None, None), (90, 7000), (2000, 100)]:
        scene.vowels.appendleft(ShownVowel(replace(landmark(), f0=None, f1=f1, f2=f2), 0.05))
    lines = lines_of(scene, width, height)
    assert "1.50 s of audio lost" in lines[1]
    if width >= 76:
        assert "Loud." in lines
        assert len(lines) <= height
        assert max(map(len, lines)) <= width
