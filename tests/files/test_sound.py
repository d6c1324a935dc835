import os
import struct
import subprocess
import sys

import numpy as np
import psutil
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import correlate

from rtfront import InputError
from rtfront.edges.audio.ffmpeg import _installed
from rtfront.edges.audio.sound import open_sound, read_span, read_spans
from tests.files.helpers import ffmpeg

FORMATS = ["WAV", "WAVEX", "RF64", "W64", "AIFF", "AU", "NIST", "FLAC", "OGG", "MP3"]


@pytest.fixture(scope="module")
def files(speech, tmp_path_factory):
    folder = tmp_path_factory.mktemp("formats")
    for format in FORMATS:
        soundfile.write(folder / format, speech[:96000], 16000, format=format)
    return folder


def read(path, frames=None):
    with open_sound(path) as sound:
        return np.concatenate(list(sound.blocks(frames)))[:, 0]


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


def test_an_mp3_that_states_no_length_is_read_to_its_end(tmp_path):
    loud_then_quiet = np.random.default_rng(0).normal(0, 0.2, 960_000) * (np.arange(960_000) < 8000)
    path = tmp_path / "stream.mp3"
    soundfile.write(path, loud_then_quiet, 16000, bitrate_mode="VARIABLE", compression_level=0)
    path.write_bytes(path.read_bytes().replace(b"Xing", bytes(4)))
    assert soundfile.info(path).frames < 900_000
    ffmpeg("-version")
    assert len(read(path)) == pytest.approx(960_000, abs=3000)


@pytest.mark.parametrize(("stored", "read_as"), [(3, 3), (2**15, 1), (2**31, 1)])
def test_floats_beyond_one(speech, tmp_path, stored, read_as):
    soundfile.write(tmp_path / "loud.wav", speech * stored, 16000, "FLOAT")
    assert np.array_equal(read(tmp_path / "loud.wav"), speech * read_as)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("gone.wav", None, "does not exist"),
        ("empty.wav", b"", "is empty"),
        ("memo.m4a", b"\0\0\0 ftypM4A " * 9, "not sound in a format"),
        ("text.wav", b"hello\n" * 50, "not sound in a format"),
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


@pytest.mark.parametrize("name", ["wav", "flac", "ogg", "caf", "w64", "rf64", "nist", "m4a", "wma"])
def test_files_joined_end_to_end_are_not_read_in_part(speech, tmp_path, name):
    path = tmp_path / f"a.{name}"
    if name in ("m4a", "wma"):
        ffmpeg("-f", "lavfi", "-i", "sine=d=1", path)
    else:
        with soundfile.SoundFile(path, "w", 16000, 1) as file:
            file.write(speech)
            if name == "wav":
                file.title = "in a chunk after the samples"
    assert len(read(path))
    path.write_bytes(2 * path.read_bytes())
    with pytest.raises(InputError, match=r"joined.*ffmpeg -i"):
        read(path)


def test_spans_of_a_format_that_cannot_seek(speech, tmp_path):
    soundfile.write(tmp_path / "a.wav", speech, 8000, "GSM610")
    with soundfile.SoundFile(tmp_path / "a.wav") as sound:
        whole = sound.read(6000, dtype="float32", always_2d=True)
    with open_sound(tmp_path / "a.wav") as sound:
        assert np.array_equal(next(read_spans(sound, [(5000, 6000)])), whole[5000:])


@pytest.mark.skipif(os.name == "nt", reason="needs a Unix shell")
def test_a_shell_reads_the_ffmpeg_line_as_the_files_name(files, tmp_path):
    path = tmp_path / 'the "$5" take.ogg'
    path.write_bytes((files / "OGG").read_bytes()[:9000])
    with pytest.raises(InputError) as refusal, open_sound(path):
        pass
    line = "printf '%s\\n' " + str(refusal.value).split("ffmpeg -i ")[1]
    names = subprocess.check_output(line, shell=True, text=True).splitlines()
    assert names == [str(path), str(path.with_suffix(".wav"))]


