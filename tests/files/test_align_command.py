"""`rtfront align`, as a user runs it."""

import csv
import io

import numpy as np
import parselmouth
import pytest
import soundfile

from rtfront.edges.labels.textgrids import read_textgrid
from tests.files.helpers import RATE, write_textgrid

FIRST = "Every vowel has a shape of its own. Say heed, had, who'd."
SECOND = "Her father took the blue boat out at dawn. We see each sound as it goes by."


def tiers(path):
    return {t.name: [i for i in t.intervals if i.label] for t in read_textgrid(path).tiers}


def labels(intervals):
    return " ".join(interval.label for interval in intervals)


@pytest.fixture
def talk(speech, tmp_path):
    (tmp_path / "corpus/ann").mkdir(parents=True)
    soundfile.write(path := tmp_path / "corpus/ann/talk.wav", speech, RATE)
    return path


def test_a_folder_becomes_textgrids_as_the_montreal_aligner_writes_them(
    cli, talk, speech, tmp_path
):
    talk.with_suffix(".txt").write_text(f"{FIRST} [laughs] {SECOND.replace('boat', 'boate')}")
    run = cli("align", "corpus", "-o", "aligned/")
    assert run.status == 0 and "Guessed" in run.err and run.err.split()[-1] == "boate"
    found = tiers(path := tmp_path / "aligned/ann/talk.TextGrid")
    assert list(found) == ["words", "phones"]
    assert labels(found["words"][:3]) == "every vowel has" and len(found["words"]) == 29
    assert "SH EY1 P" in labels(found["phones"])
    assert {w.start for w in found["words"]} <= {phone.start for phone in found["phones"]}
    assert parselmouth.read(str(path)).xmax == pytest.approx(len(speech) / RATE)


def test_rows_have_each_phones_score_and_the_words_that_were_not_said(cli, talk):
    talk.with_suffix(".lab").write_text(f"{FIRST} {SECOND} Goodbye everybody")
    run = cli("align", talk, "--format", "csv")
    rows = list(csv.DictReader(io.StringIO(run.out)))
    assert (rows[0]["word"], rows[0]["label"]) == ("Every", "EH1") and float(rows[0]["score"]) > 0.5
    assert [row["word"] for row in rows if not row["start"]] == ["Goodbye", "everybody"]
    assert "2 not heard (Goodbye everybody)" in run.err


def test_each_speaker_of_a_textgrid_or_a_dialogue_gets_tiers(cli, talk, speech, tmp_path):
    (dialogue := tmp_path / "talk.srt").write_text(
        f"1\n00:00:09,000 --> 00:00:10,000\nAnn: {FIRST}\n\n2\n0:11,0 --> 0:12,0\nBob: {SECOND}\n"
    )
    assert cli("align", talk, "--transcript", dialogue, "-o", "one.TextGrid").status == 0
    one = tiers(tmp_path / "one.TextGrid")
    assert list(one) == ["Ann - words", "Ann - phones", "Bob - words", "Bob - phones"]
    spans = [
        (one[f"{who} - words"][0].start, one[f"{who} - words"][-1].end) for who in ("Ann", "Bob")
    ]
    marked = [("Ann", [(*spans[0], FIRST)]), ("Bob", [(spans[1][0] + 0.1, spans[1][1], SECOND)])]
    write_textgrid(talk.with_suffix(".TextGrid"), marked, len(speech) / RATE)
    assert cli("align", talk, "-o", "two.TextGrid").status == 0
    two = tiers(tmp_path / "two.TextGrid")
    for name in ("Ann - words", "Bob - words"):
        assert labels(two[name]) == labels(one[name])
        moved = [abs(a.start - b.start) for a, b in zip(one[name], two[name], strict=True)]
        assert np.median(moved) < 0.01


def test_a_dictionary_file_wins_and_a_corrected_one_is_read_again(cli, talk, tmp_path):
    talk.with_suffix(".txt").write_text(f"{FIRST} {SECOND}")
    for phones in ("D AA1 N", "D AO2 N"):
        (tmp_path / "own.dict").write_text(f"DAWN  {phones}\n")
        assert cli("align", talk, "--dictionary", "own.dict", "-o", "out.TextGrid").status == 0
        assert phones in labels(tiers(tmp_path / "out.TextGrid")["phones"])


def test_a_bad_pair_is_named_and_the_rest_are_done(cli, talk, speech, tmp_path):
    talk.with_suffix(".txt").write_text(f"{FIRST} {SECOND}")
    for name in ("other", "untold"):
        soundfile.write(talk.with_stem(name), speech[: 3 * RATE], RATE)
    talk.with_name("other.txt").write_text("The committee will publish its report on Monday.")
    run = cli("align", "corpus", "-o", "aligned/")
    assert run.status == 1 and "other.txt: the sound does not say" in run.err
    assert "untold.wav has no transcript" in run.err
    assert [path.name for path in (tmp_path / "aligned/ann").glob("*.TextGrid")] == [
        "talk.TextGrid"
    ]


def test_a_transcript_is_never_written_over(cli, talk, speech):
    path = write_textgrid(talk.with_suffix(".TextGrid"), [("Ann", [(0, 4, FIRST)])], 9)
    before = path.read_bytes()
    assert cli("align", "corpus", "-o", "corpus/", "--overwrite").status == 1
    assert path.read_bytes() == before


def test_analyze_lists_the_words_of_a_file(cli, talk, tmp_path):
    (tmp_path / "terms.txt").write_text("her father\r\ncomputer\r\n", "utf-16")
    rows = csv.DictReader(
        io.StringIO(cli("analyze", talk, "--words", "@terms.txt", "--format", "csv").out)
    )
    assert [row["text"] for row in rows if row["kind"] == "word"] == ["her father"]
