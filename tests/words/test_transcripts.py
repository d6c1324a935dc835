"""Transcripts as people have them."""

import math

import pytest

from rtfront import InputError
from rtfront.edges.labels.transcripts import read_transcript
from rtfront.edges.tables.formats import interval_textgrid

SRT = (
    "1\n00:00:00,000 --> 00:00:01,500\n<i>Hello,</i>\nthere.\n\n"
    "2\n00:00:02,000 --> 00:00:03,000\n42\n"
)
VTT = (
    "WEBVTT - a talk\nKind: captions\n\nNOTE not said\n\nintro\n"
    "00:00.000 --> 00:01.500 align:start\n"
    "Hello<00:00:00.500><c> there</c>&nbsp;\n\n00:02.000 --> 00:03.000\n[Music] 42\n"
)
ROLLING = (
    "WEBVTT\n\n00:00.000 --> 00:02.000 align:start line:0%\n \nHello<00:00.500><c> there</c>\n\n"
    "00:02.000 --> 00:02.010\nHello there\n \n\n00:02.010 --> 00:04.000\nHello there\n42\n\n"
    "00:04.000 --> 00:04.010\n42\n \n"
)


def read(tmp_path, name, content, encoding="utf-8"):
    (path := tmp_path / name).write_bytes(content.encode(encoding))
    [passage] = read_transcript(path)
    assert (passage.start, passage.end) == (0, math.inf)
    return [word.text for word in passage.words], passage.speakers


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "Hello, there.\n\n42!"),
        ("a.LAB", "Hello there 42"),
        ("a.srt", SRT),
        ("a.vtt", VTT),
        ("timit.txt", "0 46797 Hello there, 42.\n"),
        ("audacity.txt", "0.000000\t1.500000\tHello\n2.000000\t3.000000\tthere 42\n"),
        ("labels.txt", "0\t1.5\tHello there\n2\t3\t42\n"),
        ("whisper.txt", "[00:00.000 --> 00:01.500]  Hello there\n[00:02.000 --> 00:03.000]  42\n"),
        ("inline.txt", "00:00:00.000 --> 00:00:01.500 Hello there\n0:02.0 --> 0:03.0 42\n"),
        ("columns.txt", "start\tend\ttext\n0\t800\tHello there\n800\t3000\t42\n"),
        ("copied.txt", "0:00\nHello there #00:00:01-4#\n0:02\n42\n"),
        ("tight.srt", SRT.replace("\n\n", "\n")),
        ("doubled.srt", SRT.replace("\n", "\n\n")),
        ("rolling.vtt", ROLLING),
    ],
)
@pytest.mark.parametrize(("encoding", "end"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_every_form_gives_the_same_words(name, content, encoding, end, tmp_path):
    found = read(tmp_path, name, content.replace("\n", end), encoding)
    assert found == (["Hello", "there", "42"], ["", "", ""])


@pytest.mark.parametrize(
    "content",
    [
        "Ann: one\ntwo\nDr. Lee: three\n\nAnn:\nfour",
        "[00:00:01] Ann: one two\n00:03 Dr. Lee: three\nAnn (00:05): four",
        "0:01 --> 0:02\n<v Ann>one two</v>\n\n0:02 --> 0:03\n<v.loud Dr. Lee>three\n<v Ann>four",
        "1\n0:01,0 --> 0:02,0\n[Ann]: one two\n\n2\n0:02,0 --> 0:03,0\n[Dr. Lee]: three\nAnn: four",
        "Ann  0:01\none two\n\nDr. Lee  0:03\nthree\n\nAnn  1:00:05\nfour",
        "00:00:01 Ann\none two\n00:00:03 Dr. Lee\nthree\n00:00:05 Ann\nfour",
        "[Ann] 14:02:11\none two\n\n[Dr. Lee] 14:02:15\nthree\n\n[Ann] 14:02:19\nfour",
        "0:01 - 0:03 Ann: one two\n0:03 - 0:04 Dr. Lee: three\n0:04 - 0:05 ANN: four",
        "**Ann:** one two\n**Dr. Lee**: three\n**Ann:** four",
        "1. Ann (host): one two\n2. Dr. Lee : three\n3. Ann (host): four",
        ">> Ann: one two\n- Dr. Lee: three\n*Ann:\tfour",
        "Ann\tone two\nDr. Lee\tthree\nAnn\tfour",
        "Ann\t\t1.0\t3.0\tone two\nDr. Lee\t\t3.0\t4.0\tthree\nAnn\t\t4.0\t5.0\tfour",
    ],
)
def test_a_dialogue_names_its_speakers(content, tmp_path):
    words, speakers = read(tmp_path, "a.txt", content)
    assert (words, speakers) == (["one", "two", "three", "four"], ["Ann", "Ann", "Dr. Lee", "Ann"])


def test_a_colon_in_a_story_names_no_speaker(tmp_path):
    words, speakers = read(tmp_path, "a.txt", "It rained.\nHe said: no.\nShe said: yes.")
    assert len(words) == 8 and set(speakers) == {""}


def test_a_title_hides_no_dialogue_and_a_colon_in_a_turn_starts_no_other(tmp_path):
    _, speakers = read(tmp_path, "a.txt", "Tape\nAnn: one\nBob: two\nI said: no\nAnn: three")
    assert speakers == ["unknown", "Ann", "Bob", "Bob", "Bob", "Bob", "Ann"]


@pytest.mark.parametrize(
    "content",
    ["Title: Rain\nDate: May\nIt rained.", "0:01 Yes\n0:02 No\n0:03 Yes\n0:04 No", "a\tb\nc\td"],
)
def test_one_persons_text_has_no_speakers(content, tmp_path):
    words, speakers = read(tmp_path, "a.txt", content)
    assert len(words) >= 4 and set(speakers) == {""}


def test_a_sentence_that_is_said_again_is_no_rolling_caption(tmp_path):
    cues = "".join(f"{n}\n0:0{n},0 --> 0:0{n},9\nSay heed.\n\n" for n in range(1, 5))
    assert read(tmp_path, "a.srt", cues)[0] == ["Say", "heed"] * 4


def test_a_textgrid_has_a_tier_of_utterances_for_each_speaker(tmp_path):
    tiers = {
        "Ann": [(1, 2, "Hello there."), (2.1, 3, "And you?"), (3, 4, "[laughs]")],
        "Bob": [(2.8, 5, "Fine, thanks.")],
        "notes": [],
    }
    (path := tmp_path / "a.TextGrid").write_bytes(interval_textgrid(tiers, 6))
    found = [(p.speakers[0], len(p.words), p.start, p.end) for p in read_transcript(path)]
    assert found == [
        ("Ann", 2, 0.8, 2.05),
        ("Ann", 2, 2.05, 3.2),
        ("Bob", 2, pytest.approx(2.6), 5.2),
    ]
    assert [passage.speakers for passage in read_transcript(path, ["Bob"])] == [["", ""]]


def test_a_translation_is_not_taken_for_a_speaker(tmp_path):
    tiers = {"text": [(1, 2, "Guten Morgen")], "English": [(1, 2, "Good morning")]}
    (path := tmp_path / "a.TextGrid").write_bytes(interval_textgrid(tiers, 3))
    with pytest.raises(InputError, match="Name each with --tier"):
        read_transcript(path)


@pytest.mark.parametrize("content", ["", " \n", "[silence]", "WEBVTT\n\n0:01 --> 0:02\n♪\n"])
def test_a_transcript_without_words_is_refused(content, tmp_path):
    with pytest.raises(InputError, match=r"a\.txt has no words"):
        read(tmp_path, "a.txt", content)
