"""A sound and its TextGrid: whose times, which channel, and who speaks."""

from pathlib import Path

import numpy as np
import parselmouth
import pytest
import soundfile
from scipy import signal

import rtfront
from tests.files.helpers import (
    RATE,
    csv_rows,
    ffmpeg,
    in_a_row,
    json_rows,
    vowel,
    write_pair,
    write_textgrid,
)
from tests.files.test_measure import assert_qualities, measure
from tests.sounds import distractor

IAU = np.concatenate([vowel(quality) for quality in "iau"])


@pytest.mark.parametrize(("start", "end"), [(0, 0.3), (0, 600), (0.1, 0.4), (5, 5.66)])
def test_lengths_that_differ_are_both_in_the_error(tmp_path, start, end):
    phones = [("phones", [(start + 0.05, start + 0.1, "i")])]
    with pytest.raises(rtfront.InputError, match=rf"lasts {end - start:g} s.*lasts 0.6 s"):
        measure(tmp_path, IAU, phones, end, start)


@pytest.mark.parametrize(
    ("start", "end", "offset"), [(0.3, 0.905, -0.3), (0.3, 0.895, -0.3), (0.2, 0.6, 0)]
)
def test_a_textgrid_that_starts_late(tmp_path, start, end, offset):
    phones = [("phones", [(0.25 - offset, 0.35 - offset, "a")])]
    (row,) = measure(tmp_path, IAU, phones, end, start)
    assert_qualities([row], "a")
    assert row["offset"] == offset


@pytest.mark.parametrize(
    "encoding",
    [["-ar", 16000], ["-ar", 44100, "-q:a", 4], ["-ar", 8000, "-write_xing", 0], ["-ar", 48000]],
    ids=str,
)
@pytest.mark.parametrize("converted", [False, True])
def test_an_mp3_is_measured_where_the_textgrids_program_had_it(tmp_path, encoding, converted):
    soundfile.write(tmp_path / "source.flac", IAU, RATE)
    mp3 = tmp_path / "a.mp3"
    ffmpeg("-i", tmp_path / "source.flac", *encoding, mp3)
    (ours, rate), praat = soundfile.read(mp3), parselmouth.Sound(str(mp3))
    lag = (signal.correlate(praat.values[0], ours).argmax() - len(ours) + 1) / rate
    if converted:
        soundfile.write(tmp_path / "a.wav", ours, rate)

    def measured(shift, end):
        phones = [("phones", [(0.35 + shift, 0.39 + shift, "a")])]
        write_textgrid(tmp_path / "a.TextGrid", phones, end)
        return rtfront.measure(mp3.with_suffix(".wav") if converted else mp3)[0]

    there, here = measured(lag, praat.xmax), measured(0, len(ours) / rate)
    assert (there["offset"], here["offset"]) == pytest.approx((-lag, 0), abs=1e-6)
    assert there["f2"] == pytest.approx(here["f2"], rel=0.01)


@pytest.mark.parametrize("encoding", [["-b:a", "32k"], ["-q:a", 2], ["-q:a", 9]], ids=str)
def test_an_mp3_whose_length_the_aligner_could_only_guess(tmp_path, encoding):
    sound, phones = words(0.3, 1)
    soundfile.write(tmp_path / "source.flac", sound + noise(len(sound)), RATE)
    ffmpeg("-i", tmp_path / "source.flac", *encoding, "-write_xing", 0, tmp_path / "a.mp3")
    # With no header to say how late it starts, the aligner heard it late too.
    late = [("phones", [(a + 0.069, b + 0.069, label) for a, b, label in phones[0][1]])]
    write_textgrid(
        tmp_path / "a.TextGrid", late, max(soundfile.info(tmp_path / "a.mp3").duration, 2)
    )
    rows = rtfront.measure(tmp_path / "a.mp3")
    assert_qualities(rows, "iau")
    assert {row["offset"] for row in rows} == {0}


def noise(*shape):
    return np.random.default_rng(0).normal(0, 1e-4, shape)


@pytest.mark.parametrize("gain", [0.3, 1, 12])
def test_one_speaker_keeps_one_channel_whatever_the_other_microphones_gain(tmp_path, gain):
    gap = np.zeros(3200)
    ann = np.r_[gap, vowel("i"), vowel("u"), vowel("i"), gap, gap, gap] / 5
    bob = np.r_[gap, gap, vowel("a", f0=90), gap, vowel("a", f0=90), vowel("a", f0=90), gap] / 5
    stereo = np.c_[gain * (bob + 0.15 * ann), ann + 0.03 * bob]
    stereo += np.random.default_rng(0).normal(0, 1e-4, stereo.shape) * [gain, 1]
    rows = measure(tmp_path, stereo, [("phones", in_a_row("", *"iui"))], 1.4)
    assert [row["channel"] for row in rows] == [2, 2, 2]
    assert_qualities(rows, "iui")


