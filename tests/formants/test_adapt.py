import subprocess
import sys

import numpy as np
import onnx
import pytest
import soundfile
from praatio import textgrid

import rtfront
from models.synthesizer import random_vowel
from rtfront.analysis.formants.model import SHIPPED
from rtfront.edges.adapt.correction_table import read_corrections
from tests.sounds import RATE, landmarks, vowel

HEADER = "file,start,end,f1,f2,f3,f4"
SHIFT = np.array([1.1, 0.93, 1.04])


@pytest.fixture(scope="module")
def vowels(tmp_path_factory):
    """A file of 70 vowels, each 0.2 s long, and their formants by another convention."""
    rng, folder = np.random.default_rng(0), tmp_path_factory.mktemp("adapt")
    formants = np.array([random_vowel(rng, 1.1) for _ in range(70)])
    sound = np.concatenate([vowel(0.2, row, rng.uniform(90, 170)) for row in formants])
    soundfile.write(folder / "vowels.wav", sound, RATE)
    return folder / "vowels.wav", sound, formants[:, :3] * SHIFT


def write_table(path, vowels, count=50, edit=lambda lines: lines):
    lines = [
        f"{vowels[0]},{n / 5 + 0.04:.2f},{n / 5 + 0.16:.2f},{f1},{f2},{f3 if n % 3 else ''},"
        for n, (f1, f2, f3) in enumerate(vowels[2][:count])
    ]
    path.write_text("\n".join([HEADER, *edit(lines)]), "utf-8")
    return path


def unseen(vowels, model):
    segments = vowels[1].reshape(70, -1)[50:, 640:-640]
    found = [rtfront.estimate_formants(segment, RATE, model=model) for segment in segments]
    return np.array([(f.f1, f.f2, f.f3, f.f4) for f in found])


def test_fifty_tokens_of_a_shifted_domain_help(vowels, tmp_path):
    result = rtfront.adapt(write_table(tmp_path / "mine.csv", vowels))
    assert (result.path, result.rows) == (tmp_path / "mine.onnx", 50)
    assert list(result.after) == ["f1", "f2", "f3"]
    assert all(result.after[name] < result.before[name] / 3 for name in result.after)

    before, after = unseen(vowels, None), unseen(vowels, result.path)
    errors = [np.abs(found[:, :3] - vowels[2][50:]).mean(axis=0) for found in (before, after)]
    assert (errors[1] < errors[0] / 3).all()
    assert after[:, 3] == pytest.approx(before[:, 3], rel=0.01)  # no row spoke of F4
    plain, adapted = (landmarks(vowel(0.3), model=model)[0] for model in (None, result.path))
    assert adapted.f1 / plain.f1 == pytest.approx(SHIFT[0], abs=0.02)

    # The core is frozen, and a second fit starts from the first.
    old, new = (onnx.load(path).graph.initializer for path in (SHIPPED, result.path))
    assert sum(a != b for a, b in zip(old, new, strict=True)) == 5
    again = rtfront.adapt(tmp_path / "mine.csv", tmp_path / "again.onnx", model=result.path)
    assert again.before["f2"] < result.before["f2"] / 3


def test_held_out_rows_are_not_fitted(vowels, tmp_path):
    noise = np.random.default_rng(1).normal(1, 0.03, (70, 3))
    scattered = (*vowels[:2], vowels[2] / SHIFT * noise)
    result = rtfront.adapt(write_table(tmp_path / "a.csv", scattered, 15))
    assert "did not help" in str(result)


def test_an_uncorrected_table_from_measure_has_no_error(vowels, tmp_path):
    grid = textgrid.Textgrid()
    intervals = [(n / 5 + 0.02, n / 5 + 0.17, "aa") for n in range(12)]
    grid.addTier(textgrid.IntervalTier("phones", intervals, 0, 14))
    grid.save(str(tmp_path / "a.TextGrid"), "short_textgrid", includeBlankSpaces=True)
    options = ["--textgrid", "a.TextGrid", "--points", "10,50", "-o", "a.csv"]
    command = [sys.executable, "-m", "rtfront", "measure", vowels[0], *options]
    subprocess.run(command, cwd=tmp_path, check=True)
    assert max(rtfront.adapt(tmp_path / "a.csv").before.values()) <= 0.1


def test_a_typo_does_not_spoil_the_fit(vowels, tmp_path):
    table = write_table(
        tmp_path / "a.csv", vowels, 20, lambda rows: [*rows, f"{vowels[0]},0,0.2,110,7000,,"]
    )
    assert (
        np.abs(unseen(vowels, rtfront.adapt(table).path)[:, :3] / vowels[2][50:] - 1).mean() < 0.015
    )


