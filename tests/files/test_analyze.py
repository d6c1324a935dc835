import dataclasses
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pandas
import parselmouth
import pytest
import soundfile
from parselmouth.praat import call
from scipy.signal import resample_poly

import rtfront
from rtfront.edges.corpus.analyze_corpus import analyze_corpus
from rtfront.edges.tables import formats
from tests.files.helpers import csv_rows, json_rows, vowel


@pytest.fixture(scope="module")
def landmarks(speech_file):
    return rtfront.analyze(speech_file)


def test_a_file_and_an_array_give_what_streaming_gives(speech, tmp_path):
    stereo = np.tile(np.stack([speech * 0, speech], axis=1), (2, 1))
    soundfile.write(tmp_path / "a.wav", stereo, 16000, "FLOAT")
    front_end = rtfront.FrontEnd(16000)
    streamed = [mark for block in np.array_split(stereo, 300) for mark in front_end.push(block)]
    streamed += front_end.flush()
    assert len(streamed) > 20
    assert rtfront.analyze(tmp_path / "a.wav") == rtfront.analyze(stereo, 16000) == streamed
    assert rtfront.analyze(tmp_path / "a.wav", channel=0) == []


@pytest.mark.parametrize(
    ("name", "format", "subtype", "rate", "channels"),
    [
        ("8.wav", "WAV", "PCM_U8", 16000, 1),
        ("24 bit.WAV", "WAVEX", "PCM_24", 48000, 6),
        ("32.wav", "WAV", "PCM_32", 44100, 2),
        ("é.wav", "WAV", "DOUBLE", 16000, 1),
        ("a.flac", "FLAC", None, 96000, 1),
        ("a.ogg", "OGG", None, 16000, 1),
        ("a.mp3", "MP3", None, 44100, 2),
        ("a.aif", "AIFF", None, 22050, 1),
        ("SA1.WAV", "NIST", None, 16000, 1),
    ],
)
def test_formats_give_the_same_vowels(speech, tmp_path, name, format, subtype, rate, channels):
    part = speech[:96000]
    samples = np.tile(resample_poly(part, rate, 16000)[:, None], channels)
    soundfile.write(tmp_path / name, samples, rate, subtype, format=format)
    clean, found = rtfront.analyze(part, 16000), rtfront.analyze(tmp_path / name)
    pairs = [(a, b) for a in clean for b in found if abs(a.time - b.time) < 0.021]
    assert len(pairs) >= 0.85 * max(len(clean), len(found))
    assert np.median([abs(a.f2 - b.f2) for a, b in pairs]) < 30


def test_a_long_file_is_never_in_memory(speech, tmp_path):
    def peak_bytes(minutes):
        samples = np.zeros(minutes * 60 * 16000, np.float32)
        samples[: len(speech)] = speech
        soundfile.write(tmp_path / "long.wav", samples, 16000)
        tracemalloc.start()
        rtfront.analyze(tmp_path / "long.wav")
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak

    assert peak_bytes(1) * 1.2 > peak_bytes(6)


def test_mistakes_in_python(speech, speech_file, tmp_path):
    with pytest.raises(rtfront.InputError, match="need their rate"):
        rtfront.analyze(speech)
    with pytest.raises(rtfront.InputError, match="is at 16000 Hz, not 8000"):
        rtfront.analyze(speech_file, 8000)
    soundfile.write(tmp_path / "nan.wav", np.full(999, np.nan), 16000, "FLOAT")
    with pytest.raises(rtfront.InputError, match=r"nan\.wav.*NaN"):
        rtfront.analyze(tmp_path / "nan.wav")


def test_analyze_imports_nothing_heavy(speech_file):
    code = "import rtfront, sys; rtfront.analyze(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code, speech_file], text=True).split()
    assert not {"rich", "praatio", "matplotlib", "distributed", "scipy"} & set(loaded)


def test_json_lines_csv_and_python_hold_the_landmarks(cli, speech_file, landmarks):
    expected = [{"file": speech_file.as_posix(), **dataclasses.asdict(m)} for m in landmarks]
    for row in expected:
        del row["quality"]  # the network's own numbers
    assert json_rows(cli("analyze", speech_file).out) == analyze_corpus(speech_file) == expected
    assert cli("analyze", speech_file, "-o", "a.csv").out == ""
    table = pandas.read_csv("a.csv")
    assert table.pop("channel").isna().all()
    pandas.testing.assert_frame_equal(
        table, pandas.DataFrame(expected)[table.columns], check_dtype=False, rtol=1e-5
    )


def test_praat_opens_the_textgrid_and_lm_has_the_same_times(cli, speech_file, landmarks):
    times = [landmark.time for landmark in landmarks]
    assert cli("analyze", speech_file, "-o", "a.TextGrid").status == 0
    grid = parselmouth.read("a.TextGrid")
    points = range(1, call(grid, "Get number of points", 1) + 1)
    assert [call(grid, "Get time of point", 1, n) for n in points] == pytest.approx(times)
    assert {call(grid, "Get label of point", 1, n) for n in points} == {"V"}
    assert grid.xmax == pytest.approx(soundfile.info(speech_file).duration)
    lines = cli("analyze", speech_file, "--format", "lm").out.splitlines()
    assert lines == ["#SpeechMark Landmark File", "#Written by rtfront", "#"] + [
        f"{time:.6f}  V" for time in times
    ]


