"""Decisions, and the corrected table that they give."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import soundfile

import rtfront
from rtfront.edges.study.evidence import Examiner
from rtfront.edges.study.review import Review, ReviewedFormants, open_review
from tests.study.helpers import read_csv, write_csv


def review_of(name="vowels.csv"):
    return open_review(Path(name), None, False)


def with_f2(review, token, hertz):
    values = [(f1, hertz, f3) for f1, _, f3 in review.values(token)]
    return ReviewedFormants(values, "Measured", [values[0]] * 20)


def decide_three():
    with review_of() as review:
        review.keep(0, ReviewedFormants(review.values(0)))
        review.keep(1, with_f2(review, 1, 1111))
        review.reject(2)


def test_the_corrected_table_differs_only_where_a_person_decided(study):
    decide_three()
    before, after = read_csv("vowels.csv"), read_csv("vowels.reviewed.csv")
    untouched = {"review": "", "set_by_hand": ""}
    assert after[9:] == [row | untouched for row in before[9:]]
    assert after[0] == before[0] | untouched | {"review": "accepted"}
    stale = {"f2_uncertainty": "", "b2": "", "f2_slope": ""}
    assert after[4] == before[4] | stale | {
        "f2": "1111",
        "review": "corrected",
        "set_by_hand": "f2",
    }
    assert [after[7][name] for name in ("review", "f1", "f3", "b1")] == ["rejected", "", "", ""]
    methods = json.loads(Path("vowels.reviewed.csv.record.json").read_text())["methods"]
    assert "1 were accepted as measured, 1 corrected and 1 excluded" in methods


def test_undo_reaches_back_into_an_earlier_review(study):
    decide_three()
    with review_of() as review:
        review.keep(1, with_f2(review, 1, 1222))
        assert [review.undo(), review.undo()] == [1, 2]
    with review_of() as review:
        assert review.values(1)[0][1] == 1111 and review.verdict(2) == ""
        assert [review.undo() for _ in range(3)] == [1, 0, None]
    assert {row["review"] for row in read_csv("vowels.reviewed.csv")} == {""}


def test_a_line_that_a_crash_cut_short_costs_no_other(study):
    decide_three()
    log = Path("vowels.decisions.jsonl")
    log.write_bytes(log.read_bytes()[:-30])
    Path("vowels.reviewed.csv").unlink()  # it is written only after that line
    with review_of() as review:
        review.reject(5)
    assert sorted(Review(Path("vowels.csv")).decisions) == [0, 1, 5]


@pytest.mark.parametrize(
    ("text", "words"), [('{"rtfront_decisions":2}', "Upgrade"), ("my notes", "not rtfront's")]
)
def test_decisions_of_another_kind_are_left_alone(cli, text, words):
    Path("vowels.decisions.jsonl").write_text(text)
    assert words in cli("review", "vowels.csv", "--apply").err
    assert Path("vowels.decisions.jsonl").read_text() == text


def test_two_reviews_at_once_lose_nothing(study):
    with review_of() as one, review_of() as other:
        one.reject(0)
        other.reject(1)
    assert [row["review"] for row in read_csv("vowels.reviewed.csv")[:9:3]] == [
        *("rejected", "rejected", "")
    ]


def test_a_decision_that_cannot_be_saved_is_not_taken(study):
    review = Review(Path("vowels.csv"))
    Path("vowels.decisions.jsonl").mkdir()
    with pytest.raises(rtfront.InputError, match="not saved"):
        review.reject(0)
    assert review.verdict(0) == ""


def test_the_evidence_is_the_tokens_sound_labels_and_tracks(study):
    evidence = Examiner(Review(Path("vowels.csv"))).examine(5)
    samples = soundfile.read("corpus/ann/list.wav")[0][round(evidence.sound_start * 16000) :]
    heard = np.frombuffer(evidence.sound, "<i2")[:16000]
    assert np.corrcoef(heard, samples[:16000])[0, 1] > 0.999
    assert [[label.text for label in tier] for tier in evidence.tiers] == [
        ["i", "a", "u"],
        ["word4", "word5", "word6"],
        ["casual"],
    ]
    middle = evidence.analyses[0].tracks[10]
    assert middle == pytest.approx(1.15 * np.array([720, 1200, 2550]), rel=0.1)


def test_a_bare_table_is_reviewed_without_textgrids(study):
    rows = read_csv("vowels.csv")[1::3]
    write_csv("bare.csv", [{n: r[n] for n in ("file", "start", "end", "f1", "f2")} for r in rows])
    for path in Path().rglob("*.TextGrid"):
        path.unlink()
    with review_of("bare.csv") as review:
        assert Examiner(review).examine(3).analyses
        review.keep(3, ReviewedFormants([(500, 1500, 2500)]))
    row = read_csv("bare.reviewed.csv")[3]
    assert (row["f1"], row["f2"], row["f3"]) == ("500", "1500", "2500")


def test_another_recording_under_the_same_name_is_noticed(study):
    soundfile.write("corpus/ann/list.wav", np.zeros(8000), 16000)
    with pytest.raises(rtfront.InputError, match="Put back the recording that was measured"):
        Examiner(Review(Path("vowels.csv"))).examine(10)


def test_decisions_in_format_1_go_on_being_read(tmp_path):
    for name in ("measure-1.csv", "measure-1.decisions.jsonl"):
        shutil.copy(Path(__file__).parents[1] / "stored" / name, tmp_path)
    with review_of(tmp_path / "measure-1.csv"):
        pass
    rows = read_csv(tmp_path / "measure-1.reviewed.csv")
    assert [(row["review"], row["set_by_hand"], row["f2"]) for row in rows[:4]] == [
        ("accepted", "", "2023.2"),
        ("corrected", "f2", "1900"),
        ("rejected", "", ""),
        ("", "", read_csv(tmp_path / "measure-1.csv")[3]["f2"]),
    ]


def test_one_speakers_recording_is_never_taken_for_anothers_namesake(study):
    Path("corpus").rename("moved")
    for folder, found in (("moved", Path("moved/bob/list.wav")), ("moved/ann", None)):
        assert Review(Path("vowels.csv"), Path(folder)).inputs.find("corpus/bob/list.wav") == found


@pytest.mark.parametrize("vowels", ["i,a,u,ai", "i,u"])
def test_a_review_keeps_the_scale_of_vowels_that_have_no_row(cli, vowels):
    cli("measure", "corpus", "--vowels", vowels, "--normalize", "lobanov,nearey", "-o", "some.csv")
    before = read_csv("some.csv")
    with review_of("some.csv") as review:
        review.keep(0, ReviewedFormants(review.values(2)))  # another vowel of the same speaker
        review.reject(1)
    after = read_csv("some.reviewed.csv")
    expected = [before[2], {}, *before[2:]]
    if "a" in vowels:  # the table has all that its scale came from
        expected = rtfront.normalize("some.reviewed.csv", "lobanov,nearey")
    for column in ("f1_lobanov", "f2_nearey"):
        assert [float(row[column] or 9) for row in after] == pytest.approx(
            [float(row.get(column) or 9) for row in expected], abs=1e-4
        )


def test_a_rejected_token_that_was_relabelled_is_to_be_checked_again(study):
    decide_three()
    write_csv("vowels.csv", [row | {"label": "o"} for row in read_csv("vowels.csv")])
    with review_of() as review:
        assert list(map(review.verdict, range(3))) == ["accepted", "corrected", ""]
        assert "1 more have new points or labels" in review.summary()
    assert read_csv("vowels.reviewed.csv")[6]["review"] == "rejected"


def test_a_decision_never_passes_to_another_vowel_with_the_same_token_number(study):
    rows = read_csv("vowels.csv")[1::3]
    for kept in (rows, rows[1:]):
        write_csv("theirs.csv", [row | {"token": n} for n, row in enumerate(kept)])
        with review_of("theirs.csv") as review:
            if kept is rows:
                review.reject(0)
    assert (review.decisions, review.strays()) == ({}, 1)


def test_another_analysis_leaves_the_formants_alone_that_it_agrees_on(study):
    rows = read_csv("vowels.csv")
    write_csv("vowels.csv", [row | {"f2": 1100} for row in rows[:3]] + rows[3:])
    with review_of() as review:
        smoothed = Examiner(review).examine(0).analyses[1]
        review.keep(0, smoothed)
    row = read_csv("vowels.reviewed.csv")[1]
    assert (row["set_by_hand"], row["f1"], row["f3"]) == ("f2", rows[1]["f1"], rows[1]["f3"])


def test_an_analysis_has_no_value_that_is_not_on_its_track(study, monkeypatch):
    jumping = np.repeat([[500.0, 1000, 3500], [1000, 3500, 4500]], 10, axis=0)  # at 50%
    monkeypatch.setattr("rtfront.edges.study.evidence.alternatives", lambda *_: [("LPC", jumping)])
    values = Examiner(Review(Path("vowels.csv"))).examine(0).analyses[1].values
    assert set(values) == {(500, 1000, 3500), (1000, 3500, 4500)}


def methods_of(name="vowels.reviewed.csv"):
    return json.loads(Path(f"{name}.record.json").read_text())["methods"]


def test_a_corrected_track_gives_the_points_of_a_new_run(cli):
    with review_of() as review:
        values = review.values(1)
        track = [(values[1][0], 1400 + 10 * n, values[1][2]) for n in range(20)]
        values = [
            (f1, 1400 + 2 * p, f3) for (f1, _, f3), p in zip(values, (20, 50, 80), strict=True)
        ]
        review.keep(1, ReviewedFormants(values, "LPC", track))
        review.keep(0, ReviewedFormants(review.values(0)))
    assert cli("measure", "corpus", "--points=35,65", "-o", "vowels.csv").status == 0
    assert cli("review", "vowels.csv", "--apply").status == 0
    before, after = read_csv("vowels.csv"), read_csv("vowels.reviewed.csv")
    assert [(row["f2"], row["set_by_hand"], row["b2"]) for row in after[2:4]] == [
        *(("1470", "f2", ""), ("1530", "f2", ""))
    ]
    assert after[2]["f1"] == before[2]["f1"] and after[0]["review"] == ""
    assert "1 were inspected" in methods_of() and "0 were accepted as measured, 1 c" in methods_of()


@pytest.mark.parametrize("change", ["table", "decisions"])
def test_a_corrected_table_that_is_behind_is_not_used(cli, change):
    decide_three()
    for path in list(Path().glob("vowels.*")):
        shutil.copy(path, path.name.replace("vowels", "pilot"))
    if change == "table":
        write_csv("vowels.csv", read_csv("vowels.csv")[:-3])
    else:  # as by a review that was killed
        Review(Path("vowels.csv")).reject(9)
    for command in ("normalize", "plot", "adapt"):
        run = cli(command, "vowels.reviewed.csv")
        assert (run.status, run.out) == (1, "") and "review vowels.csv --apply" in run.err
    assert rtfront.normalize("pilot.reviewed.csv")
    cli("review", "vowels.csv", "--apply")
    assert rtfront.normalize("vowels.reviewed.csv")
    Path("vowels.decisions.jsonl").unlink()
    assert rtfront.normalize("vowels.reviewed.csv")


def test_the_corrected_table_of_json_lines_is_not_reviewed_again(cli):
    Path("a.jsonl").write_text("\n".join(map(json.dumps, read_csv("vowels.csv"))))
    cli("review", "a.jsonl", "--apply")
    assert "is made from a.jsonl" in cli("review", "a.reviewed.csv", "--apply").err


def test_no_score_outlives_its_formant_where_the_speakers_are_not_named(cli):
    rows = read_csv("vowels.csv")
    write_csv("a.csv", [{"child": row.pop("speaker"), **row} for row in rows])
    cli("normalize", "a.csv", "--column=speaker=child", "-o", "n.csv")
    with review_of("n.csv") as review:
        review.keep(0, with_f2(review, 0, 1111))
    before, after = read_csv("n.csv"), read_csv("n.reviewed.csv")
    assert [row["f2_lobanov"] for row in after] == [""] * 3 + [r["f2_lobanov"] for r in before[3:]]
    assert "--column speaker=" in cli("plot", "n.reviewed.csv").err


@pytest.mark.parametrize("points", ["20,50,80", "35,65"])
def test_no_formant_is_left_out_of_order_with_a_corrected_one(cli, points):
    with review_of() as review:
        for token, f3 in enumerate((5000, 3000)):
            values = [(f1, f2, f3) for f1, f2, _ in review.values(token)]
            review.keep(token, ReviewedFormants(values, "LPC", [values[1]] * 20))
    cli("measure", "corpus", "--points", points, "-o", "vowels.csv")
    cli("review", "vowels.csv", "--apply")
    before, after = read_csv("vowels.csv"), read_csv("vowels.reviewed.csv")
    second = points.count(",") + 1
    assert 3000 < float(before[0]["f4"]) < 5000
    assert [after[0][name] for name in ("f3", "f4", "b4", "f4_uncertainty")] == ["5000", "", "", ""]
    assert (after[second]["f3"], after[second]["f4"]) == ("3000", before[second]["f4"])


def test_a_new_measurement_below_a_corrected_track_is_emptied(study):
    with review_of() as review:
        review.keep(1, with_f2(review, 1, 2000))
    rows = read_csv("vowels.csv")
    write_csv("vowels.csv", [*rows[:3], rows[3] | {"point": 35, "f3": 1900}])
    assert Review(Path("vowels.csv")).values(1) == [(float(rows[3]["f1"]), 2000, None)]


def test_a_stored_track_below_zero_gives_no_dct(cli):
    cli("measure", "corpus", "--dct=2", "-o", "vowels.csv")
    with review_of() as review:
        review.keep(1, ReviewedFormants([(700, 1400, 2900)], "", [(700, -500, 2900)] * 20))
    row = read_csv("vowels.reviewed.csv")[1]
    assert (row["f2"], row["f2_dct0"], row["f1_dct0"]) == ("1400", "", "494.97")


@pytest.mark.parametrize("left", [0, 2, 4])
def test_a_corrected_table_outlives_the_loss_of_its_decisions(cli, left):
    decide_three()
    with review_of() as review:
        review.keep(1, with_f2(review, 1, 1222))
    log, corrected = Path("vowels.decisions.jsonl"), Path("vowels.reviewed.csv").read_bytes()
    lines = log.rename("moved.jsonl").read_bytes().splitlines(keepends=True)
    if left:  # an older copy takes its place
        log.write_bytes(b"".join(lines[:left]))
    run = cli("review", "vowels.csv", "--apply")
    assert run.status == 1 and "Put that file back" in run.err
    assert Path("vowels.reviewed.csv").read_bytes() == corrected
    assert cli("review", "vowels.csv", "--apply", "--overwrite").status == 0
    assert read_csv("vowels.reviewed.csv")[3]["f2"] != "1222"


def test_it_does_so_too_if_they_go_during_a_review(study):
    decide_three()
    with pytest.raises(rtfront.InputError, match="Put that file back"), review_of() as review:
        Path("vowels.decisions.jsonl").unlink()
        review.reject(9)
    assert read_csv("vowels.reviewed.csv")[3]["f2"] == "1111"


def test_a_review_that_was_left_open_ends_with_the_new_table(cli):
    with review_of() as review:
        review.reject(0)
        cli("measure", "corpus", "--points=40", "-o", "vowels.csv")
    rows = read_csv("vowels.reviewed.csv")
    assert {row["point"] for row in rows} == {"40"} and rows[0]["review"] == "rejected"


@pytest.mark.parametrize("pattern", ["vowels.*", "vowels.*[vl]"])  # with and without the records
def test_a_study_opens_after_it_is_copied_and_renamed(cli, pattern):
    decide_three()
    Path("copy").mkdir()
    for path in Path().glob(pattern):
        shutil.copy(path, Path("copy", path.name.replace("vowels", "pilot")))
    with review_of("copy/pilot.csv") as review:
        review.reject(3)
    assert [row["review"] for row in read_csv("copy/pilot.reviewed.csv")[:12:3]] == [
        *("accepted", "corrected", "rejected", "rejected")
    ]


@pytest.mark.parametrize("measured_is_in", ["old", "corpus"])
def test_of_two_takes_the_one_that_was_measured_is_played(study, measured_is_in):
    shutil.copytree("corpus", "old")
    other = "corpus" if measured_is_in == "old" else "old"
    shutil.copy("corpus/bob/list.wav", f"{other}/ann/list.wav")
    found = Review(Path("vowels.csv"), Path("old")).inputs.find("corpus/ann/list.wav")
    assert found.samefile(f"{measured_is_in}/ann/list.wav")


@pytest.mark.parametrize("dropped", [["point"], ["point", "time"]])
def test_each_row_keeps_its_own_formants_in_a_table_without_points(study, dropped):
    rows = [{n: row[n] for n in row if n not in dropped} for row in read_csv("vowels.csv")]
    write_csv("vowels.csv", rows)
    with review_of() as review:
        review.keep(3, ReviewedFormants(review.values(3)))
        assert review.tokens.points(3) == pytest.approx([20, 50, 80], abs=4)
    kept = [row | {"review": "accepted", "set_by_hand": ""} for row in rows[9:12]]
    assert read_csv("vowels.reviewed.csv")[9:12] == kept


def test_format_1_decisions_on_another_programs_table_still_hold(study):
    """It had no points, and no speakers or labels under those names."""
    Path("a.csv").write_text(
        "file,subject,phone,start,end,time,f1,f2\na.wav,s,i,0,1,.2,300,900\na.wav,s,i,0,1,.8,350,950"
    )
    decision = {"type": "decision", "token": "a.wav  0.0 1.0 ", "file": "a.wav", "speaker": ""}
    decision |= {"start": 0, "end": 1, "label": "", "verdict": "corrected", "at": ""}
    decision |= {"points": [50, 50], "values": [[300, 2000, None], [350, 2100, None]]}
    lines = [{"rtfront_decisions": 1}, decision | {"changed": [[2], [2]]}]
    Path("a.decisions.jsonl").write_text("\n".join(map(json.dumps, lines)))
    with review_of("a.csv") as review:
        assert review.verdict(0) == "corrected"
    assert [row["f2"] for row in read_csv("a.reviewed.csv")] == ["2000", "2100"]


def test_decisions_stay_with_the_columns_that_they_were_made_on(study):
    Path("a.csv").write_text("file,start,end,F1_20,F1_80,f2,f2_notes\na.wav,0,1,300,700,900,mine")
    with open_review(Path("a.csv"), None, False, ["f1=F1_20"]) as review:
        review.keep(0, ReviewedFormants([(333, 999, None)]))
    [row] = read_csv("a.reviewed.csv")
    assert (row["F1_20"], row["F1_80"], row["f2_notes"]) == ("333", "700", "mine")
    assert not Review(Path("a.csv"), None, True, ["f1=F1_80"]).decisions


@pytest.mark.parametrize("options", [[], ["--consonants", "--whole-vowels", "--features"]])
def test_a_table_of_analyze_goes_on_to_review_normalize_and_plot(cli, options):
    for name in ("ann", "bob"):
        shutil.copy(Path(__file__).parents[1] / "stored/speech.wav", f"{name}.wav")
    assert cli("analyze", "ann.wav", "bob.wav", *options, "-o", "found.csv").status == 0
    before = read_csv("found.csv")
    vowels = [n for n, row in enumerate(before) if row.get("kind", "V") == "V"]
    with review_of("found.csv") as review:
        assert len(review.tokens) == len(vowels)
        measured = Examiner(review).examine(0).analyses[0]
        frame = int(review.tokens.points(0)[0] * len(measured.tracks) / 100)
        assert measured.tracks[frame] == pytest.approx(measured.values[0], rel=0.1)
        review.keep(0, with_f2(review, 0, 1111))
    corrected, other = (read_csv("found.reviewed.csv")[n] for n in vowels[:2])
    assert corrected["f2"] == "1111"
    for feature in ("back", "back_value", "ipa", "direction") if options else ():
        assert (corrected[feature], other[feature]) == ("", before[vowels[1]][feature])
    assert "--speaker" in cli("normalize", "found.reviewed.csv").err
    assert cli("normalize", "found.reviewed.csv", "--speaker=file", "-o", "n.csv").status == 0
    assert [axes.get_title("left") for axes in rtfront.plot_vowels("n.csv").axes] == ["ann", "bob"]
    (axes,) = rtfront.plot_vowels("found.csv").axes
    assert len(axes.collections[0].get_offsets()) == len(vowels)


def test_adapt_learns_from_rows_that_have_only_a_time(cli):
    shutil.copy(Path(__file__).parents[1] / "stored/speech.wav", "a.wav")
    cli("analyze", "a.wav", "--consonants", "-o", "found.csv")
    with review_of("found.csv") as review:
        for token in range(len(review.tokens)):
            [(f1, f2, f3)] = review.values(token)
            review.keep(token, ReviewedFormants([(f1, round(f2 * 0.9), f3)]))
    result = rtfront.adapt("found.reviewed.csv")
    assert result.rows == len(review.tokens)
    # It hears what `analyze` heard, so what was accepted is about right already.
    assert result.before["f1"] < 20 and result.after["f2"] < result.before["f2"] / 2
    errors = {"f1": 0.2, "f2": 150}, {"f1": 0.9, "f2": 9}
    assert "did not help" not in str(replace(result, before=errors[0], after=errors[1]))
    assert "did not help" in str(replace(result, before=errors[1], after=errors[0]))


def test_a_landmarks_decision_holds_when_analyze_runs_with_other_options(cli):
    shutil.copy(Path(__file__).parents[1] / "stored/speech.wav", "a.wav")
    cli("analyze", "a.wav", "-o", "found.csv")
    with review_of("found.csv") as review:
        review.keep(0, with_f2(review, 0, 1111))
        review.reject(1)
    for options in (["--whole-vowels"], ["--phones"], []):
        cli("analyze", "a.wav", *options, "-o", "found.csv")
        assert cli("review", "found.csv", "--apply").err.startswith("2 of")
        rows = [row for row in rtfront.normalize("found.reviewed.csv") if row["review"]]
        assert [(r["review"], r["f2"]) for r in rows] == [("corrected", 1111), ("rejected", None)]


def test_a_correction_stays_in_a_column_that_is_named_like_a_side_value(study):
    Path("a.csv").write_text("file,start,end,f1_middle,f2_middle,f3_middle\na.wav,0,1,300,900,2500")
    with review_of("a.csv") as review:
        review.keep(0, ReviewedFormants([(333, 999, 2555)]))
    assert [read_csv("a.reviewed.csv")[0][f"f{n}_middle"] for n in (1, 2, 3)] == [
        "333",
        "999",
        "2555",
    ]


def test_a_vowels_offset_is_not_taken_for_the_recordings(study):
    Path("a.csv").write_text("file,channel,onset,offset,f1,f2\ncorpus/ann/list.wav,1,1,1.2,300,900")
    review = Review(Path("a.csv"), columns=["start=onset", "end=offset"])
    heard = np.frombuffer(Examiner(review).examine(0).sound, "<i2")[:16000]
    assert np.corrcoef(heard, soundfile.read("corpus/ann/list.wav")[0][8000:24000])[0, 1] > 0.999


@pytest.mark.parametrize("points", [(1, 2, 3), (0, 1, 2), (0.2, 0.5, 0.8)])
def test_points_that_are_not_in_percent_are_refused(cli, points):
    names = ("file", "start", "end", "vowel", "f1", "f2")
    rows = [{name: row[name] for name in names} for row in read_csv("vowels.csv")]
    write_csv("a.csv", [row | {"point": points[n % 3]} for n, row in enumerate(rows)])
    for command in (["review", "--apply"], ["plot"]):
        assert "--column point=" in cli(*command, "a.csv").err
    assert cli("review", "a.csv", "--apply", "--column=point=").status == 0
