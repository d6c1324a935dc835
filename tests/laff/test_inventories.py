import dataclasses
import pickle

import click
import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from rtfront import FeatureDetector, FrontEnd, InputError, Landmark, VowelEnd
from rtfront.analysis.laff.features import NAMES, features_of
from rtfront.analysis.phones.inventories import CODES, inventory
from rtfront.analysis.phones.table import BY_IPA, of_manner
from rtfront.analysis.phones.vowel_chart import CHART, ipa_vowel
from rtfront.cli.vowel_options import vowels_option
from tests.sounds import RATE, known_miss, silence, vowel

MAN = {
    "i": (280, 2250, 3050, 3600),
    "y": (280, 1750, 2100, 3200),
    "u": (300, 720, 2250, 3300),
    "ɯ": (320, 1330, 2450, 3500),
    "ø": (400, 1450, 2200, 3250),
    "a": (760, 1350, 2500, 3600),
}


def heard(formants, seconds=0.25):
    """The landmark and the end of the longest vowel found."""
    front_end, sound = FrontEnd(RATE, sensitivity=0.7), vowel(seconds, formants, 100, vibrato=0.02)
    events = front_end.push_events(np.r_[silence(0.3), sound, silence(0.3)])
    events += front_end.flush_events()
    end = max((e for e in events if isinstance(e, VowelEnd)), key=lambda e: e.duration)
    return next(e for e in events if isinstance(e, Landmark) and e.time == end.landmark_time), end


@pytest.mark.parametrize("ipa", ["i", "y", "u", "ø", "a"])
def test_a_vowel_is_named_in_a_language_and_in_a_list(ipa):
    for vowels in ("fr", ["i", "y", "u", "ø", "o", "a"]):
        assert FeatureDetector(vowels).detect(heard(MAN[ipa])[-1]).ipa == ipa


OPEN_SPEAKER = {
    "i": (430, 1980),
    "ɛ": (590, 1750),
    "a": (790, 1300),
    "ɔ": (600, 950),
    "u": (450, 880),
}


def named(detector, ipa, size=1):
    formants = size * np.array([*OPEN_SPEAKER[ipa], 2500, 3500])
    return detector.detect(VowelEnd(1.4, 1.1, 0.4, 1.0, 115 * size**3, *formants)).ipa


@pytest.mark.parametrize("size", [1, 1.2])
def test_a_speakers_closest_vowels_are_the_inventorys_closest(size):
    detector = FeatureDetector(list(OPEN_SPEAKER))
    rounds = [[named(detector, ipa, size) for ipa in OPEN_SPEAKER] for _ in range(3)]
    assert rounds[0] != rounds[-1] == list(OPEN_SPEAKER)


@pytest.mark.parametrize("ipa", ["ɛ", "a", "ɔ"])
def test_a_drill_does_not_rename_its_vowel(ipa):
    detector = FeatureDetector(list(OPEN_SPEAKER))
    assert {named(detector, ipa) for _ in range(100)} == {ipa}


@pytest.mark.parametrize("ipa", ["a", "i", "u"])
def test_a_held_vowel_is_no_diphthong(ipa):
    assert FeatureDetector("de").detect(heard(MAN[ipa], 1.2)[-1]).ipa.rstrip("ː") == ipa


def test_the_chart_agrees_with_the_table_of_phones():
    for ipa in of_manner("vowel"):
        ours, tables = features_of(ipa_vowel(ipa)), BY_IPA[ipa].features
        assert all(ours[name] == tables[name] for name in ours.keys() & tables.keys()), ipa


def from_formants(ipa):
    return FeatureDetector().detect(Landmark(120, *MAN[ipa], time=1, decided_at=1, confidence=1))


@pytest.mark.parametrize("ipa", ["i", "y", "u", known_miss("ø")])
def test_rounding_and_backness_are_told_apart(ipa):
    found, signs = from_formants(ipa), features_of(ipa_vowel(ipa))
    assert (found.round > 0.5, found.back > 0.5) == (signs["round"], signs["back"])


def test_an_unrounded_back_vowel_is_less_round():
    """It can't be sure: the fronted [u] of English "do" has the same formants."""
    assert from_formants("ɯ").back > 0.5
    assert from_formants("ɯ").round < from_formants("u").round - 0.1


