import shlex
from pathlib import Path

import numpy as np
import pandas
import pytest
import soundfile

import rtfront
from tests.files.helpers import (
    FORMANTS,
    RATE,
    csv_rows,
    in_a_row,
    json_rows,
    vowel,
    write_pair,
    write_textgrid,
)


def assert_qualities(rows, qualities):
    found = np.array([[row["f1"], row["f2"]] for row in rows])
    assert found == pytest.approx(np.array([FORMANTS[q][:2] for q in qualities]), rel=0.12)


def measure(tmp_path, samples, tiers, end, start=0, **settings):
    soundfile.write(tmp_path / "a.wav", samples, RATE)
    write_textgrid(tmp_path / "a.TextGrid", tiers, end, start=start)
    return rtfront.measure(tmp_path / "a.wav", **settings)


def test_known_formants_come_back_in_a_table(cli):
    write_pair(Path("a.wav"))
    rows = json_rows(cli("measure", "a.wav", "--textgrid", "a.TextGrid").out)
    assert rows == rtfront.measure("a.wav")
    assert_qualities(rows, "iau")
    table = pandas.DataFrame(rows)
    assert table.f0.tolist() == pytest.approx([120] * 3, rel=0.03)
    assert (table.f1_uncertainty > 0).all()
    columns = ["label", "vowel", "stress", "previous", "next", "start", "end", "duration", "time"]
    assert table.loc[1, columns].tolist() == ["AA1", "AA", 1, "IY1", "UW0", 0.2, 0.4, 0.2, 0.3]


def test_points_follow_a_diphthong(tmp_path):
    glide = np.r_[vowel("a"), vowel("i")]
    rows = measure(tmp_path, glide, [("phones", [(0, 0.4, "aɪ")])], 0.4, points=[5, 20, 80, 95])
    assert [row["time"] for row in rows] == [0.02, 0.08, 0.32, 0.38]
    assert_qualities(rows, "aaii")


def test_a_short_vowel_a_silent_one_and_one_past_the_end_keep_their_rows(tmp_path):
    samples = np.r_[vowel("a"), np.zeros(3200), vowel("i")]
    phones = [(0.1, 0.108, "a"), (0.26, 0.34, "o"), (0.4, 0.63, "i"), (0.63, 0.7, "u")]
    short, silent, last, beyond = measure(tmp_path, samples, [("phones", phones)], 0.7, offset=0)
    assert_qualities([short, last], "ai")
    assert silent["f1"] is None and beyond["f1"] is None


def test_a_textgrid_of_a_longer_sound_is_refused(tmp_path):
    with pytest.raises(rtfront.InputError, match=r"lasts 6 s, but .* lasts 0.2 s"):
        measure(tmp_path, vowel("a"), [("phones", [(5, 5.2, "a")])], 6)


def test_an_extract_that_kept_its_times(tmp_path):
    phones = [(10, 10.2, "u"), (10.2, 10.4, "i")]
    rows = measure(tmp_path, np.r_[vowel("u"), vowel("i")], [("phones", phones)], 10.4, start=10)
    assert [row["start"] for row in rows] == [10, 10.2]
    assert_qualities(rows, "ui")


def test_speakers_who_overlap_are_measured_on_their_own_channels(tmp_path):
    silence = np.zeros(3200)
    ann, bob = (
        np.r_[vowel("i", f0=150), vowel("i", f0=150), silence],
        np.r_[silence, vowel("a"), vowel("a")],
    )
    stereo = np.stack([bob + 0.02 * ann, ann + 0.02 * bob], axis=1)
    tiers = [("Ann - phones", in_a_row("i", "i")), ("Bob - phones", in_a_row("", "a", "a"))]
    rows = sorted(measure(tmp_path, stereo, tiers, 0.6), key=lambda row: row["speaker"])
    assert_qualities(rows, "iiaa")


