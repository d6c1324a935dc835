import dataclasses
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rtfront
from rtfront import FeatureDetector, Formants, Landmark
from rtfront.analysis.laff.features import NAMES, features_of
from rtfront.analysis.phones.vowel_chart import english_vowel
from tests.sounds import known_miss, landmarks, silence, vowel

# F0 to F4 that are typical of a man's vowels.
CORNERS = {
    "iy": (130, 290, 2290, 3000, 3650),
    "ae": (120, 680, 1800, 2550, 3600),
    "aa": (120, 780, 1350, 2520, 3600),
    "uw": (135, 330, 900, 2300, 3350),
    "er": (125, 480, 1350, 1690, 3300),
}
MAN, WOMAN, CHILD = (1, 1), (1.7, 1.17), (2, 1.3)  # factors for pitch and for formants


def bare(name, voice=MAN, time=1.0):
    f0, *formants = CORNERS[name]
    hertz = f0 * voice[0], *(formant * voice[1] for formant in formants)
    return Landmark(*hertz, time=time, decided_at=time, confidence=0.95)


def chances(features):
    return [getattr(features, name) for name in NAMES]


def assert_is(features, name):
    signs = features_of(english_vowel(name))
    for feature in signs.keys() & NAMES:
        assert (getattr(features, feature) > 0.5) == signs[feature], features


@pytest.mark.parametrize("voice", [MAN, WOMAN, CHILD])
@pytest.mark.parametrize("name", CORNERS)
def test_the_first_vowel_is_right_from_f0_and_formants_alone(name, voice):
    features = FeatureDetector().detect(bare(name, voice, time=2.5))
    assert_is(features, name)
    assert (features.arpabet, features.landmark_time) == (name, 2.5)


@pytest.mark.parametrize("name", ["iy", "aa", known_miss("uw"), "er"])
def test_from_sound_to_features(name):
    """The [u] gets its name and its other features, but `tense` is about even."""
    f0, *formants = CORNERS[name]
    [landmark] = landmarks(np.r_[silence(0.3), vowel(0.25, formants, f0), silence(0.3)])
    assert_is(FeatureDetector().detect(landmark), name)


def test_an_unraised_ash_is_not_taken_for_a_back_vowel():
    """The demo's "had". It lies near the "hod" of Hillenbrand's talkers."""
    had = Landmark(214, 851, 1785, 2744, None, time=1, decided_at=1, confidence=0.95)
    assert FeatureDetector().detect(had).ipa == "æ"


@pytest.mark.parametrize("name", CORNERS)
def test_a_drill_on_one_vowel_does_not_wear_it_down(name):
    detector = FeatureDetector()
    for time in range(200):
        assert_is(detector.detect(bare(name, time=time)), name)


def after(voices, landmark):
    detector = FeatureDetector()
    for voice in voices:
        for name in CORNERS:
            detector.detect(bare(name, voice))
    return np.array(chances(detector.detect(landmark)))


def test_a_doubtful_vowel_is_heard_in_the_light_of_the_speaker():
    doubtful = Landmark(None, 660, 1400, None, None, time=1, decided_at=1, confidence=0.95)
    low = NAMES.index("low")
    assert after([MAN], doubtful)[low] > after([CHILD], doubtful)[low] + 0.05


@pytest.mark.parametrize(("first", "second"), [(MAN, CHILD), (CHILD, MAN)])
def test_an_earlier_speaker_is_forgotten(first, second):
    for name in CORNERS:
        heard = after(20 * [first] + 3 * [second], bare(name, second))
        assert heard == pytest.approx(after(23 * [second], bare(name, second)), abs=0.05)


def test_the_gain_does_not_matter(speech):
    found, loud, quiet = landmarks(speech), FeatureDetector(), FeatureDetector()
    for landmark in found:
        turned_down = dataclasses.replace(landmark, level=landmark.level - 30)
        expected = chances(loud.detect(landmark))
        assert chances(quiet.detect(turned_down)) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("unknown", [None, 0, math.nan])
def test_with_nothing_measured_it_is_unsure(unknown):
    landmark = Landmark(*5 * [unknown], time=1, decided_at=1, confidence=0.9)
    assert FeatureDetector().detect(landmark).values == dict.fromkeys(NAMES, "?")


anything = st.none() | st.floats() | st.floats(0, 5000)
odd_landmarks = st.builds(
    Landmark,
    **{field.name: anything for field in dataclasses.fields(Formants)},
    time=st.floats(0, 2),
    onset=anything,
    decided_at=st.just(0),
    confidence=anything,
)


@pytest.mark.filterwarnings("error")
@given(st.lists(odd_landmarks, max_size=5))
def test_any_numbers_give_probabilities_and_do_no_lasting_harm(odd):
    detector = FeatureDetector()
    for features in map(detector.detect, odd):
        assert 1 / 12 <= features.vowel_probability <= 1
        for name, chance in zip(NAMES, chances(features), strict=True):
            assert 0 <= chance <= 1
            assert features.values[name] == "-?+"[(chance > 0.25) + (chance >= 0.75)]
    assert_is(detector.detect(bare("iy")), "iy")


@pytest.mark.parametrize(
    "wrong", [None, {"f1": 300}, Formants(*CORNERS["iy"]), dataclasses.replace(bare("iy"), f1="x")]
)
def test_what_is_no_landmark_is_refused(wrong):
    with pytest.raises(rtfront.InputError, match="give a Landmark"):
        FeatureDetector().detect(wrong)
