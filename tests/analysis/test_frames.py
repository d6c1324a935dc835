"""Frames, `track`, and what they share with vowel tracks."""

import dataclasses
import pickle

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import signal

import rtfront
from rtfront.analysis.stream import contours
from tests.sounds import RATE, silence, vowel

ASKED = {"tracks": True, "frames": True, "spectra": True}
OPEN = (850, 1300, 2900, 3900)


def heard(blocks, rate=RATE, **settings):
    front_end = rtfront.FrontEnd(rate, **settings)
    events = [event for block in blocks for event in front_end.push_events(block, **ASKED)]
    return events + front_end.flush_events(**ASKED)


def only(kind, events):
    return [event for event in events if isinstance(event, kind)]


def between_pauses(sound):
    return np.r_[silence(0.3), sound, silence(0.3)]


def during(track, name, start, end):
    return track[name][(track["time"] > start) & (track["time"] < end)]


@settings(max_examples=10)
@given(
    st.sampled_from([8000, 16000, 44100]),
    st.sampled_from(["learned", "paper"]),
    st.lists(st.integers(0, 9000), min_size=1, max_size=6).filter(lambda sizes: sum(sizes) > 99),
)
def test_any_blocks_give_the_frames_of_track(speech, rate, detector, sizes):
    samples = signal.resample_poly(speech[: 3 * RATE], rate, RATE).astype("float32")
    ends = np.cumsum(np.resize(sizes, len(samples)))
    events = heard(np.split(samples, ends[ends < len(samples)]), rate, detector=detector)
    track = rtfront.track(samples, rate, detector=detector)
    assert list(track) == [field.name for field in dataclasses.fields(rtfront.Frame)]
    streamed = np.array([dataclasses.astuple(f) for f in only(rtfront.Frame, events)], float)
    np.testing.assert_array_equal(streamed, np.column_stack(list(track.values())))
    whole = heard([samples], rate, detector=detector)
    assert only(rtfront.Spectrum, events) == only(rtfront.Spectrum, whole)


@pytest.mark.parametrize("detector", ["learned", "paper"])
def test_a_frame_comes_every_10_ms_and_at_most_50_ms_late(speech, detector):
    front_end, times = rtfront.FrontEnd(RATE, detector=detector), []
    for block in speech[: 2 * RATE].reshape(-1, 16):
        for frame in only(rtfront.Frame, front_end.push_events(block, frames=True)):
            assert front_end.seconds - frame.time <= 0.05
            times.append(frame.time)
    times += [frame.time for frame in only(rtfront.Frame, front_end.flush_events(frames=True))]
    assert len(times) == 200 and 0 <= times[0] < 0.01
    assert np.diff(times) == pytest.approx(0.01)


def test_silence_has_frames_with_nothing_in_them():
    track = rtfront.track(silence(1) + 0.25, RATE)
    assert len(track["time"]) == 100
    assert track["level"].max() == -140 and track["speech"].max() < 0.5
    assert np.isnan([track[name] for name in ("f0", "f1", "f4_uncertainty")]).all()


def test_a_vowel_s_frames_have_its_level_pitch_and_formants():
    sound = vowel(0.6)
    track = rtfront.track(between_pauses(sound) + 0.1, RATE)
    level = 20 * np.log10(sound[1600:-1600].std())
    assert during(track, "level", 0.36, 0.84) == pytest.approx(level, abs=1)
    assert during(track, "speech", 0.36, 0.84).min() > 0.5
    for name, hertz in {"f0": 120, "f1": 700, "f2": 1200, "f3": 2600}.items():
        assert during(track, name, 0.36, 0.84) == pytest.approx(hertz, rel=0.04)
    assert during(track, "f2_uncertainty", 0.36, 0.84).max() < 60


def test_the_kalman_filter_steadies_a_held_vowel_in_noise(monkeypatch):
    sound = between_pauses(vowel(3, vibrato=0.02))
    sound += np.random.default_rng(0).normal(0, sound[8000:-8000].std() / 4, len(sound))

    def wobble():
        track = rtfront.track(sound, RATE)
        return np.nanmean(np.abs(np.diff([during(track, f"f{n}", 0.4, 3.2) for n in (1, 2, 3)])))

    filtered = wobble()
    monkeypatch.setattr(contours, "_DRIFT", 100)  # then it trusts each measurement alone
    assert filtered < 0.85 * wobble()


@pytest.mark.parametrize("f0", [45, 52, 75, 130, 283, 425, 650, 800, 1000, 1050])
def test_f0_is_right_in_every_interface(f0):
    sound = between_pauses(vowel(0.5, OPEN, f0, vibrato=0.01))
    found = during(rtfront.track(sound, RATE), "f0", 0.37, 0.73)
    assert found == pytest.approx(f0, rel=0.03)
    for length in (960, 1600, 6000):
        found = rtfront.estimate_formants(sound[6000:][:length], RATE).f0
        assert found == pytest.approx(f0, rel=0.03)
    for event in only(rtfront.Landmark | rtfront.VowelEnd, heard([sound])):
        assert event.f0 is None or event.f0 == pytest.approx(f0, rel=0.05)


@pytest.mark.parametrize(("f0", "length"), [(35, 960), (45, 320), (55, 320), (45, 400)])
def test_a_period_that_a_segment_cannot_hold_gives_no_f0(f0, length):
    sound = vowel(0.5, OPEN, f0)
    for start in range(2000, 2400, 50):
        assert rtfront.estimate_formants(sound[start:][:length], RATE).f0 is None