def test_vowels_far_into_a_long_recording(tmp_path):
    qualities = "iau" * 100
    samples = np.tile(np.concatenate([vowel(q) for q in "iau"]), 100)
    assert_qualities(measure(tmp_path, samples, [("phones", in_a_row(*qualities))], 60), qualities)


def test_lobanov_is_by_speaker_across_files(tmp_path):
    for name, scale in [("ann/1", 1.15), ("ann/2", 1.1), ("bob/1", 1), ("bob/2", 0.95)]:
        write_pair(tmp_path / f"{name}.wav", scale=scale)
    table = pandas.DataFrame(rtfront.measure(tmp_path, normalize="lobanov"))
    assert table.speaker.tolist() == ["ann"] * 6 + ["bob"] * 6
    for formant in ("f1", "f2", "f3"):
        expected = table.groupby("speaker")[formant].transform(lambda f: (f - f.mean()) / f.std())
        assert table[f"{formant}_lobanov"].tolist() == pytest.approx(expected.tolist())


@pytest.mark.parametrize(
    ("rule", "speakers"),
    [
        (None, ["s2_b", "x"]),
        ("file", ["s2_b", "x/s1_a"]),
        ("folder", ["all", "x"]),
        (r"(s\d)_[ab]", ["s2", "s1"]),
    ],
)
def test_who_the_speaker_is(tmp_path, rule, speakers):
    write_pair(tmp_path / "all/x/s1_a.wav")
    write_pair(tmp_path / "all/s2_b.wav")
    assert [r["speaker"] for r in rtfront.measure(tmp_path / "all", speaker=rule)[::3]] == speakers


def test_textgrids_in_a_folder_of_their_own(cli):
    for sound, grid, label in [
        ("ann/1", "ann/1.TextGrid", "i"),
        ("bob/1", "bob/1.textgrid", "y"),
        ("bob/é", "e\u0301.TextGrid", "e"),
    ]:
        path = write_pair(Path(f"sounds/{sound}.wav"), [label])
        Path("aligned", grid).parent.mkdir(parents=True, exist_ok=True)
        path.with_suffix(".TextGrid").rename(Path("aligned", grid))
    write_pair(Path("sounds/cy/1.wav"))
    done = cli("measure", "sounds", "--textgrid", "aligned")
    assert [row["label"] for row in json_rows(done.out)] == ["i", "y", "e"]
    assert done.status == 1 and "1.wav has no TextGrid" in done.err


@pytest.mark.parametrize("part", ["sounds/bob", "sounds/bob/1.wav"])
def test_a_part_of_a_corpus_never_gets_another_speakers_textgrid(tmp_path, part):
    for speaker, label in [("ann", "i"), ("bob", "y")]:
        sound = write_pair(tmp_path / f"sounds/{speaker}/1.wav", [label])
        (tmp_path / "aligned" / speaker).mkdir(parents=True)
        sound.with_suffix(".TextGrid").rename(tmp_path / f"aligned/{speaker}/1.TextGrid")
    assert [row["label"] for row in rtfront.measure(tmp_path / part, tmp_path / "aligned")] == ["y"]
    (tmp_path / "aligned/bob/1.TextGrid").unlink()
    with pytest.raises(rtfront.InputError, match="no TextGrid"):
        rtfront.measure(tmp_path / part, tmp_path / "aligned")


@pytest.mark.parametrize(
    ("points", "meant"), [(50, [50]), ("50", [50]), ("20%, 80%", [20, 80]), ([50, 50], [50])]
)
def test_points_as_python_callers_give_them(tmp_path, points, meant):
    rows = rtfront.measure(write_pair(tmp_path / "a.wav", ["i"]), points=points, tier=None)
    assert [row["point"] for row in rows] == meant


def test_labels_and_names_stay_text_in_a_spreadsheet(cli):
    write_pair(Path("=1+1.wav"), ['=HYPERLINK("x","y")', "@", "-2+3"])
    (row,) = csv_rows(cli("measure", "=1+1.wav", "--vowels", "@", "--format", "csv").out)
    texts = [row[column] for column in ("file", "speaker", "previous", "label", "next")]
    assert texts == ["'=1+1.wav", "'=1+1", '\'=HYPERLINK("x","y")', "@", "'-2+3"]


