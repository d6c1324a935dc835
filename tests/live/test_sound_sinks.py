"""What keeps a stream's sound: the recording, and the recent sound in memory."""

import resource
import subprocess

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

from rtfront.edges.audio import recent_sound, recorder
from rtfront.edges.audio.recent_sound import RecentSound
from rtfront.edges.audio.recorder import Recorder
from rtfront.edges.audio.source import Audio, Gap, Outage
from tests.live.helpers import Live, pcm
from tests.wire.helpers import ANY_PORT, PATIENCE, assert_one_line_error, rtfront

STDIN = ("--input", "-", "--rate", 16000)


def record(path, items):
    recording = Recorder(path, 8000)
    for item in items:
        recording.add(item)
    recording.close()


def test_a_recording_has_every_channel_and_silence_for_what_was_lost(tmp_path):
    sound = np.random.default_rng(0).uniform(-1, 1, (500, 2)).astype(np.float32)
    sound[:2] = [[1, -1], [1.5, -1.5]]
    record(tmp_path / "a.wav", [Audio(sound, 0), Outage(), Gap(20001), Audio(sound, 0)])
    expected = np.r_[sound, np.zeros((20001, 2)), sound].clip(-1, 1)
    assert soundfile.read(tmp_path / "a.wav")[0] == pytest.approx(expected, abs=2**-23)


def test_a_full_file_is_followed_by_another_and_none_is_replaced(tmp_path, monkeypatch):
    monkeypatch.setattr(recorder, "LARGEST_FILE", 400)
    (tmp_path / "a-2.wav").write_text("mine")
    sound = np.arange(500, dtype=np.int16)[:, None]
    record(tmp_path / "a.wav", [Audio(block, 0) for block in np.split(sound, 5)])
    parts = [soundfile.read(tmp_path / f"a{n}.wav", dtype="int16")[0] for n in ("", "-3", "-4")]
    assert np.concatenate(parts).tolist() == list(range(500))
    assert (tmp_path / "a-2.wav").read_text() == "mine"


def test_a_stream_that_gave_no_sound_leaves_no_file(tmp_path):
    record(tmp_path / "a.wav", [Outage()])
    assert not list(tmp_path.iterdir())


def test_the_recording_is_whole_when_the_program_is_killed(speech, tmp_path):
    path, sound = tmp_path / "a.wav", pcm(speech[:32000])
    with Live(*STDIN, "--record", path, stdin=subprocess.PIPE) as live:
        live.process.stdin.write(sound.tobytes())
        live.process.stdin.flush()
        live.until(lambda status: path.stat().st_size > sound.nbytes)
        live.until()
    assert path.read_bytes()[40:44] == sound.nbytes.to_bytes(4, "little")
    assert np.array_equal(soundfile.read(path, dtype="int16")[0], sound)


def test_a_disk_that_fills_up_is_an_error_and_the_sound_so_far_is_kept(speech, tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    path, sound = tmp_path / "a.wav", pcm(speech)
    with Live(*STDIN, "--record", path, stdin=subprocess.PIPE, preexec_fn=limit) as live:
        stderr = live.process.communicate(sound.tobytes(), PATIENCE)[1].decode()
    assert live.process.returncode == 1
    assert "The sound so far is kept" in stderr.splitlines()[-1]
    kept = soundfile.read(path, dtype="int16")[0]
    assert len(kept) > 16000
    assert np.array_equal(kept, sound[: len(kept)])


@pytest.mark.parametrize(
    ("name", "phrase"), [("old.wav", "exists"), ("a.mp3", ".wav"), ("absent/a.wav", "folder")]
)
def test_a_name_that_will_not_do_is_refused(name, phrase, tmp_path):
    (tmp_path / "old.wav").write_text("mine")
    done = rtfront("live", *STDIN, "--bind", ANY_PORT, "--record", tmp_path / name)
    assert_one_line_error(done, phrase)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@given(st.lists(st.integers(-900, 900).filter(bool)), st.integers(-99, 3000), st.integers(0, 600))
def test_recent_sound_is_the_streams_own_until_it_is_forgotten(sizes, first, length):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(recent_sound, "_SAMPLES", 0)
        sound, whole = RecentSound(10), []  # it keeps 600 samples
    for size in sizes:
        block = list(range(len(whole) + 1, len(whole) + size + 1)) if size > 0 else [0] * -size
        stereo = np.float32([[0, value % 30000 / 32768] for value in block])
        sound.add(Audio(stereo, 0) if size > 0 else Gap(-size))
        whole += block
    oldest = max(0, len(whole) - 600)
    first += oldest if first < 600 else 0
    kept = range(oldest, len(whole))
    expected = [whole[at] % 30000 if at in kept else 0 for at in range(first, first + length)]
    assert sound.read(first / 10, (first + length) / 10).tolist() == expected
    assert (sound.start, sound.end) == (oldest / 10, len(whole) / 10)
