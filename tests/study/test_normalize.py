import json
import shutil
import subprocess
from pathlib import Path
from subprocess import PIPE

import numpy as np
import pandas
import pytest
from hypothesis import given, settings
from hypothesis.strategies import characters, lists, text

import rtfront
from rtfront.edges.tables.reading import load_table
from rtfront.edges.tables.record import Record
from rtfront.edges.tables.writing import write_table
from tests.files.helpers import command
from tests.study.helpers import HOSTILE, VOWELS, read_csv, write_csv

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


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_a_spreadsheets_copy_reads_like_the_original(cli, encoding):
    frame = pandas.read_csv("vowels.csv").rename(columns={"f1": "F1 (Hz)"}).replace("ann", "Zoë")
    frame.to_csv("plain.csv", index=False, float_format="%g")
    saved = frame.to_csv(
        sep=";", decimal=",", index=False, float_format="%g", lineterminator="\r\n"
    )
    Path("excel.csv").write_bytes(f"My study\r\n\r\n{saved};;\r\n".encode(encoding))
    assert cli("normalize", "excel.csv").out == cli("normalize", "plain.csv").out != ""


OWN = ["01", "1,234", "1", "True", "1.0", "-3", "+voice", " a", 'say "a"', "a\nb", "NA", "1e5", ""]


@pytest.mark.parametrize("name", ["Level", "level", "stress", "Speaker", "Point", "Time", "notes"])
def test_a_users_own_column_is_untouched(cli, name):
    rows = [row | {name: OWN[n % len(OWN)]} for n, row in enumerate(read_csv("vowels.csv"))]
    write_csv("own.csv", rows)
    assert cli("normalize", "own.csv", "-o", "out.csv").status == 0
    assert cli("review", "out.csv", "--apply").status == 0
    assert [{n: row[n] for n in rows[0]} for row in read_csv("out.reviewed.csv")] == rows
    assert [row[name] for row in rtfront.normalize("own.csv")[:2]] == OWN[:2]


def test_typed_cells_keep_their_types_and_no_formula_gets_through(cli):
    own = [True, 1, 1.5, "01", None, "@SUM(A1)"]
    rows = [row | {"own": own[n % 6]} for n, row in enumerate(rtfront.normalize("vowels.csv"))]
    assert repr([row["own"] for row in rtfront.normalize(rows)[:6]]) == repr(own)
    Path("own.jsonl").write_text("\n".join(map(json.dumps, rows)))
    write_csv("own.csv", rows)
    for name in ("own.jsonl", "own.csv"):
        cli("normalize", name, "-o", "out.csv")
        written = read_csv("out.csv")
        assert [row["own"] for row in written[:6]] == ["True", "1", "1.5", "01", "", "'@SUM(A1)"]
        assert written[0]["word"] == f"'{HOSTILE}"


@settings(max_examples=25, derandomize=True, deadline=None)
@given(lists(text(characters(codec="utf-8", exclude_characters="\0=(|!")), min_size=1, max_size=9))
def test_any_text_comes_through_a_table_of_several_pieces(tmp_path_factory, notes):
    path = tmp_path_factory.mktemp("notes") / "a.csv"
    rows = [{"f1": f"{300 + n}", "f2": "1500", "note": notes[n % len(notes)]} for n in range(1100)]
    write_csv(path, rows)
    table = load_table(path, ["f1"]).with_cells({"f2": {499: 900.0, 1000: None}})
    write_table(table.only(range(3, 1100)), path, Record(), overwrite=True)
    rows[499]["f2"], rows[1000]["f2"] = "900", ""
    assert read_csv(path) == rows[3:]


@pytest.mark.parametrize(
    ("names", "columns"),
    [
        (["subject", "phone", "F1_midpoint", "F2_midpoint"], []),
        (["Participant ID", "Phoneme", "F1.mid", "F2@50%"], []),
        (["child", "v", "first", "F2..Hz."], ["speaker=child", "vowel=v", "f1=first"]),
    ],
)
def test_other_programs_columns_are_read_and_keep_their_names(cli, names, columns):
    frame = pandas.read_csv("vowels.csv")[["speaker", "vowel", "f1", "f2"]]
    frame.set_axis(names, axis=1).to_csv("theirs.csv", index=False)
    run = cli("normalize", "theirs.csv", "-o", "out.csv", *(f"--column={c}" for c in columns))
    assert run.status == 0 and list(read_csv("out.csv")[0])[:4] == names
    expected = [row["f1_lobanov"] for row in rtfront.normalize(frame)]
    assert list(pandas.read_csv("out.csv").f1_lobanov) == pytest.approx(expected)
    axes = rtfront.plot_vowels("out.csv", columns=columns).axes
    assert len(axes) == 2 and {label.get_text() for label in axes[0].texts} == {*VOWELS}