@pytest.mark.parametrize("kind", ["electroglottograph", "throat", "beeps"])
def test_an_electroglottograph_is_not_the_speech(cli, speech, kind):
    soundfile.write("a.wav", np.c_[speech / 8, distractor(kind, speech)], RATE)
    landmarks = rtfront.analyze("a.wav", channel=0)
    assert len(rtfront.analyze("a.wav")) == pytest.approx(len(landmarks), abs=1)
    phones = [(mark.time - 0.02, mark.time + 0.02, "a") for mark in landmarks]
    write_textgrid(Path("a.TextGrid"), [("phones", phones)], len(speech) / RATE)
    assert cli("measure", "a.wav", "-o", "a.csv").status == 0
    assert {row["channel"] for row in csv_rows(Path("a.csv").read_text())} == {"1"}
    # `adapt` follows the column, so it finds the very values that the table has.
    assert rtfront.adapt("a.csv").before["f2"] < 5


def test_adapt_finds_an_extracts_vowels(cli):
    soundfile.write("a.wav", np.tile(IAU, 4), RATE)
    phones = [(start + 60, end + 60, label) for start, end, label in in_a_row(*"iau" * 4)]
    write_textgrid(Path("a.TextGrid"), [("phones", phones)], 62.4, start=60)
    cli("measure", "a.wav", "-o", "a.csv")
    assert rtfront.adapt("a.csv").before["f2"] < 5


def write_speaker(path, tier="phones", scale=1.0):
    path = write_pair(Path(path), scale=scale)
    soundfile.write(path, np.concatenate([vowel(q, scale=scale) for q in "iau" * 2]), RATE)
    write_textgrid(path.with_suffix(".TextGrid"), [(tier, in_a_row(*"iau" * 2))], 1.2)


@pytest.mark.parametrize(
    ("files", "tier", "rule", "speakers"),
    [
        (["1", "2"], "phones", "folder", {"all"}),
        (["1", "2"], "Participant - phones", "file", {"1", "2"}),
        (["1", "2"], "Ann - phones", "tier", {"Ann"}),
        (["ann_1", "ann_2"], "Ann - phones", "tier", {"Ann"}),
        (["kind_1", "kind_2"], "Kind - phones", "file", {"kind_1", "kind_2"}),
        (["wav/1", "wav/2"], "phones", "file", {"wav/1", "wav/2"}),
        (["men/1", "women/2"], "phones", r"(\d)\.", {"1", "2"}),
        (["ann/mon/1", "ann/tue/1"], "phones", r"all/(\w+)", {"ann"}),
    ],
)
def test_normalizing_asks_who_speaks_where_that_is_doubtful(cli, files, tier, rule, speakers):
    for name in files:
        write_speaker(f"all/{name}.wav", tier)
    done = cli("measure", "all", "--normalize", "lobanov")
    assert (done.status, done.out) == (1, "") and "--speaker" in done.err
    assert all(row["guessed_speaker"] == row["speaker"] for row in rtfront.measure("all"))
    done = cli("measure", "all", "--normalize", "lobanov", "--speaker", rule)
    assert {row["speaker"] for row in json_rows(done.out)} == speakers
    assert not any(row["guessed_speaker"] for row in json_rows(done.out))


@pytest.mark.parametrize(
    ("files", "tier", "speakers"),
    [
        (["p1/a", "p2/a"], "Participant - phones", {"p1 Participant", "p2 Participant"}),
        (["p1/a", "p2/a"], "Patientin - phones", {"p1 Patientin", "p2 Patientin"}),
        (["ann/1", "ann/2", "bob/1"], "phones", {"ann", "bob"}),
    ],
)
def test_speakers_that_are_clear_need_no_rule(tmp_path, files, tier, speakers):
    for name in files:
        write_speaker(tmp_path / f"{name}.wav", tier)
    assert {row["speaker"] for row in rtfront.measure(tmp_path, normalize="lobanov")} == speakers


def test_a_speaker_with_too_few_vowels_is_not_normalized(tmp_path):
    with pytest.raises(rtfront.InputError, match=r"speaker 'a' has (too few|only)"):
        rtfront.measure(write_pair(tmp_path / "a.wav"), normalize="lobanov")


def test_listing_vowels_changes_no_z_score(tmp_path):
    write_speaker(tmp_path / "a.wav")
    everything = rtfront.measure(tmp_path, normalize="lobanov")
    listed = rtfront.measure(tmp_path, normalize="lobanov", vowels="i")
    assert listed == [row for row in everything if row["label"] == "i"] != []


def test_a_word_without_a_vowel_has_no_rows_and_no_error(cli):
    write_pair(Path("all/1.wav"), ["ŋ̩"])
    write_pair(Path("all/2.wav"), ["ɛ"])
    done = cli("measure", "all")
    assert done.status == 0 and len(json_rows(done.out)) == 1


