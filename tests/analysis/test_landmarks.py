import dataclasses

import numpy as np
import pytest
from scipy import signal

import rtfront
from tests.sounds import RATE, agreement, known_miss, landmarks, murmur, silence, vowel

VOWELS = {
    "a man's a": ((730, 1090, 2440, 3400), 110),
    "a man's u": ((300, 870, 2240, 3300), 125),
    "a woman's i": ((310, 2790, 3310, 4200), 220),
    "a woman's y": ((300, 1950, 2500, 3900), 200),
    "a child's æ": ((1010, 2320, 3320, 4400), 280),
}
TIME = np.arange(10 * RATE) / RATE


@pytest.mark.parametrize("vibrato", [0, 0.05])
@pytest.mark.parametrize("name", VOWELS)
def test_a_held_vowel_fires_once_and_promptly(name, vibrato):
    [mark] = landmarks(np.r_[silence(0.5), vowel(5, *VOWELS[name], vibrato), silence(0.5)])
    # A close vowel may be a hum before a vowel, so its decision waits.
    assert 0.5 < mark.time < 0.65
    assert mark.decided_at < (0.87 if VOWELS[name][0][0] < 350 else 0.8)


@pytest.mark.parametrize("f0", [95, 110, 120, 140])
def test_a_held_vowel_that_starts_like_a_glide_is_marked_and_followed(f0):
    sound = np.r_[silence(0.5), vowel(1.2, (470, 1370, 1700, 3500), f0), silence(0.4)]
    events = rtfront.analyze(sound, RATE, tracks=True)
    [end] = [event for event in events if isinstance(event, rtfront.VowelEnd)]
    assert end.duration > 0.7 and end.time == pytest.approx(1.7, abs=0.05)


def padded(sound):
    sound = np.r_[silence(0.4), sound, silence(0.4)]
    return sound + np.random.default_rng(0).normal(0, 1e-4, len(sound))


def whisper(seconds, formants):
    sound = np.random.default_rng(1).standard_normal(int(seconds * RATE))
    for hertz in formants:
        radius = np.exp(-np.pi * 130 / RATE)
        sound = signal.lfilter(
            [1], [1, -2 * radius * np.cos(2 * np.pi * hertz / RATE), radius**2], sound
        )
    sound = np.diff(sound, 2) * signal.windows.tukey(len(sound) - 2, 0.3)
    return 0.1 * sound / np.abs(sound).max()


@pytest.mark.parametrize(
    "sound",
    [
        pytest.param(whisper(0.3, (850, 1350, 2700, 3600)), id="whispered a"),
        pytest.param(whisper(0.3, (600, 2000, 2700, 3600)), id="whispered e"),
        pytest.param(vowel(0.4, f0=32), id="creak at 32 Hz"),
        pytest.param(vowel(0.4, (450, 1900, 2600, 3500), 50), id="creak at 50 Hz"),
        *(
            pytest.param(vowel(0.8, (1000, 1500, 3100, 4200), f0, 0.03), id=f"sung at {f0} Hz")
            for f0 in (520, 700, 980)
        ),
        pytest.param(vowel(3) * (1 + 0.4 * np.sin(2 * np.pi * 5 * TIME[: 3 * RATE])), id="tremor"),
    ],
)
def test_a_vowel_in_any_voice_is_one_landmark(sound):
    [mark] = landmarks(padded(sound))
    assert 0.4 < mark.time < 0.7


@pytest.mark.parametrize("seconds", [0.12, 0.25])
def test_a_hum_before_a_vowel_does_not_take_its_landmark(seconds):
    sound = np.r_[murmur(seconds + 0.02)[:-320], vowel(0.25)[160:]]
    [mark] = landmarks(padded(sound))
    assert mark.time > 0.4 + seconds


def test_a_dip_into_creak_is_one_landmark():
    parts = vowel(0.16, f0=130)[:-320], 0.5 * vowel(0.14, f0=45)[320:-320], vowel(0.2, f0=140)[320:]
    assert len(landmarks(padded(np.concatenate(parts)))) == 1


def test_words_far_apart_get_one_landmark_each():
    word = np.r_[silence(5), 0.1 * whisper(0.12, (700, 1200, 2600, 3500)), vowel(0.25)]
    assert len(landmarks(padded(np.tile(word, 3)))) == 3


def test_a_quieter_speaker_who_takes_a_turn_is_marked(speech):
    other = signal.resample_poly(speech, 9, 8).astype("f4") / 10 ** (15 / 20)
    found = [mark for mark in landmarks(np.r_[speech, other]) if mark.time > len(speech) / RATE]
    assert len(found) >= 0.9 * len(landmarks(other))


def test_a_far_talker_adds_few_landmarks(speech):
    other = signal.resample_poly(np.roll(speech, 3 * RATE), 9, 8)[: len(speech)] / 10
    assert agreement(landmarks(speech + other), landmarks(speech), 0.05) > 0.8


