"""`measure` where a recording has words and no phones, and for its consonants."""

import json
from pathlib import Path

import numpy as np
import pytest
import soundfile

import rtfront
from tests.files.helpers import RATE, csv_rows, in_a_row, json_rows, vowel, write_textgrid

TEXT = "Every vowel has a shape of its own. Say heed, had, who'd."
REST = "Her father took the blue boat out at dawn. We see each sound as it goes by."


@pytest.fixture
def talk(cli, speech):
    Path("corpus/ann").mkdir(parents=True)
    soundfile.write("corpus/ann/talk.wav", speech, RATE)
    Path("corpus/ann/talk.txt").write_text(f"{TEXT}\n{REST}")
    return "corpus/ann/talk.wav"


def test_a_transcript_gives_what_its_alignment_would(cli, talk):
    assert cli("measure", "corpus", "-o", "vowels.csv").status == 0
    assert cli("align", "corpus", "-o", "aligned/").status == 0
    direct, stepwise = rtfront.measure("corpus"), rtfront.measure("corpus", "aligned")
    for name in ("speaker", "word", "label", "start", "end", "f1", "f2", "token"):
        assert [row[name] for row in direct] == [row[name] for row in stepwise]
    assert all(a["doubt"] >= b["doubt"] for a, b in zip(direct, stepwise, strict=True))
    by_word = {row["word"]: row for row in csv_rows(Path("vowels.csv").read_text())}
    assert (by_word["heed"]["vowel"], by_word["had"]["vowel"]) == ("IY", "AE")
    assert float(by_word["heed"]["f1"]) + 200 < float(by_word["had"]["f1"])
    record = json.loads(Path("vowels.csv.record.json").read_text())
    assert "aligned automatically" in record["methods"]
    assert cli("measure", talk, "corpus/ann/talk.txt").out == cli("measure", talk).out != ""


def test_a_doubtful_word_raises_its_vowels_doubt_and_a_guessed_one_is_named(cli, talk):
    text = f"{TEXT} {REST}".replace("father", "sozzim")
    Path("corpus/ann/talk.txt").write_text(text)
    (word,) = (word for word in rtfront.align(talk, text=text) if word.text == "sozzim")
    done = cli("measure", talk)
    doubts = [row["doubt"] for row in json_rows(done.out) if row["word"] == "sozzim"]
    assert min(doubts) >= 1 - word.confidence - 1e-5 > 0.01
    assert "can correct them): sozzim" in done.err


def test_utterances_in_a_textgrid_with_a_tier_for_each_speaker(talk, speech):
    words = rtfront.align(talk, text=f"{TEXT} {REST}")
    turn, end = words[len(TEXT.split())].start - 0.05, len(speech) / RATE
    tiers = [
        ("Ann", [(0, turn, TEXT)]),
        ("Bob", [(turn, end, REST)]),
        ("style", [(0, end, "read")]),
    ]
    write_textgrid(Path("corpus/ann/talk.TextGrid"), tiers, end)
    rows = rtfront.measure(talk, extra_tiers="style")
    assert {(row["speaker"], row["time"] > turn) for row in rows} == {("Ann", False), ("Bob", True)}
    assert {row["style"] for row in rows} == {"read"}
    assert all(row["time"] > turn for row in rtfront.measure(talk, tier="Bob"))


def test_one_speaker_of_an_interview_is_chosen_by_name(cli, talk):
    text = f"Date: 3 November\n\nAnn  0:00\n{TEXT}\n\nBob  0:05\n{REST}\nAnn  0:11\n[laughs]"
    Path("corpus/ann/talk.txt").write_text(text)
    rows = rtfront.measure(talk)
    assert {row["speaker"] for row in rows} == {"Ann", "Bob"}
    chosen = [row["token"] for row in rtfront.measure(talk, tier="Bob")]
    assert chosen == [row["token"] for row in rows if row["speaker"] == "Bob"]
    assert "Date - " not in cli("align", talk, "--format", "textgrid").out
    assert "no speaker 'Eve'. Choose from 'Ann', 'Bob'" in cli("align", talk, "--tier", "Eve").err


def test_what_stands_above_interviews_is_nobody_to_normalize(cli, speech):
    for one, other in (("Ann", "Bob"), ("Eve", "Max")):
        soundfile.write(f"{one}.wav", np.tile(speech, 2), RATE)
        turns = f"{one}: {TEXT}\n{other}: {REST}\n" * 2
        Path(f"{one}.txt").write_text(f"Transcript\nDate: November\n{turns}")
    rows = rtfront.measure(".", normalize="lobanov")
    assert {row["speaker"] for row in rows} == {"Ann", "Bob", "Eve", "Max"}