def test_a_shell_pattern_may_name_the_textgrids_too(cli):
    write_pair(Path("a.wav"))
    assert cli("measure", "a.TextGrid", "a.wav").out == cli("measure", "a.wav").out != ""
    assert "as --textgrid" in cli("measure", "a.wav", "b.TextGrid").err


def test_it_says_what_it_took_for_vowels(cli):
    soundfile.write("a.wav", np.r_[vowel("i"), np.zeros(3200), vowel("u")], RATE)
    write_textgrid(Path("a.TextGrid"), [("phones", in_a_row("IY1", "V2", "UW0"))], 0.6)
    assert "arpabet. Measured: IY UW. Not known, and left out: V2." in cli("measure", "a.wav").err


@pytest.mark.parametrize(
    ("labels", "odd"),
    [
        ("IY1 V2 UW0", "V2"),
        ("ii xx aa", "xx"),  # Korean
        ("aa vv ii", "vv"),
        ("aa yv ii", "yv"),
        ("I 5 @", "5"),  # CELEX
        ("I # @", "#"),
        ("i1 ma3 u4", "ma3"),
        ("ɛ ы u", "ы"),
        ("i [a] u", "[a]"),
    ],
)
def test_a_label_that_would_be_left_out_and_sounds_like_a_vowel_stops_the_run(cli, labels, odd):
    write_pair(Path("a.wav"), labels.split())
    done = cli("measure", "a.wav")
    assert (done.status, done.out) == (1, "") and f"{odd!r}. Choose another" in done.err
    cure = shlex.split(done.err[done.err.index("--vowels") :])
    assert [row["label"] for row in json_rows(cli("measure", "a.wav", *cure).out)] == labels.split()


def test_consonants_alone_that_sound_like_vowels_stop_it_too(tmp_path):
    sound = np.r_[np.zeros(3200), vowel("a"), np.zeros(3200)]
    with pytest.raises(rtfront.InputError, match=r"sound like vowels.*--vowels v$"):
        measure(tmp_path, sound, [("phones", in_a_row(*"cvc"))], 0.6)


@pytest.mark.parametrize("letter", "vwx")
def test_a_consonants_letter_that_stands_for_a_vowel_stops_it_too(tmp_path, letter):
    sound = np.r_[vowel("i"), np.zeros(3200), vowel("u"), np.zeros(3200)]
    with pytest.raises(rtfront.InputError, match=f"sound like vowels.*--vowels i,{letter}$"):
        measure(tmp_path, sound, [("phones", in_a_row("i", "t", letter, "t"))], 0.8)
    # Labelled alone, for a study of consonants, it is one.
    alone = [("phones", in_a_row("", "", letter, ""))]
    assert [row["label"] for row in measure(tmp_path, sound, alone, 0.8, consonants=True)] == [
        letter
    ]


def test_one_odd_token_makes_no_vowel_of_a_consonant(tmp_path):
    for name, labels in enumerate(["i w u", "i w u", "t w t"]):
        write_pair(tmp_path / f"{name}.wav", labels.split())
    assert [row["label"] for row in rtfront.measure(tmp_path)] == list("iuiu")


def test_arpabets_y_is_a_glide_however_it_sounds(tmp_path):
    assert len(rtfront.measure(write_pair(tmp_path / "a.wav", ["y", "aa", "uw"]))) == 2


def test_a_syllabic_fricative_alone_is_no_vowel_and_no_error(tmp_path):
    assert measure(tmp_path, vowel("i"), [("phones", in_a_row("z̩"))], 0.2) == []


