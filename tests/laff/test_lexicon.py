import dataclasses
import itertools
import math
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rtfront import Consonant, FrontEnd, InputError, Landmark, Lexicon, Phone, analyze, pronounce
from rtfront.analysis.laff.expected_landmarks import expected_landmarks
from rtfront.analysis.phones.pronunciation import phones
from rtfront.analysis.phones.table import FROM_ARPABET as ARPABET
from tests.sounds import RATE

DIGITS = pronounce(["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"])
FEATURES = ("voiced", "strident", "labial", "coronal", "dorsal", "lateral", "rhotic")
CONSONANTS = {
    "s": ("Fc Fr", "strident coronal"),
    "f": ("Fc Fr", "labial"),
    "t": ("Sc Sr", "coronal"),
    "p": ("Sc Sr", "labial"),
    "k": ("Sc Sr", "dorsal"),
    "n": ("Nc Nr", "voiced coronal"),
    "m": ("Nc Nr", "voiced labial"),
    "l": ("G", "voiced coronal lateral"),
    "r": ("G", "voiced coronal rhotic"),
}
VOWELS = {
    "iy": (290, 2290, 3000, 3650),
    "aa": (760, 1250, 2520, 3600),
    "uw": (330, 950, 2300, 3350),
}
SYLLABLES = [" ".join(parts) for parts in itertools.product(CONSONANTS, VOWELS, "sktnm")]


def said(pronunciation):
    """The landmarks of a clear speaker, as another tool might give them."""
    events, time = [], 0.3
    for phone in pronunciation.split():
        if phone in VOWELS:
            at = time + 0.05
            events.append(Landmark(120, *VOWELS[phone], time=at, decided_at=at, confidence=0.97))
            time += 0.15
            continue
        kinds, plus = map(str.split, CONSONANTS[phone])
        features = {name: 0.97 if name in plus else 0.03 for name in FEATURES}
        for kind in kinds:
            at = time + {"c": 0, "G": 0.04, "r": 0.09}[kind[-1]]
            events.append(Consonant(kind, at, at + 0.05, 0.9, **features))
        time += 0.1
    return events


@pytest.fixture(scope="module")
def syllables():
    return Lexicon({syllable: syllable for syllable in SYLLABLES})


def test_manner_place_and_vowel_all_tell_words_apart(syllables):
    right = [syllables.rank(said(syllable))[0][0] == syllable for syllable in SYLLABLES]
    assert np.mean(right) > 0.9


@pytest.mark.parametrize("word", ["s iy k", "m aa s", "f uw n"])
def test_a_missed_or_an_extra_landmark_is_allowed_for(syllables, word):
    events = said(word)
    doubtful = dataclasses.replace(said("l")[0], time=0.42, confidence=0.5)
    for damaged in (events[1:], events[:-1], [*events, doubtful]):
        assert word in [name for name, _ in syllables.rank(damaged)[:2]]


def test_an_unsure_feature_shares_the_probability_out():
    lexicon, sure = Lexicon({"me": "m iy", "knee": "n iy"}), said("m iy")
    unsure = [dataclasses.replace(e, labial=0.5, coronal=0.5) for e in sure[:2]] + sure[2:]
    chances = [dict(lexicon.rank(events))["me"] for events in (sure, unsure, said("n iy"))]
    assert chances[0] > chances[1] > chances[2] and chances[0] > 0.5 > chances[2]


def test_every_word_is_ranked_whatever_the_order_of_the_events(syllables, speech):
    front_end = FrontEnd(RATE)
    events = front_end.push_events(speech[:RATE], consonants=True, frames=True)
    ranked = syllables.rank(events)
    words, chances = zip(*ranked, strict=True)
    assert sorted(words) == sorted(SYLLABLES) and list(chances) == sorted(chances, reverse=True)
    assert sum(chances) == pytest.approx(1)
    random.Random(0).shuffle(events)
    assert syllables.rank(iter(events)) == ranked
    assert syllables.rank(events, limit=3) == ranked[:3]


def phones_said(ipa):
    return [Phone(n / 10, (n + 1) / 10, 9, p, "", 0.9) for n, p in enumerate(ipa.split())]


@pytest.mark.parametrize("heard", ["s ɛ v ə n", "z ɛ v ɪ n", "s ɛ ə n", "s ɛ v ə n t"])
def test_phones_alone_name_a_word_even_if_one_is_misheard(heard):
    assert Lexicon(DIGITS).rank(phones_said(heard), none=True)[0][0] == "seven"


