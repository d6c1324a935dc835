"""Decisions, and the corrected table that they give."""

import json
import shutil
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
