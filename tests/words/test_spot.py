"""Keywords in running speech."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rtfront
from rtfront import FrontEnd, InputError, Word
from rtfront.edges.messages.topics import Header, decode, encode
from tests.sounds import RATE, silence

WORDS = ["Her father", "computer", "blue boat", "smart mirror"]


def spotted(blocks, words=WORDS, **settings):
    front_end = FrontEnd(RATE, words=words, **settings)
    events = [event for block in blocks for event in front_end.push_events(block, tracks=False)]
    return [e for e in events + front_end.flush_events(tracks=False) if isinstance(e, Word)]


@pytest.fixture(scope="module")
def found(speech):
    return spotted([speech])


def test_what_is_said_is_found_once_soon_and_where_it_is(found, words):
    assert [word.text for word in found] == ["Her father", "blue boat"]
    aligned = {word.text: word for word in words}
    for word in found:
        first, last = (aligned[part] for part in word.text.split())
        assert (word.start, word.end) == pytest.approx((first.start, last.end), abs=0.08)
        assert 0 < word.decided_at - word.end <= 0.4 and word.confidence >= 0.5
        assert word.phones[-1].end == word.end and word.phones[0].score is not None


@settings(max_examples=4)
@given(st.integers(100, 9000))
def test_the_size_of_blocks_changes_nothing(speech, found, size):
    assert spotted(speech[at : at + size] for at in range(0, len(speech), size)) == found


def test_analyze_takes_pronunciations_and_push_still_gives_only_vowels(speech):
    events = rtfront.analyze(speech, RATE, words={"x": "hh er f aa dh er", "y": ["blu boʊt"]})
    assert [event.text for event in events if isinstance(event, Word)] == ["x", "y"]
    assert FrontEnd(RATE, words=WORDS).push(speech) == FrontEnd(RATE).push(speech)


def test_a_word_at_the_very_end_is_found_and_the_clock_runs_on(speech, found):
    front_end, cut = FrontEnd(RATE, words=WORDS), round(found[0].end * RATE) + 400
    ends = []
    for _ in range(2):
        events = front_end.push_events(speech[:cut]) + front_end.flush_events()
        ends += [event.end for event in events if isinstance(event, Word)]
    assert ends == pytest.approx([found[0].end, found[0].end + cut / RATE], abs=0.05)


def test_sensitivity_trades_misses_for_false_alarms(speech):
    near = ["her mother", "her fathom", "peach round", "blue coat", "out and down", *WORDS]
    wary, eager = ({w.text for w in spotted([speech], near, sensitivity=s)} for s in (0.02, 0.98))
    assert wary < eager


def test_noise_and_silence_have_no_words():
    noise = np.random.default_rng(0).normal(0, 0.05, 3 * RATE).astype("float32")
    assert spotted([silence(2), noise], ["yes", "stop", "shush", *WORDS]) == []


def test_a_word_crosses_the_wire_whole(found):
    assert decode([b"word", encode(Header(1, "s", 0, "word"), found[0])]).event == found[0]


def test_a_table_has_a_row_for_each(speech_file):
    rows = rtfront.analyze_corpus(speech_file, words=iter(WORDS))
    assert [row["text"] for row in rows if row["kind"] == "word"] == ["Her father", "blue boat"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"words": []}, "no words"), ({"words": WORDS, "detector": "paper"}, "only vowels")],
)
def test_a_mistake_is_named(options, cause):
    with pytest.raises(InputError, match=cause):
        FrontEnd(RATE, **options)


@pytest.mark.parametrize(
    "phrase",
    [
        "her father took the green boat",
        "we see each sound as it stops",
        "kitchen took the blue boat",
    ],
)
def test_a_phrase_with_one_wrong_word_is_not_found(speech, phrase):
    assert spotted([speech], [phrase]) == []


def test_of_two_readings_of_one_sound_only_the_better_fires(speech):
    def heard(*words):
        return {word.text for word in spotted([speech], words, sensitivity=0.99)}

    assert heard("blue boot out") == {"blue boot out"}
    assert heard("blue boot out", "blue boat out", "blue boat") == {"blue boat out", "blue boat"}


@pytest.mark.parametrize(("pause", "count"), [(1, 1), (5, 0)])
def test_words_that_are_far_apart_are_no_phrase(speech, words, pause, count):
    [cut] = [round(word.start * RATE) for word in words if word.text == "took"]
    blocks = [speech[:cut], silence(pause), speech[cut:]]
    assert len(spotted(blocks, ["her father took the blue boat"])) == count