def test_a_word_that_is_not_listed_is_none_of_these(speech):
    words = pronounce(["one", "two", "four", "six", "nine"])
    lexicon = Lexicon(words)
    ranked = lexicon.rank(phones_said("b ɔ̃ ʒ u ʁ"), none=True)
    assert ranked[0][0] is None and sum(dict(ranked).values()) == pytest.approx(1)
    for wanted in ({"phones": True}, {"phones": True, "consonants": True}, {"consonants": True}):
        every = analyze(speech[:9000], RATE, whole_vowels=True, **wanted)
        assert lexicon.rank(every, none=True, limit=1)[0][0] is None
        assert Lexicon(words | pronounce(["every"])).rank(every, none=True)[0][0] == "every"


def test_silence_is_no_word(syllables):
    assert syllables.rank([]) == []


pronunciations = st.lists(st.sampled_from(["s", "t", "n", "iy", "aa"]), max_size=3).map(
    lambda more: " ".join(["iy", *more])
)


@given(st.lists(pronunciations, min_size=1, max_size=8))
def test_the_odds_between_two_words_do_not_depend_on_the_others(texts):
    events, base = said("iy s t"), {"base": "iy n"}
    together = dict(Lexicon(base | dict(enumerate(texts))).rank(events))
    for number, text in enumerate(texts):
        alone = dict(Lexicon(base | {number: text}).rank(events))
        odds = (math.log(chances[number] / chances["base"]) for chances in (alone, together))
        assert next(odds) == pytest.approx(next(odds), abs=1e-3)


def test_a_word_is_as_good_as_its_best_pronunciation():
    ranked = Lexicon({"a": "m uw", "b": ["n aa", "s iy"], "c": "s iy"}).rank(said("s iy"))
    assert [word for word, _ in ranked] == ["b", "c", "a"] and ranked[0][1] == ranked[1][1]


@pytest.mark.parametrize(
    ("arpabet", "ipa"),
    [
        ("f ay v", "faɪv"),
        ("F AY1 V", "f aɪ v"),
        ("S EH1 V AH0 N", "/ˈsɛ.vən/"),
        ("ch er ch", "t͡ʃɝʧ"),
        ("th r iy", "θɹi"),
        ("g uh d b oy", "ɡʊd bɔɪ̯"),
        ("y uw", "j u"),
        ("k ae t s", "kʰ æ ts"),
    ],
)
def test_both_alphabets_give_the_same_phones(arpabet, ipa):
    assert phones(arpabet) == phones(ipa)


def test_y_is_a_vowel_in_ipa():
    assert [landmark[0] for landmark in expected_landmarks(phones("t y"))] == ["Sc", "Sr", "V"]


def test_all_of_arpabet_is_known():
    assert len(Lexicon(DIGITS | {p: f"ah {p}" for p in ARPABET}).rank(said("iy"))) > len(ARPABET)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ({}, "no words"),
        (["five"], "no words"),
        ({"five": "f ay vv"}, "'five', 'vv' is not an ARPABET phone"),
        ({"five": "f xx v"}, "'xx' is not a phone"),
        ({"five": "fa!v"}, "'!' is not a known phone"),
        ({"five": " "}, "no phones"),
        ({"five": []}, "give one like"),
        ({"five": None}, "give one like"),
        ({"five": ["f", "ay", "v"]}, "with spaces"),
    ],
)
def test_a_bad_word_list_is_refused(words, cause):
    with pytest.raises(InputError, match=cause):
        Lexicon(words)


@pytest.mark.parametrize(
    ("events", "cause"),
    [
        (None, "give a list of the events"),
        (np.zeros(16000), "give a list of the events"),
        ("speech.wav", "give a list of the events"),
        (1001 * said("iy"), "one word at a time"),
    ],
)
def test_what_is_no_utterance_is_refused(syllables, events, cause):
    with pytest.raises(InputError, match=cause):
        syllables.rank(events)


@pytest.mark.filterwarnings("error")
@given(st.lists(st.floats(width=32), min_size=9, max_size=9))
def test_any_numbers_give_probabilities(numbers):
    odd = Consonant("Sr", 0.1, *numbers)
    assert sum(dict(Lexicon(DIGITS).rank([odd, *said("iy")])).values()) == pytest.approx(1)