def test_of_two_columns_that_fit_the_user_chooses(study):
    frame = pandas.read_csv("vowels.csv").rename(columns={"speaker": "talker"}).assign(subject=1)
    with pytest.raises(rtfront.InputError, match="--column 'speaker=talker'"):
        rtfront.normalize(frame)
    rows = rtfront.normalize(frame, columns={"speaker": "talker"})
    assert rows[0]["f1_lobanov"] == rtfront.normalize("vowels.csv")[0]["f1_lobanov"]
    with pytest.raises(rtfront.InputError, match="no column named Talker"):
        rtfront.normalize(frame, columns={"speaker": "Talker"})


def test_a_reader_that_stops_early_gets_no_traceback(study):
    write_csv("long.csv", read_csv("vowels.csv") * 20)
    with subprocess.Popen(command("normalize", "long.csv"), stdout=PIPE, stderr=PIPE) as run:
        run.stdout.readline()
        run.stdout.close()
        assert run.stderr.read() == b""


@pytest.mark.parametrize("has_checksum", [True, False])
def test_a_record_is_not_carried_on_for_a_table_that_was_replaced(cli, has_checksum):
    path = Path("vowels.csv.record.json")
    if not has_checksum:
        path.write_text(json.dumps(json.loads(path.read_text()) | {"sha256": ""}))
    write_csv("vowels.csv", read_csv("vowels.csv")[1::3])
    assert "not carried on" in cli("normalize", "vowels.csv", "-o", "out.csv").err
    record = json.loads(Path("out.csv.record.json").read_text())
    assert [step["command"] for step in record["steps"]] == ["normalize"]
    assert record["methods"].startswith("F1 to F3 were normalized") and not record["inputs"]


def test_normalizing_again_leaves_no_stale_column(study):
    rows = rtfront.normalize("vowels.csv", "lobanov,bark")
    rows[0]["f2"] = 900.0
    again, afresh = rtfront.normalize(rows, "nearey"), rtfront.normalize(rows, "lobanov,bark")
    assert all(again[0][name] == afresh[0][name] for name in ("f2_lobanov", "f2_bark"))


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


def test_a_flat_folder_is_not_normalized_until_it_is_known_who_speaks(cli):
    Path("flat").mkdir()
    for source in Path("corpus").glob("*/*"):
        for take in (1, 2):
            shutil.copy(source, f"flat/{source.parent.name}_{take}{source.suffix}")
    Path("flat.jsonl").write_text(cli("measure", "flat").out)
    for arguments in (["normalize"], ["plot", "--scale=nearey"]):
        run = cli(*arguments, "flat.jsonl")
        assert run.status == 1 and "--speaker" in run.err

    pattern = r"(\w+)_"
    expected = rtfront.measure("flat", speaker=pattern, normalize="lobanov")
    by_hand = pandas.read_json("flat.jsonl", lines=True).replace(
        {"speaker": {r"_\d": ""}}, regex=True
    )
    for rows in (rtfront.normalize("flat.jsonl", speaker=pattern), rtfront.normalize(by_hand)):
        for name in ("speaker", "f1_lobanov"):
            assert [row[name] for row in rows] == pytest.approx([row[name] for row in expected])
    assert rtfront.normalize(rtfront.normalize("flat.jsonl", speaker="file"), "nearey")


@pytest.mark.parametrize("is_flat", [True, False])
def test_nor_is_one_that_an_earlier_release_measured(cli, is_flat):
    rows = read_csv("vowels.csv")
    for row in rows:
        del row["guessed_speaker"]
        row |= {"file": f"flat/{row['speaker']}.wav"} if is_flat else {}
    write_csv("old.csv", rows)
    assert ("--speaker" in cli("normalize", "old.csv").err) == is_flat
    cli("normalize", "old.csv", "--method=bark", "--speaker=folder", "-o", "told.csv")
    assert cli("normalize", "old.csv", "--speaker=file").status == 0
    assert cli("normalize", "told.csv").status == 0


@pytest.mark.parametrize("second", ['"e:', "e"])
def test_a_stray_quote_swallows_no_rows(tmp_path, second):
    path = tmp_path / "praat.txt"
    path.write_text(f'f1\tf2\tvowel\n300\t2200\ti\n700\t1200\t"a:\n400\t2000\t{second}\n')
    with pytest.raises(rtfront.InputError, match='line 3 has a cell that starts with "'):
        rtfront.normalize(path, "bark")


@pytest.mark.parametrize("mark", ["?", ".", "--undefined--", "NA"])
def test_other_programs_marks_for_no_value_are_empty(tmp_path, mark):
    (tmp_path / "a.csv").write_text(f"f1,f2\n{mark},1200")
    assert rtfront.normalize(tmp_path / "a.csv", "bark")[0]["f1_bark"] is None