def test_what_a_folder_holds_and_is_not_used_is_named(cli):
    write_pair(Path("all/a.wav"))
    write_pair(Path("all/b.wav")).unlink()
    soundfile.write("all/a.mp3", IAU, RATE)
    for command in ("analyze", "measure"):
        done = cli(command, "all")
        assert {row["file"] for row in json_rows(done.out)} == {"all/a.wav"}
        assert "Not used: all/a.mp3" in done.err
    assert "all/b.TextGrid" in done.err and "a.TextGrid" not in done.err
    assert cli("measure", "all/a.mp3", "all/a.wav").out == done.out


def test_a_microphone_that_first_hears_only_a_muffled_voice_is_still_followed(speech, tmp_path):
    muffled = signal.sosfilt(signal.butter(4, 400, fs=RATE, output="sos"), speech) / 8
    turns = np.r_[np.c_[speech, muffled], np.c_[muffled, speech]].astype(np.float32)
    soundfile.write(tmp_path / "a.wav", turns, RATE, "FLOAT")
    assert rtfront.analyze(tmp_path / "a.wav") == rtfront.analyze(turns, RATE)


def words(lead, tail):
    """[i a u] with pauses between them, and their labels."""
    gaps = [np.zeros(round(seconds * RATE)) for seconds in (lead, 0.15, 0.3, tail)]
    sound = np.concatenate([gaps[0], vowel("i"), gaps[1], vowel("a"), gaps[2], vowel("u"), gaps[3]])
    starts = lead + np.array([0, 0.35, 0.85])
    return sound, [("phones", [(t, t + 0.2, q) for t, q in zip(starts, "iau", strict=True)])]


@pytest.mark.parametrize("short_by", [0.04, 0.09, 0.25, 2])
def test_a_textgrid_may_end_in_the_silence_after_the_speech(tmp_path, short_by):
    sound, phones = words(0.3, 2.1)
    rows = measure(tmp_path, sound, phones, len(sound) / RATE - short_by)
    assert_qualities(rows, "iau")
    assert {row["offset"] for row in rows} == {0}


@pytest.mark.parametrize("trimmed", [0.05, 0.09, 0.2, 0.9, -0.08])
def test_a_textgrid_of_the_sound_with_another_start_is_laid_where_it_fits(tmp_path, trimmed):
    (sound, _), (as_labelled, phones) = words(1, 1.5), words(1 - trimmed, 1.5)
    rows = measure(tmp_path, sound, phones, len(as_labelled) / RATE)
    assert_qualities(rows, "iau")
    assert rows[0]["offset"] == pytest.approx(trimmed, abs=1e-4)


def test_one_that_fits_at_neither_end_is_refused_with_the_offset_to_give(tmp_path):
    (sound, _), (as_labelled, phones) = words(1, 1.5), words(0.8, 1.2)
    with pytest.raises(rtfront.InputError, match=r"lasts 3.05 s.*lasts 3.55 s.*--offset 0.(19|2)"):
        measure(tmp_path, sound, phones, len(as_labelled) / RATE)
    assert_qualities(rtfront.measure(tmp_path, offset=0.2), "iau")


@pytest.mark.parametrize("word", range(0, 30, 6))
def test_a_single_word_is_found_whatever_was_added_to_its_sound(tmp_path, speech, word):
    ends = [e for e in rtfront.analyze(speech, RATE, whole_vowels=True) if hasattr(e, "duration")]
    end, duration = ends[word].time, ends[word].duration
    spoken = speech[round((end - duration) * RATE) : round(end * RATE)]
    phones = [("phones", [(0.1, 0.1 + duration, "a")])]
    for added, grid_end in [(0.09, 0.25 + duration), (0, 0.1 + duration)]:
        sound = np.pad(spoken, (round((0.1 + added) * RATE), 2400))
        (row,) = measure(tmp_path, sound + noise(len(sound)), phones, grid_end)
        assert row["offset"] == pytest.approx(added, abs=1e-3)


@pytest.mark.parametrize(("start", "short_by"), [(0.08, 0.05), (0.3, 0.06), (0.3, -0.06)])
def test_an_extract_whose_length_was_rounded_is_told_by_its_sound(tmp_path, start, short_by):
    (sound, _), (_, phones) = words(0.3, 0.3), words(0.3 + start, 0)
    rows = measure(tmp_path, sound, phones, start + len(sound) / RATE - short_by, start)
    assert_qualities(rows, "iau")
    assert rows[0]["offset"] == -start