@pytest.mark.parametrize("stated", [0, 16000, 0x7FFF_F000])
@pytest.mark.parametrize("subtype", ["PCM_16", "PCM_24", "FLOAT", "ULAW"])
def test_a_wav_whose_recorder_crashed_is_read_to_its_end(speech, tmp_path, subtype, stated):
    path = tmp_path / "a.wav"
    soundfile.write(path, np.c_[speech, -speech], 16000, subtype)
    whole, content = read(path), bytearray(path.read_bytes())
    at = content.find(b"data") + 4
    content[4:8], content[at : at + 4] = struct.pack("<I", stated + at), struct.pack("<I", stated)
    path.write_bytes(content)
    assert np.array_equal(read(path), whole)
    with open_sound(path) as sound:
        assert np.array_equal(read_span(sound, 9, 9.5)[:, 0], whole[144_000:152_000])


def test_a_wav_of_over_4_gb_from_a_pipe(files, tmp_path):
    header = bytearray((files / "WAV").read_bytes()[:44])
    header[4:8] = header[40:44] = struct.pack("<I", 0x7FFF_FFFF)
    with open(tmp_path / "a.wav", "wb") as file:
        file.write(header)
        file.seek(44 + 2 * 16000 * 140_000)  # leaves a hole, which takes no room
        file.write(struct.pack("<h", 16384) * 16000)
    with open_sound(tmp_path / "a.wav") as sound:
        assert sound.frames == 16000 * 140_001
        assert read_span(sound, 140_000, 140_002).tolist() == [[0.5]] * 16000


@pytest.mark.parametrize(
    ("format", "tail"),
    [
        ("MP3", bytes(range(250)) * 120 + b"APETAGEX" + struct.pack("<4I8x", 2000, 30032, 1, 0)),
        ("FLAC", b"TAG" + bytes(125)),
        ("WAV", b"iXML" + struct.pack("<I", 9000) + b"<" * 9000),
    ],
    ids=["APE", "ID3", "iXML"],
)
def test_a_tag_at_the_end_is_not_sound(files, tmp_path, format, tail):
    (tmp_path / "tagged").write_bytes((files / format).read_bytes() + tail)
    assert np.array_equal(read(tmp_path / "tagged"), read(files / format))


