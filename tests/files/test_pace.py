"""What `analyze` says of stretches of speech, pauses, and a speaker on each channel."""

import numpy as np
import pandas
import parselmouth
import pytest
import soundfile
from parselmouth.praat import call
from scipy import signal

import rtfront
from tests.sounds import RATE, distractor, silence, vowel


def summary(cli, samples, *options):
    soundfile.write("a.wav", samples, RATE, "FLOAT")
    assert cli("analyze", "a.wav", "--summary", "s.csv", "-o", "a.csv", *options).status == 0
    return pandas.read_csv("s.csv"), pandas.read_csv("a.csv")


def three_words():
    return np.r_[
        silence(1), vowel(0.3), silence(0.5), vowel(0.3), silence(1), vowel(0.3), silence(1)
    ]


def talk(speech):
    """Two speakers in turn, each alone on a channel. The second says less."""
    other = signal.resample_poly(speech[: 4 * RATE], 9, 8).astype("f4")
    first = np.r_[speech[: 5 * RATE], 0 * other, speech[5 * RATE :]]
    second = np.r_[silence(5), other, 0 * speech[5 * RATE :]]
    return np.column_stack([first, second])


def with_hiss(samples):
    return samples + np.random.default_rng(0).normal(0, 1e-4, samples.shape)


def test_the_summary_has_the_pauses_between_the_first_speech_and_the_last(cli):
    [row] = summary(cli, three_words())[0].itertuples()
    assert (row.vowels, row.pauses) == (3, 2)
    assert (row.speaking_time, row.pause_time) == pytest.approx((0.9, 1.5), abs=0.15)
    assert row.articulation_rate == pytest.approx(3 / row.speaking_time, rel=1e-4)


def test_the_papers_detector_leaves_empty_what_it_can_not_tell(cli):
    [row] = summary(cli, three_words(), "--detector", "paper")[0].itertuples()
    assert row.speaking_rate > 0 and np.isnan([row.pauses, row.articulation_rate]).all()


def test_praat_finds_an_interval_for_each_stretch(cli):
    soundfile.write("a.wav", three_words(), RATE)
    assert cli("analyze", "a.wav", "--speech", "--whole-vowels", "-o", "a.TextGrid").status == 0
    grid = parselmouth.read("a.TextGrid")
    assert [call(grid, "Get tier name", n) for n in (1, 2, 3)] == ["landmarks", "vowels", "speech"]
    assert call(grid, "Get number of points", 1) == 3
    starts = [call(grid, "Get start time of interval", 3, n) for n in range(2, 8)]
    assert starts == pytest.approx([1, 1.3, 1.8, 2.1, 3.1, 3.4], abs=0.06)
    assert [call(grid, "Get label of interval", 3, n) for n in (1, 2)] == ["", "speech"]


def test_a_whole_vowel_lasts_from_its_onset_to_its_end(speech_file):
    rows = rtfront.analyze_corpus(speech_file, whole_vowels=True)
    assert [r["end"] - r["onset"] for r in rows] == pytest.approx([r["duration"] for r in rows])


@pytest.mark.parametrize(("bleed", "gain"), [(0, 1), (0.03, 1), (0.25, 1), (0.1, 0.1)])
def test_a_speaker_on_each_channel_gets_their_own_rows_and_summary(cli, speech, bleed, gain):
    clean = talk(speech)
    heard = with_hiss((clean + bleed * np.roll(clean[:, ::-1], 50, axis=0)) * [1, gain])
    summaries, rows = summary(cli, heard, "--speech", "--whole-vowels", "--consonants")
    assert list(summaries.channel) == [1, 2]
    for found in summaries.itertuples():
        [alone] = summary(cli, with_hiss(clean[:, found.channel - 1]))[0].itertuples()
        assert found.vowels == pytest.approx(alone.vowels, abs=2)
        assert found.speaking_time == pytest.approx(alone.speaking_time, rel=0.1)
        own = rows[rows.channel == found.channel]
        assert own.time.is_monotonic_increasing and sum(own.kind == "V") == found.vowels
        assert (own.time[own.kind == "V"].between(5, 9.5) == (found.channel == 2)).all()


def test_an_interviewer_who_says_little_is_a_speaker_too(cli, speech):
    clean = np.r_[talk(speech), np.tile(np.c_[speech, 0 * speech], (12, 1))]
    summaries, rows = summary(cli, with_hiss(clean + 0.1 * clean[:, ::-1]))
    assert list(summaries.channel) == [1, 2] and summaries.vowels[1] < len(rows) / 20
    assert (rows.time.between(5, 9.5) == (rows.channel == 2)).all()


def test_each_speaker_has_tiers_of_their_own(cli, speech):
    soundfile.write("a.wav", talk(speech), RATE)
    assert cli("analyze", "a.wav", "--speech", "-o", "a.TextGrid").status == 0
    names = [call(parselmouth.read("a.TextGrid"), "Get tier name", n) for n in range(1, 5)]
    assert names == ["landmarks 1", "speech 1", "landmarks 2", "speech 2"]


@pytest.mark.parametrize("other", ["copy", "echo", "faint", "hiss", "beeps", "electroglottograph"])
def test_one_speaker_in_stereo_stays_one(cli, speech, other):
    second = {
        "copy": speech,
        "echo": 0.5 * np.roll(speech, 9) + 0.3 * np.roll(speech, 170),
        "faint": 0.01 * speech,
        "hiss": 0 * speech,
    }.get(other, distractor(other, speech))
    summaries, rows = summary(cli, with_hiss(np.column_stack([speech, second])))
    assert len(summaries) == 1 and rows.channel.isna().all()