def test_an_aligner_may_drop_the_last_frames_of_an_mp3(tmp_path):
    sound, phones = words(0.3, 0.3)
    soundfile.write(tmp_path / "a.mp3", sound, RATE)
    write_textgrid(tmp_path / "a.TextGrid", phones, len(sound) / RATE - 0.02)
    assert [row["offset"] for row in rtfront.measure(tmp_path)] == [0, 0, 0]


def test_both_sides_of_a_call_in_one_tier_are_not_measured_on_one_side(tmp_path):
    call = np.r_[np.c_[IAU, 0 * IAU], np.c_[0 * IAU, IAU]]
    rows = measure(tmp_path, call, [("phones", in_a_row(*"iau" * 2))], 1.2)
    assert_qualities(rows, "iau" * 2)
    assert [row["speaker"] for row in rows] == ["a channel 1"] * 3 + ["a channel 2"] * 3
    both = [("phones", in_a_row(*"iau")), ("phones2", in_a_row("", "", "", *"iau"))]
    assert [row["channel"] for row in measure(tmp_path, call, both, 1.2)] == [1, 1, 1, 2, 2, 2]


@pytest.mark.parametrize(("bleed", "gain"), [(0, 1), (0.05, 0.2), (0.25, 1), (0.25, 2)])
def test_somebody_who_says_a_sixth_of_a_tier_has_their_own_microphone(
    tmp_path, speech, bleed, gain
):
    is_bob = np.abs(np.arange(len(speech)) / len(speech) - 0.7) < 1 / 12
    ann, bob = speech * ~is_bob / 2, speech * is_bob / 2
    stereo = np.c_[ann + bleed * bob, gain * (bob + bleed * ann)] + noise(len(speech), 2)
    times = [mark.time for mark in rtfront.analyze(speech, RATE)]
    phones = [("phones", [(time - 0.015, time + 0.015, "a") for time in times])]
    rows = measure(tmp_path, stereo, phones, len(speech) / RATE)
    assert [row["channel"] for row in rows] == [1 + is_bob[round(t * RATE)] for t in times]


def test_a_call_whose_sides_are_digital_silence_between_turns(tmp_path, speech):
    is_bob = (np.arange(len(speech)) // (2 * RATE)) % 2 == 1
    times = [mark.time for mark in rtfront.analyze(speech, RATE) if 0.1 < mark.time % 2 < 1.9]
    phones = [("phones", [(time - 0.015, time + 0.015, "a") for time in times])]
    rows = measure(tmp_path, np.c_[speech * ~is_bob, speech * is_bob], phones, len(speech) / RATE)
    assert [row["channel"] for row in rows] == [1 + is_bob[round(t * RATE)] for t in times]


def test_somebody_who_only_talks_across_the_speaker_takes_no_vowel(tmp_path, speech):
    bob = np.r_[speech[::-1][-16000:] * 4, np.zeros(len(speech) - 16000), speech] / 5
    ann = np.r_[speech, 0 * speech] / 5
    times = [mark.time for mark in rtfront.analyze(speech, RATE)]
    phones = [("phones", [(time - 0.015, time + 0.015, "a") for time in times])]
    rows = measure(tmp_path, np.c_[bob + ann / 6, ann + bob / 6], phones, len(ann) / RATE)
    assert {(row["channel"], row["speaker"]) for row in rows} == {(2, "a")}


def test_one_of_each_of_five_vowels_is_enough_to_normalize(tmp_path):
    sound = np.concatenate([vowel(quality) for quality in "iiauu"])
    rows = measure(tmp_path, sound, [("phones", in_a_row(*"ieaou"))], 1, normalize="lobanov")
    assert np.std([row["f1_lobanov"] for row in rows], ddof=1) == pytest.approx(1, abs=0.01)


def test_a_speaker_alone_in_one_file_is_the_one_in_a_dialogue(tmp_path):
    write_speaker(tmp_path / "p1/list.wav", "Ann - phones")
    write_speaker(tmp_path / "p2/list.wav", "Eve - phones")
    write_speaker(tmp_path / "p1/talk.wav")
    tiers = [("Ann - phones", in_a_row(*"iau")), ("Bob - phones", in_a_row("", "", "", *"iau"))]
    write_textgrid(tmp_path / "p1/talk.TextGrid", tiers, 1.2)
    speakers = {row["speaker"] for row in rtfront.measure(tmp_path, speaker="folder")}
    assert speakers == {"p1 Ann", "p1 Bob", "p2"}


def test_a_recorders_safety_channel_is_measured_where_the_main_one_clipped(tmp_path):
    quiet = 0.5 * IAU / np.abs(IAU).max()
    for gain, channel in [(1.5, 1), (8, 2)]:
        stereo = np.c_[np.clip(gain * quiet, -1, 1), quiet]
        rows = measure(tmp_path, stereo, [("phones", in_a_row(*"iau"))], 0.6)
        assert {row["channel"] for row in rows} == {channel}