@pytest.mark.parametrize(("start", "offset"), [(100, None), (0, -100)])
def test_utterances_on_another_clock(talk, speech, start, offset):
    words = rtfront.align(talk, text=f"{TEXT} {REST}")
    turn, end = words[len(TEXT.split())].start - 0.05, 100 + len(speech) / RATE
    first, second = (100, 100 + turn), (100 + turn, end)
    tiers = [
        ("Ann ", [(*first, TEXT)]),
        ("Bob", [(*second, REST)]),
        ("style", [(*first, "list"), (*second, "story")]),
    ]
    write_textgrid(Path("corpus/ann/talk.TextGrid"), tiers, end, start=start)
    rows = rtfront.measure(talk, extra_tiers="style", offset=offset)
    found = {(row["speaker"], row["style"], row["time"] + row["offset"] > turn) for row in rows}
    assert found == {("Ann", "list", False), ("Bob", "story", True)}


def test_notes_beside_a_sound_are_refused(cli, talk):
    Path("corpus/ann/talk.txt").write_text("Recorded on Tuesday, with the window open. Check gain.")
    done = cli("measure", talk)
    assert (done.status, done.out) == (1, "") and "talk.txt" in done.err


def test_the_consonants_of_a_transcript(cli, talk):
    rows = json_rows(cli("measure", talk, "--consonants").out)
    by_label = {(row["word"], row["label"]): row for row in rows}
    sh, s, t = by_label["shape", "SH"], by_label["see", "S"], by_label["took", "T"]
    assert 2000 < sh["centre_of_gravity"] < s["centre_of_gravity"] and s["vot"] is None
    assert t["start"] - 0.02 < t["release"] < t["end"] and 0.02 < t["vot"] < 0.15
    assert (t["ipa"], t["manner"], by_label["own", "N"]["manner"]) == ("t", "stop", "nasal")
    assert len(rows) + len(rtfront.measure(talk)) == sum(
        len(word.phones) for word in rtfront.align(talk, text=f"{TEXT} {REST}")
    )


@pytest.mark.parametrize("labels", ["ʃ a tʰ a m", "SH AA1 T AA1 M", "S a t_h a m", "sh a1 t a1 m"])
def test_consonants_have_the_values_of_their_own_channel_on_the_textgrids_clock(cli, labels):
    rng = np.random.default_rng(0)
    stop = np.r_[np.zeros(2400), rng.normal(0, 0.1, 80), rng.normal(0, 0.01, 720)]
    sound = np.r_[rng.normal(0, 0.03, 3200), vowel("a"), stop, vowel("a"), np.zeros(3200)]
    soundfile.write("a.wav", np.c_[0 * sound, sound], RATE, "FLOAT")
    phones = [(start + 7, end + 7, label) for start, end, label in in_a_row(*labels.split())]
    write_textgrid(Path("a.TextGrid"), [("phones", phones)], 8, start=7)
    fricative, plosive, nasal = rtfront.measure("a.wav", consonants=True)
    expected = rtfront.fricative_moments(sound, RATE, 0, 0.2)
    assert fricative["centre_of_gravity"] == pytest.approx(expected.centre_of_gravity, abs=1)
    assert plosive["release"] == pytest.approx(7.55, abs=0.003)
    assert plosive["vot"] == pytest.approx(0.05, abs=0.012) and plosive["spread"] > 0
    assert (nasal["manner"], nasal["vot"], nasal["spread"]) == ("nasal", None, None)
    assert "--dct is for vowels" in cli("measure", "a.wav", "--consonants", "--dct", 3).err


@pytest.mark.parametrize(
    ("after", "has_lag"), [("s", False), ("k", False), ("h", True), ("l", True), ("ʁ", True)]
)
def test_the_voice_after_another_obstruent_is_not_a_stops(cli, after, has_lag):
    hiss = np.random.default_rng(0).normal(0, 0.01, 1280) * np.repeat([10, 1], [80, 1200])
    soundfile.write("a.wav", np.r_[vowel("a"), np.zeros(1600), hiss, vowel("a")], RATE)
    phones = [(0, 0.2, "ɑ"), (0.2, 0.32, "t"), (0.32, 0.38, after), (0.38, 0.58, "ɑ")]
    write_textgrid(Path("a.TextGrid"), [("phones", phones)], 0.58)
    stop = rtfront.measure("a.wav", consonants=True)[0]
    assert stop["release"] == pytest.approx(0.3, abs=0.003)
    assert stop["vot"] == stop["lag"] == (pytest.approx(0.08, abs=0.012) if has_lag else None)
