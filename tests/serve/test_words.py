"""Words to spot, and a text to align."""

import psutil
import pytest

import rtfront
from tests.live.helpers import pcm
from tests.serve.helpers import assert_refused, of_type, times

TEXT = (
    "Every vowel has a shape of its own. Say heed, had, who'd. "
    "Her father took the blue boat out at dawn. We see each sound as it goes by."
)
SPOTTED = ["her father", "blue boat", "computer"]


def as_sent(words):
    return [(word.text, word.start, word.end, len(word.phones)) for word in words]


def as_received(events):
    words = of_type(events, "word")
    return [(word["text"], word["start"], word["end"], len(word["phones"])) for word in words]


def test_words_are_spotted_as_by_analyze(server, speech):
    with server.call(words=",".join(SPOTTED)) as call:
        call.say(pcm(speech).tobytes())
        events = call.end()
    found = rtfront.analyze(pcm(speech), 16000, words=SPOTTED)
    assert as_received(events) == as_sent(w for w in found if isinstance(w, rtfront.Word)) != []


def test_words_outlast_a_change_of_topics(server, speech):
    with server.call(words="her father") as call:
        call.send({"type": "topics", "topics": []})
        call.say(pcm(speech).tobytes())
        assert [event.get("text") for event in call.end()] == ["her father", None]


def test_the_topic_word_needs_words_also_in_the_middle_of_a_call(server, sound):
    with server.call() as call:
        call.send(sound)
        call.send({"type": "topics", "topics": ["word"]})
        assert_refused(call, 1008, "needs `words`")


def test_a_text_is_aligned_and_scored_as_by_align(server, speech):
    own = {"dictionary": {"vowel": "v aw l"}}
    with server.call(encoding="float32") as call:
        call.send({"type": "start", "text": TEXT, **own})
        call.say(speech.tobytes())
        events = call.end()
    aligned = rtfront.align(speech, 16000, text=TEXT, **own)
    assert (as_received(events), call.code) == (as_sent(aligned), 1000)
    scores = [phone["score"] for word in of_type(events, "word") for phone in word["phones"]]
    assert scores == pytest.approx([p.score for word in aligned for p in word.phones], abs=0.01)


@pytest.mark.parametrize(
    ("settings", "phrase"),
    [
        ({"words": ["word"] * 101}, "<= 100"),
        ({"words": {f"word {n}": "b aa " * 11 for n in range(100)}}, "phones in all"),
        ({"words": {"odd": "q!"}}, "pronunciation"),
        ({"words": "words.txt"}, "words"),
        ({"text": "a " * 10001}, "<= 20000"),
        ({"text": "..."}, "no words"),
        ({"text": "hello", "dictionary": "mine.dict"}, "dictionary"),
        ({"text": "hello", "language": "--help"}, "language"),
        ({"text": "hello", "words": ["hello"]}, "not both"),
    ],
    ids=range(9),
)
def test_what_cannot_be_done_is_refused_before_any_sound(server, settings, phrase):
    with server.call() as call:
        call.send({"type": "start", **settings})
        assert_refused(call, 1008, phrase)


def test_the_topic_needs_words(server, sound):
    with server.call(topics="word") as call:
        call.send(sound)
        assert_refused(call, 1008, "needs `words`")


def test_other_callers_do_not_wait_for_an_alignment(server, speech, sound, vowel_times):
    with server.admitted(text=TEXT, topics="status") as reader:
        workers = psutil.Process(server.process.pid).children()
        helpers = [helper for worker in workers for helper in worker.children()]
        try:
            for helper in helpers:
                helper.suspend()
            reader.say(pcm(speech).tobytes())
            reader.send({"type": "end"})
            with server.call() as other:
                other.say(sound)
                assert times(other.end()) == vowel_times
        finally:
            for helper in helpers:
                helper.resume()
        assert len(of_type(reader.events(), "word")) == len(TEXT.split())