def test_silence_gives_files_that_still_open(cli):
    soundfile.write("quiet.wav", np.zeros(8000), 16000)
    assert cli("analyze", "quiet.wav", "-o", "a.TextGrid", "--plot", "a.png").status == 0
    assert call(parselmouth.read("a.TextGrid"), "Get number of points", 1) == 0
    assert cli("analyze", "quiet.wav", "--format", "csv").out.startswith("file,time,")


def test_the_summary_counts_vowels_and_rates(cli, speech, tmp_path):
    soundfile.write("paused.wav", np.r_[speech, speech * 0, speech], 16000)
    done = cli("analyze", "paused.wav", "--summary", "s.csv")
    count = len(json_rows(done.out))
    (row,) = csv_rows((tmp_path / "s.csv").read_text())
    assert f"paused.wav: {count} vowels" in done.err and int(row["vowels"]) == count
    assert float(row["speaking_rate"]) == pytest.approx(count / (3 * len(speech) / 16000), 1e-4)
    assert 1.4 * float(row["speaking_rate"]) < float(row["articulation_rate"]) < 8


def test_settings_reach_the_analysis(cli, speech_file, landmarks):
    strict = json_rows(cli("analyze", speech_file, "--sensitivity", "0.01").out)
    assert len(strict) == len(rtfront.analyze(speech_file, sensitivity=0.01)) < len(landmarks)


def test_whole_vowels_have_their_end_and_middle(cli):
    soundfile.write("a.wav", np.r_[np.zeros(3200), vowel("a"), np.zeros(4800), vowel("i")], 16000)
    rows = json_rows(cli("analyze", "a.wav", "--whole-vowels", "--vowels", "i,a,u").out)
    assert rows == analyze_corpus("a.wav", whole_vowels=True, vowels=["i", "a", "u"])
    assert [row["ipa"] for row in rows] == ["a", "i"] and "direction" in rows[0]
    assert [row["end"] for row in rows] == pytest.approx([0.4, 0.9], abs=0.05)
    assert [row["duration"] for row in rows] == pytest.approx([0.2, 0.2], abs=0.06)
    assert [row["f2_middle"] for row in rows] == pytest.approx([1200, 2250], rel=0.1)
    events = rtfront.analyze("a.wav", whole_vowels=True)
    assert [type(event) for event in events] == [rtfront.Landmark, rtfront.VowelEnd] * 2
    cli("analyze", "a.wav", "--whole-vowels", "-o", "a.TextGrid")
    grid = parselmouth.read("a.TextGrid")
    labels = [call(grid, "Get interval at time", 2, time) for time in (0.3, 0.55, 0.8)]
    assert [call(grid, "Get label of interval", 2, n) for n in labels] == ["V", "", "V"]


def test_consonants_in_the_formats_of_other_tools(tmp_path):
    kinds = ["Sc", "Sr", "Fc", "Fr", "V", "G", "Nc", "Nr", "Fc"]
    times = [0.1, 0.2, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8]  # an affricate has two at once
    rows = [{"kind": k, "time": t, "voiced": t} for k, t in zip(kinds, times, strict=True)]
    (tmp_path / "a.TextGrid").write_bytes(formats.textgrid(rows, 1))
    grid = parselmouth.read(str(tmp_path / "a.TextGrid"))
    assert [call(grid, "Get label of point", 1, n + 1) for n in range(9)] == kinds
    lines = formats.speechmark(rows).decode().split("\n#\n")[1].splitlines()
    assert [line[-2:] for line in lines] == ["-b", "+b", "+f", "-f", " V", "-s", "+s", "+v"]


def test_consonants_join_the_vowels_in_every_format(cli, speech_file, landmarks):
    events = rtfront.analyze(speech_file, consonants=True)
    assert [event for event in events if isinstance(event, rtfront.Landmark)] == landmarks
    rows = json_rows(cli("analyze", speech_file, "--consonants", "--summary", "s.csv").out)
    assert rows == analyze_corpus(speech_file, consonants=True)
    assert [row["time"] for row in rows] == sorted(event.time for event in events)
    kinds = [row["kind"] for row in rows]
    assert {"V", "Sr", "Fc", "Nc"} <= set(kinds)
    assert pandas.read_csv("s.csv").vowels.tolist() == [len(landmarks)]

    for output in ("a.csv", "a.TextGrid", "a.lm"):
        assert cli("analyze", speech_file, "--consonants", "-o", output).status == 0
    table = pandas.read_csv("a.csv")
    assert table.pop("channel").isna().all()
    assert table.kind.tolist() == kinds and (table.voiced.isna() == (table.kind == "V")).all()
    assert call(parselmouth.read("a.TextGrid"), "Get number of points", 1) == len(kinds)
    assert len(Path("a.lm").read_text().splitlines()) == 3 + len(kinds) - kinds.count("G")