def test_the_command_needs_no_torch(vowels, tmp_path):
    write_table(tmp_path / "a.csv", vowels, 12)
    code = "import sys; sys.modules['torch'] = None; from rtfront.cli import main; main()"
    command = [sys.executable, "-c", code, "adapt", "a.csv", "-o", "out/m.onnx"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "before" in done.stdout and "F2" in done.stdout and not done.stderr
    assert rtfront.estimate_formants(vowel(0.1), RATE, model=tmp_path / "out/m.onnx").f1 > 740


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("file,start,end,f1,f2,f3\nsub/é.wav,0.5,0.625,512.5,1500,\n", "utf-8"),
        (
            "File,Start (s),End (s),F1 (Hz),F2_Hz,F3\r\nsub\\é.wav,.5,.625,512.5,1.5e3,NA",
            "utf-8-sig",
        ),
        ("sep=;\nfile;start;end;f1;f2;\nsub/é.wav;0,5;0,625;512,5;1.500;\n;;;;;\n", "cp1252"),
        (
            "My vowels\n\nf2\tf1\tend\tstart\tfile\n1 500,0\t512,5\t0,625\t0,5\tsub/é.wav\n",
            "utf-16",
        ),
        ('file, start, end, f1, f2, f3\r"sub/é.wav", 0.5, 0.625, 512.5, "1,500", 0\r', "utf-8"),
        (
            "file,start,end,f1,f2\nsub/é.wav,0.5,0.625,512.5,1500\nlost.wav,,,,--undefined--",
            "utf-8",
        ),
    ],
)
def test_tables_as_spreadsheets_save_them(tmp_path, text, encoding):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub/é.wav").touch()
    (tmp_path / "a.csv").write_bytes(text.encode(encoding))
    [row] = read_corrections(tmp_path / "a.csv")
    assert (row.sound, row.start, row.end) == (tmp_path / "sub/é.wav", 0.5, 0.625)
    assert row.formants == pytest.approx((512.5, 1500, np.nan, np.nan), nan_ok=True)


def test_a_row_with_a_time_is_measured_there(vowels, tmp_path):
    (tmp_path / "a.csv").write_text(
        f"file,start,end,time,f1,f2\n{vowels[0]},1,1.2,1.1,500,1500", "utf-8"
    )
    [row] = read_corrections(tmp_path / "a.csv")
    assert (row.start, row.end) == pytest.approx((1.08, 1.12))


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("lost.wav,0,0.1,500,1500,,", "no sound file 'lost.wav'"),
        ("{},0,0.1,0.5,1.5,,", "f1 is '0.5'. Give Hz"),
        ("{},0,0.1,high,1500,,", "f1 is 'high'"),
        ("{},0,0.1,1500,500,,", "don't ascend"),
        ("{},,0.1,500,1500,,", "start is ''"),
        ("{},0.2,0.1,500,1500,,", "runs from 0.2 to 0.1"),
        ("{},200,300,500,1500,,", "ends at 14 s"),
        ("{},0.1,0.11,500,1500,,", "too short"),
        ("{},0,1,0,2,500,1500,2500", "more cells"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_written(vowels, tmp_path, row, message):
    table = write_table(tmp_path / "a.csv", vowels, 10, lambda rows: [*rows, row.format(vowels[0])])
    with pytest.raises(rtfront.InputError, match=f"a.csv, line 12.*{message}"):
        rtfront.adapt(table)
    assert list(tmp_path.iterdir()) == [table]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no column named file"),
        (b"file,start,f1,f2\n", "no columns named start and end"),
        (b"file,start,end,f1,f2,F1\n", "two columns that may be f1"),
        (HEADER.encode(), "0 rows"),
        (np.random.default_rng(0).bytes(9999), "CSV"),
        ("file,start,end,f1,f2\nИван.wav,0,1,500,1500".encode("cp1251"), "CSV UTF-8"),
    ],
    ids=range(6),
)
def test_a_bad_table_is_refused(tmp_path, content, message):
    (tmp_path / "a.csv").write_bytes(content)
    with pytest.raises(rtfront.InputError, match=message):
        rtfront.adapt(tmp_path / "a.csv")


def test_no_input_is_overwritten(vowels, tmp_path):
    table = write_table(tmp_path / "a.csv", vowels, 10)
    for path in (table, vowels[0]):
        with pytest.raises(rtfront.InputError, match="is an input"):
            rtfront.adapt(table, path)
    (tmp_path / "keep.csv").write_text("mine")
    with pytest.raises(rtfront.InputError, match=r"ends in \.onnx"):
        rtfront.adapt(table, tmp_path / "keep.csv")
    assert (tmp_path / "keep.csv").read_text() == "mine"
