"""`rtfront.align`, on the bundled speech."""

from itertools import pairwise

import numpy as np
import pytest
from scipy.signal import resample_poly

import rtfront
from rtfront.analysis.words.align import align_blocks
from rtfront.analysis.words.fit import compare
from rtfront.analysis.words.script import read_script
from rtfront.edges.pronouncing.pronounce import open_dictionary
from tests.sounds import RATE, landmarks, silence


def starts(words):
    return {word.text: word.start for word in words}


def stretch(speech, words, first, last):
    by_text = {word.text: word for word in words}
    return speech[round(by_text[first].start * RATE) : round(by_text[last].end * RATE)]


def test_each_word_is_placed_in_order_with_its_dictionarys_phones(words, sentences, speech):
    assert [w.text for w in words] == [w.strip(".,") for w in " ".join(sentences).split()]
    assert [phone.label for phone in words[4].phones] == ["SH", "EY1", "P"]
    assert [(phone.ipa, phone.arpabet) for phone in words[4].phones][1] == ("eɪ", "ey")
    phones = [phone for word in words for phone in word.phones]
    assert all(a.start < a.end <= b.start for a, b in pairwise(phones))
    assert np.median([word.confidence for word in words]) > 0.9
    assert np.mean([phone.score > 0.5 for phone in phones]) > 0.9
    vowels = [phone for phone in phones if phone.label[-1].isdigit()]
    inside = [any(v.start <= m.time < v.end for v in vowels) for m in landmarks(speech)]
    assert np.mean(inside) > 0.85


def test_blocks_rate_and_channels_change_nothing(speech, sentences, words):
    text = " ".join(sentences)
    blocks = np.array_split(speech, 97)
    assert align_blocks(blocks, RATE, read_script(text, open_dictionary())) == words
    loud = resample_poly(speech, 441, 160)
    other = rtfront.align(np.c_[0 * loud, loud], 44100, text=text)
    assert np.median([abs(a.start - b.start) for a, b in zip(words, other, strict=True)]) < 0.003


def test_speech_left_out_and_words_not_said_move_no_others(speech, sentences, words):
    unsaid = "Nobody mentioned purple elephants yesterday."
    found = rtfront.align(
        speech, RATE, text=f"{sentences[0]} {sentences[2]} {unsaid} {sentences[3]}"
    )
    missing = [word for word in found if word.start is None]
    assert [word.text for word in missing] == unsaid[:-1].split()
    assert all(word.end is None and not word.phones for word in missing)
    for word in found:
        # Speech that is left out may take a little of the word beside it.
        within = 0.1 if word.text in ("own", "Her") else 0.03
        assert word in missing or word.start == pytest.approx(starts(words)[word.text], abs=within)


def test_notes_and_asides_are_passed_over(speech, sentences, words):
    text = f"ANN: {sentences[0]} [laughs] {sentences[1]} (coughs) {' '.join(sentences[2:])}"
    found = rtfront.align(speech, RATE, text=text)
    assert [word.text for word in found if word.start is None] == ["ANN", "coughs"]
    assert len(found) == len(words) + 2


def test_a_wrong_word_is_doubted(speech, sentences):
    found = rtfront.align(speech, RATE, text=" ".join(sentences).replace("father", "nephew"))
    doubted = {word.text for word in found if word.confidence < 0.5}
    assert doubted - {"Her", "took"} == {"nephew"}  # its neighbours may share the doubt


@pytest.mark.parametrize(
    ("asked", "said", "place", "heard"),
    [("thee", "see", 0, "s"), ("beat", "boat", 1, "oʊ"), ("found", "sound", 0, "s")],
)
def test_the_wrong_phone_is_named(speech, sentences, asked, said, place, heard):
    found = rtfront.align(speech, RATE, text=" ".join(sentences).replace(said, asked))
    [word] = [word for word in found if word.text == asked]
    worst = min(word.phones, key=lambda phone: phone.score)
    assert (word.phones.index(worst), worst.heard) == (place, heard) and worst.score < 0.5


def test_one_word_alone_is_scored_and_never_refused(speech, words):
    sound = np.pad(stretch(speech, words, "sound", "sound"), RATE // 4)
    [right], [wrong], [other] = (
        rtfront.align(sound, RATE, text=t) for t in ("sound", "found", "kitchen")
    )
    assert right.phones[0].score > 0.5 > wrong.phones[0].score
    assert other.confidence < 0.5 < right.confidence
    scripts = [read_script(text, open_dictionary()) for text in ("found", "sound", "kitchen")]
    assert compare(sound, RATE, scripts)[1] > 0.8


def test_a_users_phones_keep_their_labels(speech, words):
    sound = stretch(speech, words, "blue", "boat")
    found = rtfront.align(
        sound, RATE, text="Blü bot", dictionary={"blü": "b l ʉː", "BOT": "b ow t"}
    )
    assert [[p.label for p in word.phones] for word in found] == [
        ["b", "l", "ʉː"],
        ["b", "oʊ", "t"],
    ]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("", {}, "no words"),
        (None, {}, "one string"),
        ("every 你好", {}, "'你好' has no pronunciation"),
        ("every vowel", {"language": "xx"}, "'xx'"),
        ("every vowel has a shape " * 200, {}, "too long"),
        ("The committee will publish its annual report on Monday morning.", {}, "does not say"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_gets_one_line(speech, text, options, cause):
    with pytest.raises(rtfront.InputError, match=cause) as raised:
        rtfront.align(speech, RATE, text=text, **options)
    assert "\n" not in str(raised.value)


@pytest.mark.parametrize("seconds", [0, 0.001, 3])
def test_silence_says_no_sentence_and_no_word(seconds, sentences):
    with pytest.raises(rtfront.InputError):
        rtfront.align(silence(seconds), RATE, text=sentences[2])
    if seconds > 1:
        assert rtfront.align(silence(seconds), RATE, text="hello")[0].start is None