@pytest.mark.parametrize("name", VOWELS)
def test_a_held_vowel_that_is_sounding_at_the_start_fires_once(name):
    [mark] = landmarks(vowel(3, *VOWELS[name], 0.01)[RATE:])
    assert mark.decided_at < 0.4


def test_a_diphthong_is_one_landmark():
    slide = vowel(0.35, [(730, 1150, 2500, 3400), (400, 2000, 2600, 3400)])
    assert len(landmarks(np.r_[silence(0.3), slide, silence(0.3)])) == 1


def test_a_stream_may_start_in_a_vowel():
    assert len(landmarks(np.r_[vowel(0.3)[800:], silence(0.2)])) == 1


@pytest.mark.parametrize("gap", [known_miss(0), 0.2])
def test_a_vowel_just_after_a_slam_is_found(gap):
    noise = np.random.default_rng(0).standard_normal(RATE // 4)
    slam = signal.lfilter([1], [1, -0.95], noise) * np.exp(-TIME[: len(noise)] / 0.04)
    sound = np.r_[silence(0.5), slam / np.abs(slam).max(), silence(gap), vowel(0.2) / 20]
    [mark] = landmarks(np.r_[sound, silence(0.3)])
    assert 0.75 < mark.time - gap < 0.95


@pytest.mark.parametrize(
    "sound",
    [
        pytest.param(0 * TIME, id="silence"),
        pytest.param(0 * TIME + 0.5, id="constant"),
        *(
            pytest.param(
                sum(np.sin(2 * np.pi * f * k * TIME) / k for k in range(1, 8)) / 9, id=f"hum {f}"
            )
            for f in (50, 60)
        ),
        *(pytest.param(np.sin(2 * np.pi * f * TIME) / 3, id=f"tone {f}") for f in (150, 440, 1000)),
        pytest.param(np.random.default_rng(0).normal(0, 0.1, len(TIME)), id="hiss"),
    ],
)
def test_what_is_not_speech_has_no_landmark(sound):
    assert landmarks(sound) == []
    assert landmarks(np.r_[silence(1), sound, silence(1)]) == []


def rung(*hertz, on, period):
    return sum(np.sin(2 * np.pi * f * TIME) for f in hertz) / 9 * (TIME % period < on)


def plucked(hertz):
    time = TIME[: 2 * RATE]
    partials = (
        np.sin(2 * np.pi * k * hertz * time) * np.exp(-2 * k * time) / k for k in range(1, 9)
    )
    return sum(partials) / 9


def beeped(hertz, step):
    """A square wave if `step` is 2, and a sawtooth if it is 1."""
    wave = sum(np.sin(2 * np.pi * k * hertz * TIME) / k for k in range(1, 3400 // hertz, step))
    return wave / 9 * (TIME % 0.7 < 0.3)


def coughed():
    noise = np.random.default_rng(0).standard_normal(RATE // 3)
    breath = (
        signal.lfilter([1], [1, -0.8], noise) / 30 + whisper(1, (600, 1500, 2500))[-len(noise) :]
    )
    return np.tile(np.r_[breath * np.exp(-TIME[: len(noise)] / 0.07), silence(0.1)], 3)


@pytest.mark.parametrize(
    "sound",
    [
        pytest.param(rung(420, 460, on=1, period=3), id="ringing"),
        known_miss(rung(852, 1336, on=0.12, period=0.3), id="key tones"),
        pytest.param(plucked(110), id="a low plucked note"),
        known_miss(plucked(196), id="a plucked note"),
        known_miss(beeped(440, 2), id="square beeps"),
        known_miss(beeped(600, 1), id="sawtooth beeps"),
        pytest.param(coughed(), id="coughs"),
    ],
)
def test_what_a_stream_may_start_with_is_not_speech(sound):
    assert landmarks(padded(sound)) == []
    assert np.mean(rtfront.track(padded(sound), RATE)["speech"] > 0.5) < 0.02


@pytest.mark.parametrize("detector", ["learned", "paper"])
@pytest.mark.parametrize("decibels", [-30, -60])
def test_gain_does_not_matter(speech, detector, decibels):
    expected = landmarks(speech, detector=detector)
    found = landmarks(speech * 10 ** (decibels / 20), detector=detector)
    assert agreement(found, expected) == 1
    assert [m.level for m in found] == pytest.approx([m.level + decibels for m in expected], abs=2)


def test_minute_60_is_as_good_as_minute_1(speech):
    turn = np.r_[speech, silence(15)][: 15 * RATE]
    front_end = rtfront.FrontEnd(RATE)
    turns = [front_end.push(turn) for _ in range(240)]
    last = [dataclasses.replace(mark, time=mark.time - 239 * 15) for mark in turns[-1]]
    assert agreement(last, turns[0]) >= 0.95


def test_sensitivity_only_adds_landmarks(speech):
    few, usual, many = (
        {mark.time for mark in landmarks(speech, sensitivity=value)} for value in (0.05, 0.5, 0.995)
    )
    assert few < usual < many


def test_the_papers_detector_finds_most_of_the_same_vowels(speech):
    assert agreement(landmarks(speech, detector="paper"), landmarks(speech), 0.08) > 0.7
