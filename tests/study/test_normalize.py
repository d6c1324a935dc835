import json
from pathlib import Path

import numpy as np
import pandas
import pytest

import rtfront
from tests.study.helpers import HOSTILE, read_csv, write_csv

F = ["f1", "f2", "f3"]


def test_each_method_follows_its_definition(study):
    table = pandas.DataFrame(rtfront.normalize("vowels.csv", ["lobanov", "nearey", "bark"]))
    for _, rows in table.groupby("speaker"):
        hertz = rows[F]
        expected = {
            "lobanov": (hertz - hertz.mean()) / hertz.std(),
            "nearey": hertz / np.exp(np.log(hertz.to_numpy()).mean()),
            "bark": 26.81 / (1 + 1960 / hertz) - 0.53,
        }
        for method, values in expected.items():
            assert np.allclose(rows[[f"{f}_{method}" for f in F]], values, atol=1e-4)


def test_the_command_keeps_every_cell_and_renews_the_scores(cli):
    rows = [row | {"Note": "1,5", "f1_lobanov": "9"} for row in read_csv("vowels.csv")[3:]]
    rows[0] |= {"f2": "1234.56789", "f3": ""}
    write_csv("cleaned.csv", rows)
    assert cli("normalize", "cleaned.csv", "-o", "out.csv").status == 0
    written = read_csv("out.csv")
    assert [{name: row[name] for name in rows[0]} | {"f1_lobanov": "9"} for row in written] == rows
    assert written[0]["f3_lobanov"] == ""
    ann = [float(row["f1_lobanov"]) for row in written if row["speaker"] == "ann"]
    assert np.mean(ann) == pytest.approx(0, abs=1e-4)


def test_rows_frames_and_files_give_the_same(cli):
    cli("normalize", "vowels.csv", "--method", "bark", "-o", "bark.jsonl")
    lines = [json.loads(line) for line in Path("bark.jsonl").read_text().splitlines()]
    assert lines[0]["word"] == HOSTILE  # without the quote that guards it in a CSV file
    expected = [row["f2_nearey"] for row in rtfront.normalize("vowels.csv", "nearey")]
    for table in ("bark.jsonl", lines, pandas.read_csv("vowels.csv")):
        assert [row["f2_nearey"] for row in rtfront.normalize(table, "nearey")] == expected


def test_a_spreadsheets_copy_reads_like_the_original(cli):
    frame = pandas.read_csv("vowels.csv").rename(columns={"f1": "F1 (Hz)"})
    text = frame.to_csv(sep=";", decimal=",", index=False, na_rep="", lineterminator="\r\n")
    Path("excel.csv").write_bytes(f"My study\r\n\r\n{text};;\r\n".encode("utf-16"))
    assert cli("normalize", "excel.csv").out == cli("normalize", "vowels.csv").out != ""


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda row: row | {"f2": "high"}, "line 2: f2 is 'high'"),
        (lambda row: row | {"f1": "0.7"}, "line 2: f1 is '0.7'. Give Hz"),
        (lambda row: row | {"speaker": row["word"]}, "too few vowels"),
        (lambda row: {k: v for k, v in row.items() if k != "f2"}, "no column named f2"),
        (lambda row: {k: v for k, v in row.items() if k != "speaker"}, "no column named speaker"),
    ],
)
def test_a_table_that_would_give_wrong_numbers_is_refused(cli, change, words):
    write_csv("bad.csv", list(map(change, read_csv("vowels.csv"))))
    run = cli("normalize", "bad.csv", "-o", "out.csv")
    assert run.status == 1 and words in run.err and not Path("out.csv").exists()


def test_the_input_is_never_replaced(cli):
    before = Path("vowels.csv").read_bytes()
    assert cli("normalize", "vowels.csv", "-o", "vowels.csv", "--overwrite").status == 1
    assert Path("vowels.csv").read_bytes() == before
