"""What `measure` adds for a study: ids, doubt, trajectories, tiers, Praat's files and a record."""

import json
import shutil
from pathlib import Path

import numpy as np
import parselmouth
import pytest
import soundfile
from scipy.signal import resample_poly

import rtfront
from rtfront.edges.corpus.points import percentages
from rtfront.edges.study.review import ReviewedFormants, open_review
from tests import sounds
from tests.files.helpers import in_a_row, write_pair, write_textgrid
from tests.study.helpers import HOSTILE, VOWELS, read_csv, write_csv


def test_a_token_keeps_its_id_wherever_and_however_it_is_measured(study):
    ids = [row["token"] for row in read_csv("vowels.csv")]
    assert ids[::3] == ids[1::3] and len(set(ids)) == 40
    Path("corpus/bob").rename("moved")
    rows = rtfront.measure(study / "moved", vowels="u", points=30, speaker="file")
    assert [row["token"] for row in rows] == ids[66::12]


def test_ids_are_those_that_stored_decisions_hold():
    stored = Path(__file__).parents[1] / "stored"
    assert [row["token"] for row in rtfront.measure(stored / "speech.wav")[:2]] == [
        "tryl3yvwwymz",
        "tokt6hofthmr",
    ]


def test_copies_of_a_recording_have_ids_of_their_own(study):
    shutil.copytree("corpus/ann", "corpus/ann2")
    assert len({row["token"] for row in rtfront.measure("corpus")}) == 60


def test_a_mislabelled_vowel_is_the_most_doubtful_and_a_silent_one_more_so(study):
    samples, rate = soundfile.read("corpus/bob/list.wav")
    samples[:3200], samples[3200:6400] = sounds.vowel(0.2, VOWELS["a"], 110), 0
    soundfile.write("corpus/bob/list.wav", samples, rate)
    doubts = np.array([row["doubt"] for row in rtfront.measure("corpus")])
    assert list(np.argsort(-doubts)[:2]) == [21, 20] and doubts[21] == 1 and doubts.min() >= 0


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("10:90:20", (10, 30, 50, 70, 90)),
        ("5, 20 : 30 : 4%", (5, 20, 24, 28)),
        ("2:2.3:.1", (2, 2.1, 2.2, 2.3)),
    ],
)
def test_points_may_be_a_range(text, points):
    assert percentages(text) == points


@pytest.mark.parametrize(
    "text", ["10:90", "90:10:10", "0:100:0", "0:100:1e-9", "10:110:10", "1:inf:1"]
)
def test_a_bad_range_is_refused(text):
    with pytest.raises(rtfront.InputError, match="first:last:step"):
        percentages(text)


@pytest.mark.parametrize("rate", [16000, 44100])
def test_the_dct_tells_a_glides_mean_and_its_movement(tmp_path, rate):
    glide = sounds.vowel(0.3, VOWELS["ai"])
    soundfile.write(tmp_path / "a.wav", resample_poly(np.pad(glide, 1600), rate, 16000), rate)
    write_textgrid(tmp_path / "a.TextGrid", [("phones", [(0.1, 0.4, "AY1")])], 0.5)
    (row,) = rtfront.measure(tmp_path / "a.wav", dct=3)
    assert row["f2_dct0"] * np.sqrt(2) == pytest.approx((1200 + 2050) / 2, rel=0.03)
    # A line that rises by d has -2d/π² as its first coefficient.
    assert row["f2_dct1"] == pytest.approx(-2 * 850 / np.pi**2, rel=0.15)
    assert row["f1_dct1"] == pytest.approx(2 * 340 / np.pi**2, rel=0.2)
    assert abs(row["f2_dct2"]) < 20 and "f2_dct3" not in row


def test_normalizing_while_measuring_equals_normalizing_the_table(study):
    methods = ["nearey", "bark", "lobanov"]
    some = rtfront.measure("corpus", points="20:80:30", vowels="u", normalize=methods)
    later = [row for row in rtfront.normalize("vowels.csv", methods) if row["vowel"] == "u"]
    for column in (f"f2_{method}" for method in methods):
        assert [row[column] for row in some] == pytest.approx([row[column] for row in later])


