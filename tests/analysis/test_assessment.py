import numpy as np
import pytest

import rtfront
from rtfront.analysis.phones.table import PHONES
from rtfront.analysis.practice import assessment
from rtfront.analysis.practice.advice import phone_cures
from rtfront.analysis.practice.contrasts import Contrast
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


def faults(result):
    sounds = [sound for word in result.words for sound in word.sounds]
    assert all((sound.score >= 0.5) == (sound.outcome == "good") for sound in sounds)
    return {sound.ipa: sound.heard for sound in sounds if sound.outcome != "good"}


def test_a_sentence_has_no_wrong_sound_until_one_sound_of_its_text_is_changed(said):
    sound = said("We", "by")
    right = rtfront.assess(sound, RATE, text=SENTENCE)
    assert right.text == SENTENCE and right.outcome in ("good", "doubtful")
    assert len(faults(right)) <= 1
    wrong = rtfront.assess(sound, RATE, text=SENTENCE.replace("see", "sue"))
    assert (wrong.outcome, faults(wrong)) == ("wrong", faults(right) | {"u": "i"})
    [(start, end)] = [(s.start, s.end) for s in wrong.words[1].sounds if s.ipa == "u"]
    assert start < right.words[1].sounds[1].start + 0.03 and end - start > 0.05
    assert wrong.headline == "Sounds like /i/, not /u/" and "“sue”" in wrong.advice


def test_a_listed_rival_is_named_but_a_homophone_is_none(said):
    result = rtfront.assess(said("heed"), RATE, text="hid", rivals=["had", "heed"])
    assert (result.outcome, result.headline) == ("wrong", "Sounds like “heed”")
    assert faults(result)["ɪ"] == "i"
    assert rtfront.assess(said("Say"), RATE, text="say", rivals=["Sey", "sigh"]).outcome == "good"


def test_doubt_in_any_sound_is_no_praise_though_the_pair_was_told_apart(said):
    result = rtfront.assess(said("heed"), RATE, text="heat", rivals=["hit"])
    assert faults(result) == {"t": "d"} and result.outcome != "good"


def test_a_sound_gets_the_same_score_in_a_sentence_as_in_a_word(said, monkeypatch):
    def just_short(samples, rate, phones, *_):
        return [Contrast(-0.6 if phone.ipa == "aɪ" else 3, "ɔɪ") for phone in phones]

    monkeypatch.setattr(assessment, "contrasts", just_short)
    word = rtfront.assess(said("by"), RATE, text="by")
    sentence = rtfront.assess(said("We", "by"), RATE, text=SENTENCE)
    assert word.words[-1].sounds[-1].score == sentence.words[-1].sounds[-1].score < 0.5
    assert (sentence.outcome, sentence.headline) == ("doubtful", "Good words: 7 of 8")
    assert sentence.advice.startswith("Not sure: /aɪ/ or /ɔɪ/, in “by")


def test_a_rival_with_one_more_sound_brings_advice(said):
    result = rtfront.assess(said("had"), RATE, text="add", rivals=["had"])
    assert (result.headline, result.advice) == ("Sounds like “had”", "Leave out /h/.")


def test_a_pair_of_sentences_is_not_judged_before_its_end(said):
    rivals = [SENTENCE.replace("by", "boy")]
    assert rtfront.assess(said("We", "sound"), RATE, text=SENTENCE, rivals=rivals).outcome == (
        "unfinished"
    )


def test_a_word_that_both_texts_have_is_not_faulted_for_its_other_pronunciation(said):
    text, own = SENTENCE.replace("by", "boy"), {"we": ["W OW1", "W IY1"]}
    result = rtfront.assess(said("We", "by"), RATE, text=text, rivals=[SENTENCE], dictionary=own)
    assert faults(result)["ɔɪ"] == "aɪ"
    assert [(s.ipa, s.outcome) for s in result.words[0].sounds] == [("w", "good"), ("i", "good")]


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
