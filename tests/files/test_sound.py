import os
import struct
import subprocess
import sys

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st

from rtfront import InputError
from rtfront.edges.audio.sound import open_sound, read_blocks, read_span, read_spans

FORMATS = ["WAV", "WAVEX", "RF64", "W64", "AIFF", "AU", "NIST", "FLAC", "OGG", "MP3"]


@pytest.fixture(scope="module")
def files(speech, tmp_path_factory):
    folder = tmp_path_factory.mktemp("formats")
    for format in FORMATS:
        soundfile.write(folder / format, speech[:96000], 16000, format=format)
    return folder


def read(path, frames=None):
    with open_sound(path) as sound:
        return np.concatenate(list(read_blocks(sound, frames)))[:, 0]


@pytest.mark.parametrize("format", FORMATS)
def test_blocks_and_spans_are_parts_of_the_whole(files, format):
    whole, _ = soundfile.read(files / format, dtype="float32")
    assert np.allclose(read(files / format, 1000), whole, atol=1e-6)
    with open_sound(files / format) as sound:
        for start in (3, 1, 2, 2.5, 5.875):
            expected = whole[round(start * 16000) :][:4000]
            assert np.allclose(read_span(sound, start, start + 0.25)[:, 0], expected, atol=1e-3)


@pytest.fixture(scope="module")
def ramp(tmp_path_factory):
    path = tmp_path_factory.mktemp("ramp") / "ramp.wav"
    samples = np.linspace(0, 1, 900_000, dtype=np.float32)
    soundfile.write(path, samples, 16000, "FLOAT")
    return path, samples


@given(st.lists(st.tuples(st.integers(0, 10**6), st.integers(0, 400_000)), max_size=6))
def test_spans_may_overlap_and_pass_the_end(ramp, starts_and_lengths):
    path, samples = ramp
    spans = sorted((start, start + length) for start, length in starts_and_lengths)
    with open_sound(path) as sound:
        for (first, last), span in zip(spans, read_spans(sound, spans), strict=True):
            assert np.array_equal(span[:, 0], samples[first:last])


@pytest.mark.parametrize("format", FORMATS)
def test_a_file_cut_short_is_refused(files, format, tmp_path):
    whole = (files / format).read_bytes()
    (tmp_path / "cut").write_bytes(whole[: len(whole) * 2 // 3])
    with pytest.raises(InputError, match=r"cut short.*ffmpeg -i"):
        read(tmp_path / "cut")


def test_files_written_to_a_pipe_state_no_length_and_are_whole(files, tmp_path):
    wav, flac = (bytearray((files / format).read_bytes()) for format in ("WAV", "FLAC"))
    wav[4:8] = wav[40:44] = struct.pack("<I", 0xFFFF_FFFF)
    flac[22:26] = bytes(4)
    for content in (wav, flac):
        (tmp_path / "piped").write_bytes(content)
        assert len(read(tmp_path / "piped")) == 96000
        with open_sound(tmp_path / "piped") as sound:
            assert sound.frames == 96000


def test_an_mp3_that_would_be_read_in_part_is_refused(tmp_path):
    loud_then_quiet = np.random.default_rng(0).normal(0, 0.2, 960_000) * (np.arange(960_000) < 8000)
    path = tmp_path / "stream.mp3"
    soundfile.write(path, loud_then_quiet, 16000, bitrate_mode="VARIABLE", compression_level=0)
    path.write_bytes(path.read_bytes().replace(b"Xing", bytes(4)))
    assert soundfile.info(path).frames < 900_000
    with pytest.raises(InputError, match=r"does not state its length.*ffmpeg -i"):
        read(path)


@pytest.mark.parametrize(("stored", "read_as"), [(3, 3), (2**15, 1), (2**31, 1)])
def test_floats_beyond_one(speech, tmp_path, stored, read_as):
    soundfile.write(tmp_path / "loud.wav", speech * stored, 16000, "FLOAT")
    assert np.array_equal(read(tmp_path / "loud.wav"), speech * read_as)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("gone.wav", None, "does not exist"),
        ("empty.wav", b"", "is empty"),
        ("memo.m4a", b"\0\0\0 ftypM4A " * 9, r'ffmpeg -i ".*memo.m4a" ".*memo.wav"'),
        ("text.wav", b"hello\n" * 50, r'ffmpeg -i ".*text.wav" ".*text-converted.wav"'),
        ("bare.raw", bytes(500), "not sound in a format"),
    ],
)
def test_a_bad_file_gets_one_line(tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message) as caught:
        read(tmp_path / name)
    assert name in str(caught.value) and "\n" not in str(caught.value)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_name_that_is_not_utf8(files, tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9.wav")
    path.write_bytes((files / "WAV").read_bytes())
    assert len(read(path)) == 96000


@pytest.mark.parametrize("name", ["a.mp3", "a.ogg"])
def test_files_joined_end_to_end_are_not_read_in_part(speech, tmp_path, name):
    path = tmp_path / name
    soundfile.write(path, speech, 16000)
    path.write_bytes(2 * path.read_bytes())
    with pytest.raises(InputError, match=r"joined.*ffmpeg -i"), open_sound(path):
        pass


def test_spans_of_a_format_that_cannot_seek(speech, tmp_path):
    soundfile.write(tmp_path / "a.wav", speech, 8000, "GSM610")
    with soundfile.SoundFile(tmp_path / "a.wav") as sound:
        whole = sound.read(6000, dtype="float32", always_2d=True)
    with open_sound(tmp_path / "a.wav") as sound:
        assert np.array_equal(next(read_spans(sound, [(5000, 6000)])), whole[5000:])


@pytest.mark.skipif(os.name == "nt", reason="needs a Unix shell")
def test_a_shell_reads_the_ffmpeg_line_as_the_files_name(tmp_path):
    path = tmp_path / 'the "$5" take.m4a'
    path.write_bytes(b"not sound")
    with pytest.raises(InputError) as refusal, open_sound(path):
        pass
    line = "printf '%s\\n' " + str(refusal.value).split("ffmpeg -i ")[1]
    names = subprocess.check_output(line, shell=True, text=True).splitlines()
    assert names == [str(path), str(path.with_suffix(".wav"))]