@pytest.mark.parametrize(
    ("start", "end", "direction", "ipa"),
    [
        (MAN["a"], (420, 2000, 2600, 3600), "front", "aɪ"),
        (MAN["a"], (450, 850, 2400, 3400), "back", "aʊ"),
        (MAN["i"], MAN["i"], "steady", "i"),
    ],
)
def test_a_whole_vowel_tells_its_direction(start, end, direction, ipa):
    found = FeatureDetector("en").detect(heard((start, end), 0.3)[-1])
    assert (found.direction, found.ipa, found.values["reduced"]) == (direction, ipa, "-")


def test_only_a_whole_vowel_has_the_whole_vowels_features():
    landmark, end = map(FeatureDetector().detect, heard(MAN["i"]))
    assert (landmark.nasal, landmark.reduced, landmark.direction) == (None, None, None)
    assert list(landmark.values) == list(NAMES)
    assert end.landmark_time == landmark.landmark_time and end.nasal < 0.5


def test_asking_about_whole_vowels_or_without_learning_changes_no_later_answer():
    plain, asked = FeatureDetector(), FeatureDetector()
    for formants in MAN.values():
        landmark, end = heard(formants)
        asked.detect(dataclasses.replace(landmark, f0=300), learn=False)
        assert asked.detect(landmark) == plain.detect(landmark)
        asked.detect(end)


def test_the_default_is_the_twelve_and_features_do_not_depend_on_the_inventory():
    landmark = heard(MAN["u"])[0]
    english, french = FeatureDetector().detect(landmark), FeatureDetector("fr").detect(landmark)
    assert "".join(english.probabilities) == "iɪeɛæɑɔʌoʊuɝ"
    assert (english.high, english.round, french.arpabet) == (french.high, french.round, None)


@pytest.mark.parametrize("code", CODES)
def test_a_languages_references_are_named_as_their_vowels_height(code):
    found, detector = inventory(code), FeatureDetector(code)
    assert found.source and pickle.loads(pickle.dumps(found)) == found
    for each in found.vowels:
        assert each.word and all(
            man < woman for man, woman in zip(each.men, each.women, strict=True)
        )
    close = min(found.vowels, key=lambda each: each.men[0])
    opened = max(found.vowels, key=lambda each: each.men[0])
    for each, feature in ((close, "high"), (opened, "low")):
        assert features_of(each.sound)[feature]
        mark = Landmark(120, *each.men, None, time=1, decided_at=1, confidence=1)
        assert getattr(detector.detect(mark), feature) > 0.5


symbols = st.builds(str.__add__, st.sampled_from(list(CHART)), st.sampled_from(["", "ː", "\u0303"]))


@given(st.lists(symbols, min_size=1, unique=True))
def test_any_list_gets_a_probability_for_each_vowel(vowels):
    found = FeatureDetector(vowels).detect(VowelEnd(1.2, 1.1, 0.2, 1.0, 120, *MAN["ø"]))
    assert list(found.probabilities) == vowels
    assert sum(found.probabilities.values()) == pytest.approx(1, abs=0.01)
    assert found.probabilities[found.ipa] == found.vowel_probability
    assert found.vowel_probability == max(found.probabilities.values())


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("i, y,u", ["i", "y", "u"]),
        ("ã a:", ["ã", "a:"]),
        (("IY", "ay"), ["i", "aɪ"]),
        (["a", "a", "aj"], ["a", "aj"]),
        (" ES ", ["i", "e", "a", "o", "u"]),
    ],
)
def test_ways_to_write_an_inventory(given, expected):
    assert [each.ipa for each in inventory(given).vowels] == expected


@pytest.mark.parametrize(
    ("wrong", "cure"),
    [
        ("klingon", "choose from .*fr"),
        ("", "choose from"),
        ([], "give a code"),
        (3, "give a code"),
        (["i", None], "give a code"),
        (["i", "k"], "'k' is not an IPA vowel"),
        (["e", "e\u031e"], "list only one"),
        (201 * ["a"], "at most 200"),
    ],
)
def test_a_bad_inventory_is_refused(wrong, cure):
    with pytest.raises(InputError, match=cure):
        FeatureDetector(wrong)


def test_the_option_takes_a_language_or_a_list():
    @click.command()
    @vowels_option
    def command(vowels):
        click.echo(vowels and vowels.name)

    def output(*arguments):
        return CliRunner().invoke(command, arguments).output

    assert (output(), output("--vowels", "de")) == ("\n", "German\n")
    assert output("--vowels", "i,u") == "Your vowels\n"
    assert "choose from" in output("--vowels", "xx")