def test_other_tiers_come_along_as_columns(tmp_path):
    path = write_pair(tmp_path / "talk.wav")
    tiers = [
        ("Ann - phones", in_a_row("IY1", "", "UW1")),
        ("Bob - phones", in_a_row("", "AA1")),
        ("style", [(0, 0.4, "casual"), (0.4, 0.6, HOSTILE)]),
        ("Bob - style", [(0, 0.6, "reading")]),
        ("stress", [(0, 0.2, "focus")]),
    ]
    write_textgrid(path.with_suffix(".TextGrid"), tiers, 0.6)
    rows = rtfront.measure(path, extra_tiers=["style", "stress"])
    assert [(row["style"], row["stress"], row["stress_tier"]) for row in rows] == [
        ("casual", 1, "focus"),
        ("reading", 1, ""),
        (HOSTILE, 1, ""),
    ]
    with pytest.raises(rtfront.InputError, match=r"No TextGrid has an interval tier 'stile'"):
        rtfront.measure(path, extra_tiers="stile")


def test_praat_opens_the_tracks_and_its_edits_are_kept(cli):
    assert cli("measure", "corpus", "--vowels", "a,ai", "--formant-files", "tracks").status == 0
    formant = parselmouth.read("tracks/bob/list.Formant")
    assert (formant.xmin, formant.xmax) == (0, 4)
    assert formant.get_value_at_time(2, 0.3) == pytest.approx(1200, rel=0.06)
    assert formant.get_value_at_time(2, 0.76) - formant.get_value_at_time(2, 0.64) > 400
    assert np.isnan(formant.get_value_at_time(1, 0.1))
    formant.save("tracks/bob/list.Formant")
    assert "--overwrite" in cli("measure", "corpus", "--formant-files", "tracks").err


def test_the_record_names_what_made_the_table(study):
    record = json.loads(Path("vowels.csv.record.json").read_text())
    (step,) = record["steps"]
    assert step["settings"]["points"] == [20, 50, 80] and len(step["model"]["sha256"]) == 64
    assert record["inputs"]["corpus/ann/list.wav"] == "corpus/ann/list.TextGrid"
    for words in ("40 vowels of 2 speakers", "20%, 50% and 80%", f"rtfront {step['rtfront']}"):
        assert words in record["methods"]


def test_decisions_survive_a_new_run_from_another_folder(cli, monkeypatch):
    with open_review(Path("vowels.csv"), None, False) as review:
        review.reject(0)
        review.keep(
            1, ReviewedFormants([(700, 1111, 2900)] * 3, "Measured", [(700, 1111, 2900)] * 20)
        )
    monkeypatch.chdir("corpus")
    again = ("--points=50,60", "--dct=2", "--normalize=nearey", "-o", "../vowels.csv")
    assert cli("measure", ".", *again).status == 0
    monkeypatch.chdir("..")
    with open_review(Path("vowels.csv"), None, False) as review:
        # Nobody has seen the new point.
        assert [review.verdict(0), review.verdict(1)] == ["rejected", ""]
        assert review.inputs.find("ann/list.wav")
    rows = read_csv("vowels.reviewed.csv")
    assert [row["review"] for row in rows[:5]] == [*["rejected"] * 2, *["corrected"] * 2, ""]
    assert (
        rows[2]["f2"] == rows[3]["f2"] == "1111"
        and rows[0]["f1_nearey"] == rows[0]["f1_dct0"] == ""
    )
    assert float(rows[2]["f2_dct0"]) == pytest.approx(1111 / np.sqrt(2), abs=0.01)
    assert float(rows[2]["f2_nearey"]) / float(rows[2]["f1_nearey"]) == pytest.approx(1111 / 700)


def test_adapt_learns_from_the_reviewed_rows_alone(study):
    with open_review(Path("vowels.csv"), None, False) as review:
        for token in range(8):
            review.keep(
                token,
                ReviewedFormants([(f1, f2 * 1.05, f3) for f1, f2, f3 in review.values(token)]),
            )
        review.reject(8)
    adapted = rtfront.adapt("vowels.reviewed.csv")
    assert adapted.rows == 24 and adapted.after["f2"] < adapted.before["f2"] / 2


def test_a_corrected_table_that_was_edited_is_kept(cli):
    assert cli("review", "vowels.csv", "--apply").status == 0
    write_csv("vowels.reviewed.csv", read_csv("vowels.reviewed.csv")[:5])
    assert "--overwrite" in cli("review", "vowels.csv", "--apply").err
    assert len(read_csv("vowels.reviewed.csv")) == 5
    assert "Review that" in cli("review", "vowels.reviewed.csv").err
