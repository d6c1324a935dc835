import numpy as np
import pytest

import rtfront
from rtfront.analysis.phones.table import PHONES
from rtfront.analysis.practice.advice import phone_cures
from tests.sounds import RATE, silence

SENTENCE = "We see each sound as it goes by."


@pytest.fixture(scope="module")
def said(speech):
    """A function that cuts the bundled speech from one word to another."""
    words = rtfront.align(speech, RATE, text=f"Say heed, had, who'd. {SENTENCE}")
    by_text = {word.text: word for word in words}

    def cut(first, last=None):
        start, end = by_text[first].start, by_text[last or first].end
        return np.pad(speech[round(start * RATE) : round(end * RATE)], RATE // 4)

    return cut


def faults(assessment):
    sounds = [sound for word in assessment.words for sound in word.sounds]
    assert all((sound.score >= 0.5) == (sound.outcome == "good") for sound in sounds)
    return {sound.ipa: sound.heard for sound in sounds if sound.outcome != "good"}


def test_a_sentence_is_good_until_one_sound_of_its_text_is_changed(said):
    sound = said("We", "by")
    right = rtfront.assess(sound, RATE, text=SENTENCE)
    assert (right.outcome, right.text, faults(right)) == ("good", SENTENCE, {})
    wrong = rtfront.assess(sound, RATE, text=SENTENCE.replace("see", "sue"))
    assert (wrong.outcome, faults(wrong)) == ("wrong", {"u": "i"})
    [(start, end)] = [(s.start, s.end) for s in wrong.words[1].sounds if s.ipa == "u"]
    assert start < right.words[1].sounds[1].start + 0.03 and end - start > 0.05
    assert wrong.headline == "Sounds like /i/, not /u/" and "“sue”" in wrong.advice


def test_a_listed_rival_is_named_but_a_homophone_is_none(said):
    result = rtfront.assess(said("heed"), RATE, text="hid", rivals=["had", "heed"])
    assert (result.outcome, result.headline) == ("wrong", "Sounds like “heed”")
    assert faults(result)["ɪ"] == "i"
    assert rtfront.assess(said("Say"), RATE, text="say", rivals=["Sey", "sigh"]).outcome == "good"


def test_words_that_were_left_out_are_told_from_a_text_that_is_not_over(said):
    begun = rtfront.assess(said("We", "sound"), RATE, text=SENTENCE)
    assert (begun.outcome, begun.advice) == ("unfinished", "“…as it goes by”")
    text = SENTENCE.replace("sound", "mysterious sound")
    gap = rtfront.assess(said("We", "by"), RATE, text=text)
    assert (gap.outcome, gap.headline) == ("wrong", "“mysterious” was not heard")


@pytest.mark.parametrize("text", ["banana", "sound", "The quick brown fox jumps over the dog"])
def test_something_else_gets_no_scores(said, text):
    for sound in (said("We", "by"), silence(1), silence(0)):
        result = rtfront.assess(sound, RATE, text=text)
        assert (result.outcome, [word for word in result.words if word.sounds]) == ("other", [])


def test_a_long_recording_is_refused():
    with pytest.raises(rtfront.InputError, match="over 60 s"):
        rtfront.assess(silence(61), RATE, text="word")


@pytest.mark.parametrize(
    ("heard", "wanted", "words"),
    [("s", "θ", "between your teeth"), ("b", "p", "voice off"), ("w", "v", "lower lip")],
)
def test_a_consonant_is_told_what_it_lacks(heard, wanted, words):
    assert words in phone_cures(heard, wanted)[0]


def test_any_phone_that_was_left_out_gets_advice_and_a_right_one_none():
    for wanted in (*PHONES[1:], "yː", "wa"):
        assert phone_cures("", wanted)
    assert not any(phone_cures(phone, phone) for phone in PHONES[1:])