@pytest.mark.parametrize("name", ["a.ogg", "a.opus", "a.flac", "a.mp3", "a.webm"])
def test_a_hole_is_an_error_even_for_a_span_before_it(speech_file, tmp_path, name):
    path = tmp_path / name
    ffmpeg("-i", speech_file, path)
    whole = path.read_bytes()
    path.write_bytes(whole[: len(whole) // 2] + whole[len(whole) * 2 // 3 :])
    with pytest.raises(InputError, match="damaged"), open_sound(path) as sound:
        list(read_spans(sound, [(0, 100)]))


@pytest.mark.parametrize("name", ["memo: 1.m4a", "a.webm", "a.mp4", "a.mkv"])
def test_what_phones_and_cameras_record_is_read_in_its_place(speech, speech_file, tmp_path, name):
    picture = ["-f", "lavfi", "-i", "color=s=16x16:r=1:d=3", "-codec:v", "mpeg4"]
    video = picture if name in ("a.mp4", "a.mkv") else []
    ffmpeg("-i", speech_file, *video, "-t", 4, "-ar", 48000, f"file:{tmp_path / name}")
    whole = read(tmp_path / name)
    assert len(whole) == pytest.approx(4 * 48000, abs=2400)
    delay = correlate(whole[::3], speech[:64000]).argmax() - 63999
    assert abs(delay) <= (400 if name == "a.mkv" else 1)  # Matroska may keep the encoder's delay
    with open_sound(tmp_path / name) as sound:
        assert np.allclose(read_span(sound, 2.5, 3)[:, 0], whole[120_000:144_000], atol=0.02)


def test_a_gap_between_packets_keeps_later_times_true(speech_file, tmp_path):
    muted = "aselect='not(between(t,1,2))'"
    ffmpeg("-i", speech_file, "-t", 4, "-af", muted, "-codec:a", "pcm_s16le", tmp_path / "a.mkv")
    assert len(read(tmp_path / "a.mkv")) == pytest.approx(4 * 16000, abs=32)


def test_a_playlist_opens_no_other_file(files, tmp_path):
    (tmp_path / "a.wav").write_bytes((files / "WAV").read_bytes())
    (tmp_path / "list.m4a").write_text("ffconcat version 1.0\nfile a.wav\n")
    with pytest.raises(InputError, match="not sound in a format"):
        read(tmp_path / "list.m4a")


def test_without_ffmpeg_the_cure_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr("rtfront.edges.audio.ffmpeg._installed", lambda: None)
    (tmp_path / "a.m4a").write_bytes(b"\0\0\0 ftypM4A " * 9)
    with pytest.raises(InputError, match="pip install imageio-ffmpeg"):
        read(tmp_path / "a.m4a")


@pytest.mark.parametrize("rate", [16000, 44100])
def test_a_hole_in_an_mp3_that_states_no_length_is_an_error(tmp_path, rate):
    path = tmp_path / "a.mp3"
    ffmpeg("-f", "lavfi", "-i", f"sine=d=3:r={rate}", "-write_xing", 0, "-write_id3v1", 1, path)
    whole, frames = path.read_bytes(), len(read(path))
    path.write_bytes(2 * whole)
    assert len(read(path)) == 2 * frames
    path.write_bytes(whole[:3000] + whole[5001:])
    with pytest.raises(InputError, match="damaged"):
        read(path)


@pytest.mark.parametrize("seconds", [1, 2, 5])
def test_an_mp3_that_is_longer_than_its_first_packets_suggest_is_read_whole(tmp_path, seconds):
    # Noise takes more bits than the silence after it.
    sound = f"anoisesrc=d=0.3:r=44100:seed=1,apad=whole_dur={seconds}"
    ffmpeg("-f", "lavfi", "-i", sound, "-q:a", 2, "-write_xing", 0, tmp_path / "a.mp3")
    assert len(read(tmp_path / "a.mp3")) / 44100 == pytest.approx(seconds, abs=0.07)


def test_mp3_inside_wav(speech, speech_file, tmp_path):
    ffmpeg("-i", speech_file, "-t", 3, "-codec:a", "libmp3lame", tmp_path / "a.wav")
    whole = read(tmp_path / "a.wav")
    assert len(whole) == pytest.approx(48000, abs=2400)
    assert correlate(whole, speech[:48000]).max() > 0.9 * np.square(speech[:48000]).sum()


PICTURE = ["-f", "lavfi", "-i", "testsrc=s=64x64:r=5:d=6"]


@pytest.mark.parametrize("name", ["a.mp4", "a.mov", "a.mkv", "a.mts", "a.wmv", "a.wma"])
def test_a_span_is_in_its_place_where_the_sound_starts_after_the_picture(
    speech_file, tmp_path, name
):
    video = [] if name == "a.wma" else PICTURE
    ffmpeg(*video, "-itsoffset", 0.5, "-i", speech_file, "-t", 6, tmp_path / name)
    whole = read(tmp_path / name)
    with open_sound(tmp_path / name) as sound:
        span = read_span(sound, 4, 4.5)[:, 0]
        assert np.allclose(span, whole[4 * sound.samplerate :][: len(span)], atol=0.02)


def test_a_damaged_picture_is_not_blamed_on_the_sound(speech_file, tmp_path):
    for name, damage in [("good.mkv", []), ("bad.mkv", ["-bsf:v", "noise=8"])]:
        ffmpeg(*PICTURE, "-i", speech_file, "-t", 3, "-codec:v", "mpeg4", *damage, tmp_path / name)
    assert np.array_equal(read(tmp_path / "bad.mkv"), read(tmp_path / "good.mkv"))


@pytest.mark.skipif(os.name == "nt", reason="needs a Unix shell")
def test_nor_is_a_crash_of_the_systems_ffmpeg(tmp_path, monkeypatch):
    (tmp_path / "ffmpeg").write_text("#!/bin/sh\nkill -KILL $$\n")
    (tmp_path / "ffmpeg").chmod(0o755)
    (tmp_path / "a.m4a").write_bytes(b"\0\0\0 ftypM4A " * 9)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr("rtfront.edges.audio.ffmpeg._installed", _installed.__wrapped__)
    with pytest.raises(InputError, match="ffmpeg crashed or was killed"):
        read(tmp_path / "a.m4a")


def test_libsndfile_is_left_no_descriptor_to_close(files, monkeypatch):
    """On Windows it can't, and a long run would have none left."""
    if soundfile.__libsndfile_version__ < "1.2.2":
        pytest.skip("no Windows build is this old")
    opened = soundfile.SoundFile.__init__
    monkeypatch.setattr(
        soundfile.SoundFile, "__init__", lambda self, file, **_: opened(self, file, closefd=False)
    )
    for format in FORMATS:
        read(files / format)
    held = [os.path.dirname(file.path) for file in psutil.Process().open_files()]
    assert str(files.resolve()) not in held