def test_a_point_tier_says_where_to_measure(cli):
    write_pair(Path("a.wav"))
    points = {0.07: "FLEECE", 0.31: "", 0.52: "UW1"}
    write_textgrid(Path("a.TextGrid"), [("words", [(0, 0.4, "he")]), ("targets", points)], 0.6)
    assert "Name each with --tier" in cli("measure", "a.wav").err
    rows = json_rows(cli("measure", "a.wav", "--tier", "targets").out)
    assert_qualities(rows, "iau")
    assert {row["time"]: row["label"] for row in rows} == points
    assert [(row["word"], row["duration"]) for row in rows[1:]] == [("he", None), ("", None)]
    assert "Leave out --points" in cli("measure", "a.wav", "--tier", "targets", "--points", 20).err
    write_textgrid(Path("a.TextGrid"), [("targets", points)], 0.6)
    assert [row["time"] for row in rtfront.measure("a.wav", vowels="FLEECE")] == [0.07]


def test_each_file_needs_only_one_of_the_tiers_that_are_named(cli):
    for name in "ab":
        write_pair(Path(f"all/{name}.wav"))
        write_textgrid(Path(f"all/{name}.TextGrid"), [(name, in_a_row(*"iau"))], 0.6)
    assert_qualities(json_rows(cli("measure", "all", "--tier", "a", "--tier", "b").out), "iau" * 2)
    assert "has a tier 'c'" in cli("measure", "all", "--tier", "a", "--tier", "c").err


def test_lexical_sets_are_not_taken_for_a_transcript(tmp_path):
    for name, labels in [("a", ["FLEECE", "PALM"]), ("b", ["", "PALM", "GOOSE"])]:
        sound = write_pair(tmp_path / f"{name}.wav")
        write_textgrid(sound.with_suffix(".TextGrid"), [("sets", in_a_row(*labels))], 0.6)
    assert_qualities(rtfront.measure(tmp_path, tier="sets", vowels="FLEECE"), "i")


def test_names_that_could_not_be_said_in_their_intervals_are_no_transcript(cli):
    write_pair(Path("a.wav"))
    sets = [(0.05, 0.15, "FLEECE"), (0.25, 0.35, "PALM"), (0.45, 0.55, "GOOSE")]
    write_textgrid(Path("a.TextGrid"), [("sets", sets)], 0.6)
    assert "Name each with --tier" in cli("measure", "a.wav").err
    assert "List the vowels with --vowels" in cli("measure", "a.wav", "--tier", "sets").err


@pytest.mark.parametrize("note", ["ok", "hm", "a", "check this"])
def test_a_tier_of_notes_is_not_taken_for_the_phones(cli, note):
    write_pair(Path("a.wav"))
    tiers = [("segments", in_a_row("C0", "V0", "C1")), ("notes", in_a_row(note))]
    write_textgrid(Path("a.TextGrid"), tiers, 0.6)
    assert "are the phones. Name each with --tier" in cli("measure", "a.wav").err
    assert_qualities(rtfront.measure("a.wav", vowels="V0", tier="segments"), "a")
    if note != "a":
        assert_qualities(rtfront.measure("a.wav", vowels="V0"), "a")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--vowels", "o"], "'AA1', 'IY1', 'UW0'"),
        (["--tier", "x"], "Its tiers: 'phones'"),
        (["--points", "0.2,0.8"], "percentages"),
        (["--points", "half"], "percentages"),
        (["--speaker", "("], "regular expression"),
        (["--channel", "2"], "channel 2"),
        (["--textgrid", "a.wav"], "not a whole TextGrid"),
        (["-o", "a.xlsx"], "no .xlsx files"),
        (["-o", "a.TextGrid"], "Name a .csv"),
        (["-o", "a.TextGrid", "--format", "csv"], "TextGrid's name"),
    ],
)
def test_a_mistake_gets_one_line(cli, arguments, message):
    write_pair(Path("a.wav"))
    done = cli("measure", "a.wav", *arguments)
    assert done.status != 0 and done.out == ""
    assert message in done.err and done.err.count("\n") == 1
