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
    ],
)
def test_a_dialogue_names_its_speakers(content, tmp_path):
    words, speakers = read(tmp_path, "a.txt", content)
    assert (words, speakers) == (["one", "two", "three", "four"], ["Ann", "Ann", "Dr. Lee", "Ann"])


def test_a_colon_in_a_story_names_no_speaker(tmp_path):
    words, speakers = read(tmp_path, "a.txt", "It rained.\nHe said: no.\nShe said: yes.")
    assert len(words) == 8 and set(speakers) == {""}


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