def test_f0_without_the_first_harmonics():
    band = signal.butter(6, 400, "highpass", fs=RATE, output="sos")
    sound = signal.sosfilt(band, between_pauses(vowel(0.5, (440, 1100, 2400, 3400), 110)))
    assert during(rtfront.track(sound, RATE), "f0", 0.37, 0.73) == pytest.approx(110, rel=0.02)


@pytest.mark.parametrize("hertz", [50, 60, 100, 120])
def test_mains_buzz_gives_no_pause_an_f0(hertz):
    voice = np.concatenate([silence(1), vowel(0.4, OPEN, 205), silence(0.15)] * 2)
    phases = 2 * np.pi * hertz * np.arange(len(voice)) / RATE
    buzz = sum(np.sin(k * phases + k * k) / k for k in range(1, 20))
    f0 = rtfront.track(voice + 0.1 * vowel(0.4).std() * buzz, RATE)["f0"]
    assert np.count_nonzero(np.abs(f0 - 205) < 5) >= 70
    assert np.count_nonzero(np.abs(f0 - 205) >= 5) <= 3


@pytest.mark.parametrize("hertz", [50, 60, 100, 120])
def test_a_bright_buzz_that_starts_after_speech_soon_has_no_f0(speech, hertz):
    phases = 2 * np.pi * hertz * np.arange(4 * RATE) / RATE
    buzz = sum(np.sin(k * phases) / k for k in range(1, 40))
    sound = np.r_[speech, silence(0.5), 0.1 * speech.std() * buzz / buzz.std()]
    assert np.isnan(rtfront.track(sound, RATE)["f0"][-340:]).all()


@pytest.mark.parametrize("f0", [50, 60, 100, 120])
def test_a_voice_at_the_pitch_of_the_mains_keeps_its_f0(f0):
    track = rtfront.track(between_pauses(vowel(0.5, OPEN, f0)), RATE)
    assert during(track, "f0", 0.4, 0.7) == pytest.approx(f0, rel=0.02)


def test_noise_and_mains_hum_have_no_f0():
    hum = 0.1 * np.sin(2 * np.pi * 50 * np.arange(RATE) / RATE)
    noise = np.random.default_rng(0).normal(0, 0.1, RATE)
    for sound in (noise, hum + noise / 100):
        assert np.isnan(rtfront.track(sound, RATE)["f0"]).all()


def test_formants_ascend_and_stay_in_a_telephone_s_band(speech):
    track = rtfront.track(signal.resample_poly(speech, 1, 2), 8000)
    hertz = np.array([track[f"f{n}"] for n in (1, 2, 3, 4)])
    assert np.isfinite(hertz[1]).mean() > 0.3
    assert np.nanmin(np.diff(hertz, axis=0)) > 0 and np.nanmax(hertz) < 4000


def test_track_points_are_the_frames_of_their_vowel(speech):
    events = heard([speech])
    frames = {frame.time: frame for frame in only(rtfront.Frame, events)}
    points = only(rtfront.TrackPoint, events)
    assert len(points) > 100
    for point in points:
        frame = frames[point.time]
        assert (point.f0, point.f1, point.f4) == (frame.f0, frame.f1, frame.f4)


def test_a_whole_vowel_has_its_onset_its_middle_and_its_ends():
    sound = between_pauses(vowel(0.5, [(730, 1100, 2500, 3400), (330, 2100, 2900, 3500)]))
    [whole] = only(rtfront.VowelEnd, heard([sound]))
    assert whole.onset == pytest.approx(0.3, abs=0.03)
    assert whole.onset + whole.duration == pytest.approx(whole.time)
    assert (whole.f0, whole.f1, whole.f2) == pytest.approx((120, 530, 1600), rel=0.06)
    assert (whole.f2_start, whole.f2_end) == pytest.approx((1300, 1900), rel=0.06)


def test_frames_can_be_switched_on_in_the_middle_and_after_a_gap(speech):
    front_end = rtfront.FrontEnd(RATE)
    front_end.push(speech[: 2 * RATE])
    later = only(rtfront.Frame, front_end.push_events(speech[2 * RATE : 4 * RATE], frames=True))
    expected = only(rtfront.Frame, heard([speech[: 5 * RATE]]))[196:396]
    assert [(f.time, f.level) for f in later] == [(f.time, f.level) for f in expected]
    front_end.flush()
    front_end.skip(6 * RATE)
    [first, *_] = only(rtfront.Frame, front_end.push_events(speech[:RATE], frames=True))
    assert 10 <= first.time < 10.01


def test_track_reads_a_file_as_it_does_samples(speech_file):
    samples, rate = soundfile.read(speech_file, dtype="float32")
    np.testing.assert_equal(rtfront.track(speech_file), rtfront.track(samples, rate))


def test_track_of_no_sound_has_every_column_and_no_rows():
    track = rtfront.track(silence(0), RATE)
    assert len(track) == 12 and not any(len(column) for column in track.values())


def test_track_says_what_is_missing():
    with pytest.raises(rtfront.InputError, match="need their rate"):
        rtfront.track(silence(1))


def test_pickling_a_front_end_says_what_to_do():
    with pytest.raises(rtfront.Error, match="pass its settings"):
        pickle.dumps(rtfront.FrontEnd(RATE))


def test_a_sound_that_starts_loud_ends_without_a_burst():
    sound = np.r_[vowel(0.3)[np.abs(vowel(0.3)).argmax() :], silence(0.3)]
    assert rtfront.track(sound, RATE)["level"][-5:].max() < -100
