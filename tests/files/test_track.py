"""`rtfront track`"""

import io
import tracemalloc
from pathlib import Path

import numpy as np
import pandas
import parselmouth
import pytest
import soundfile

import rtfront
from tests.files.helpers import json_rows, rtfront_run, write_pair


def test_both_tables_hold_the_frames(cli, speech):
    name = '=a, "b" null],[.wav'
    soundfile.write(name, speech[:48000], 16000)
    expected = pandas.DataFrame(rtfront.track(name))
    lines = pandas.DataFrame(json_rows(cli("track", name).out))
    table = pandas.read_csv(io.StringIO(cli("track", name, "--format", "csv").out))
    assert set(lines.pop("file")) == {name} and set(table.pop("file")) == {f"'{name}"}
    for found in (lines, table):
        pandas.testing.assert_frame_equal(found, expected, atol=0.006, rtol=0)


def test_a_folder_gives_each_files_rows_in_order(cli, corpus):
    done = rtfront_run("track", "corpus", "--jobs", "2")
    files = dict.fromkeys(row["file"] for row in json_rows(done.stdout))
    assert len(files) == 4 and done.stdout == "".join(cli("track", file).out for file in files)


def test_praat_opens_the_formants(cli):
    write_pair(Path("a.wav"))
    assert cli("track", "a.wav", "-o", "a.Formant").status == 0
    assert parselmouth.read("a.Formant").get_value_at_time(2, 0.3) == pytest.approx(1200, rel=0.1)


@pytest.mark.parametrize("output", ["long.csv", "long.Formant"])
def test_a_long_recording_is_never_in_memory(cli, speech, output):
    def peak_bytes(minutes):
        soundfile.write("long.wav", np.pad(speech, (0, minutes * 960_000 - len(speech))), 16000)
        tracemalloc.start()
        assert cli("track", "long.wav", "-o", output).status == 0
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak

    assert peak_bytes(1) * 1.2 > peak_bytes(5)


def test_a_bad_file_leaves_no_table(cli):
    Path("a.wav").write_text("not sound")
    done = cli("track", "a.wav", "--format", "csv")
    assert (done.status, done.out, done.err.count("\n")) == (1, "", 1)
