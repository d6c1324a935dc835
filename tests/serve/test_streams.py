"""A caller gets what `analyze` gives."""

import json
import random
from contextlib import ExitStack
from pathlib import Path

import jsonschema
import msgspec
import numpy as np
import pytest
import soundfile
from scipy.signal import resample_poly

import rtfront
from rtfront.edges.audio.pcm import Pcm
from rtfront.edges.messages.topics import TOPICS
from tests.live.helpers import pcm
from tests.serve.helpers import (
    BINARY,
    CONTINUATION,
    PING,
    PONG,
    TEXT,
    frame,
    of_type,
    times,
)

SCHEMA = json.loads((Path(__file__).parents[2] / "docs/messages.schema.json").read_text())


def assert_same(events, records):
    assert len(events) == len(records) >= 3
    for event, record in zip(events, records, strict=True):
        expected = json.loads(msgspec.json.encode(record))
        for name, value in expected.items():
            assert event[name] == value or event[name] == pytest.approx(value, 1e-3, 1e-3), name


def assert_fits_schema(event, topic):
    jsonschema.validate(event, {"$ref": f"#/$defs/{topic}", "$defs": SCHEMA["$defs"]})


def test_each_topic_has_the_wires_objects_and_ends_with_a_normal_close(server, words, sound):
    topics = sorted(set(TOPICS) - {"word"})
    with server.call(topics=",".join(topics)) as call:
        call.say(sound)
        events = call.end()
    assert (call.code, events[-1]["state"], events[-1]["error"]) == (1000, "ended", None)
    assert events[-1]["time"] == len(words) / 16000
    assert len({event["stream"] for event in events}) == 1
    for topic in topics:
        messages = [event for event in events if event["type"] in TOPICS[topic]]
        assert [event["seq"] for event in messages] == list(range(len(messages))) != []
        assert topic == "status" or events[-1]["sent"][topic] == len(messages)
        assert_fits_schema(messages[-1], topic)
    whole = rtfront.analyze(pcm(words), 16000, consonants=True)
    for name, record in (("landmark", rtfront.Landmark), ("consonant", rtfront.Consonant)):
        assert_same(of_type(events, name), [each for each in whole if type(each) is record])


def test_the_coach_judges_speech_that_runs_up_to_the_end_and_fits_the_schema(server, sound):
    with server.call(topics="attempt,assessment") as call:
        call.send({"type": "aim", "target": "i", "text": "Every vowel has a shape"})
        call.say(sound[:48000])
        events = call.end()
    assert call.code == 1000
    for topic in ("attempt", "assessment"):
        last = of_type(events, topic)[-1]
        assert_fits_schema(last, topic)
        with pytest.raises(jsonschema.ValidationError):
            assert_fits_schema(last | {"time": "now"}, topic)


def test_a_file_of_many_sayings_at_full_speed_has_each_assessed(server, sound):
    with server.call(topics="assessment") as call:
        call.send({"type": "aim", "text": "Every vowel"})
        call.send((sound[:32000] + bytes(32000)) * 16)
        events = call.end()
    assert (len(of_type(events, "assessment")), call.code) == (16, 1000)


def test_callers_at_once_each_get_their_own_however_they_cut_the_sound(server, speech):
    dice = random.Random(0)
    sounds = [pcm(speech[at * 5000 :][:32000]) for at in range(12)]
    with ExitStack() as stack:
        calls = [stack.enter_context(server.call()) for _ in sounds]
        left = {call: sound.tobytes() for call, sound in zip(calls, sounds, strict=True)}
        while left:
            call, size = dice.choice(list(left)), dice.choice([0, 1, 3, 640, 641, 9999])
            call.send(left[call][:size])
            if rest := left.pop(call)[size:]:
                left[call] = rest
        heard = [call.end() for call in calls]
    for events, sound in zip(heard, sounds, strict=True):
        assert [event["type"] for event in events[-2:]] == ["landmark", "status"]
        assert_same(events[:-1], rtfront.analyze(sound, 16000))
    assert len({events[0]["stream"] for events in heard}) == len(sounds)


@pytest.mark.parametrize(("rate", "encoding"), [(44100, "float32"), (11111, "pcm16")])
def test_any_rate_and_the_settings_of_the_front_end(server, words, rate, encoding):
    stereo = np.outer(resample_poly(words, rate, 16000), [0, 1]).astype("<f4")
    stereo = pcm(stereo) if encoding == "pcm16" else stereo
    settings = {"channel": 1, "sensitivity": 0.9, "detector": "paper"}
    with server.call(rate=rate, encoding=encoding, channels=2, **settings) as call:
        call.send(stereo.tobytes())
        assert_same(call.end()[:-1], rtfront.analyze(stereo, rate, **settings))


@pytest.mark.parametrize(("encoding", "subtype"), [("mulaw", "ULAW"), ("alaw", "ALAW")])
def test_a_telephones_encodings(server, words, tmp_path, encoding, subtype):
    raw = {"samplerate": 8000, "subtype": subtype, "format": "RAW"}
    soundfile.write(path := tmp_path / "call", resample_poly(words, 1, 2), **raw)
    path.write_bytes(coded := path.read_bytes() + bytes(range(256)))
    samples, _ = soundfile.read(path, dtype="int16", channels=1, **raw)
    assert Pcm(encoding).decode(coded)[:, 0].tolist() == samples.tolist()
    with server.call(rate=8000, encoding=encoding) as call:
        call.say(coded, 160)
        assert_same(call.end()[:-1], rtfront.analyze(samples, 8000))


def test_settings_may_come_in_a_first_message(server, sound):
    with server.call(topics="consonant") as call:
        call.send({"type": "start", "topics": ["features"], "vowels": ["i", "a", "u"]})
        call.say(sound)
        *features, last = call.end()
    assert {tuple(each["probabilities"]) for each in features} == {("i", "a", "u")}
    assert last["error"] is None


def test_topics_change_at_that_point_of_the_sound(server, sound):
    with server.call(topics="") as call:
        call.say(sound[:32000])
        call.send({"type": "topics", "topics": ["spectrum"]})
        call.say(sound[32000:48000])
        call.send({"type": "topics", "topics": []})
        call.say(sound[48000:])
        drawn = [each["time"] for each in call.end()[:-1]]
    assert (drawn[0], drawn[-1]) == pytest.approx((1, 1.5), abs=0.06)


def test_fragments_and_pings(server, sound, vowel_times):
    with server.call(topics="vowel") as call:
        call.socket.sendall(frame(BINARY, sound[:101], last=False) + frame(PING, b"hello"))
        assert call.receive_frame() == (PONG, b"hello")
        call.socket.sendall(frame(CONTINUATION, sound[101:]))
        call.socket.sendall(frame(TEXT, b'{"type":', last=False) + frame(CONTINUATION, b'"end"}'))
        assert times(call.events()) == vowel_times


def test_a_call_without_sound_ends_too(server):
    with server.call() as call:
        assert [(each["state"], each["time"]) for each in call.end()] == [("ended", 0)]


def test_the_status_beats_and_tells_of_trouble(server):
    with server.admitted() as call:
        assert json.loads(call.recv())["state"] == "waiting"
        call.say(bytes(2 * 16000 * 4))
        assert "silent" in call.end()[-1]["warnings"][0]
