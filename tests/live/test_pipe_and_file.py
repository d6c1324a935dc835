import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

import jsonschema
import msgspec
import numpy as np
import pytest

from rtfront import Consonant, FeatureDetector, Frame, FrontEnd, Landmark, Subscriber, analyze
from rtfront.edges.audio.paced_file import DEMO_SPEECH
from rtfront.edges.audio.pipe import Pipe
from rtfront.edges.audio.source import Audio
from rtfront.edges.live.pipeline import Pipeline
from rtfront.edges.messages.schema import message_schema
from rtfront.edges.messages.topics import TOPICS, decode
from tests.live.helpers import Live, full_pipe, pcm
from tests.wire.helpers import ANY_PORT, PATIENCE, assert_one_line_error, free_endpoint, rtfront

STDIN = ("--input", "-", "--rate", 16000)
SCHEMA = Path(__file__).parents[2] / "docs/messages.schema.json"


def landmarks(messages):
    return [msgspec.convert(message, Landmark) for message in messages]


def piped(samples, *arguments, status=0, **options):
    with Live(*STDIN, *arguments, stdin=subprocess.PIPE, **options) as live:
        live.stdout, live.stderr = live.process.communicate(pcm(samples).tobytes(), PATIENCE)
        live.until(state="ended")
    assert live.process.returncode == status
    return live


@pytest.fixture
def without_portaudio(tmp_path):
    (tmp_path / "sounddevice.py").write_text("raise OSError('PortAudio library not found')")
    return os.environ | {"PYTHONPATH": str(tmp_path)}


def test_stdin_gives_exactly_what_analyze_gives(speech):
    live = piped(speech, stdout=subprocess.PIPE)
    assert landmarks(live.on("vowel")) == analyze(pcm(speech), 16000) != []
    assert [json.loads(line) for line in live.stdout.splitlines()] == live.on("vowel")
    end = live.on("status")[-1]
    assert end["time"] == len(speech) / 16000
    assert {topic for topic, count in end["sent"].items() if count} == {"vowel"}  # as was asked


def test_real_messages_of_every_type_match_the_published_schema(speech):
    schema = json.loads(SCHEMA.read_text())
    cure = f"python -m rtfront.edges.messages.schema > {SCHEMA}"
    assert schema == json.loads(json.dumps(message_schema())), cure
    live = piped(speech[:40000], "--features", "--words", "every vowel", topics=TOPICS)
    for topic in TOPICS:
        validator = jsonschema.Draft202012Validator(
            schema | {"oneOf": [{"$ref": f"#/$defs/{topic}"}]}
        )
        messages = live.on(topic)
        for message in messages:
            validator.validate(message)
        assert {message["type"] for message in messages} == set(TOPICS[topic])
        assert not validator.is_valid(messages[0] | {"seq": "now"})
        events = [decode([topic.encode(), json.dumps(each).encode()]).event for each in messages]
        assert {type(event) for event in events} == set(TOPICS[topic].values())
    ends = [each["landmark_time"] for each in live.on("track") if each["type"] == "vowel_end"]
    assert ends == [vowel["time"] for vowel in live.on("vowel")]


@pytest.mark.parametrize(("topic", "kind"), [("consonant", Consonant), ("frame", Frame)])
def test_a_topic_gives_what_the_front_end_gives_and_only_it_is_computed(speech, topic, kind):
    front_end, kinds = FrontEnd(16000), {"consonants": True, "frames": True}
    events = front_end.push_events(pcm(speech[:48000]), **kinds) + front_end.flush_events(**kinds)
    live = piped(speech[:48000], topics=[topic, "status"])
    received = [decode([topic.encode(), json.dumps(each).encode()]) for each in live.on(topic)]
    expected = [each for each in events if type(each) is kind]
    assert [each.event for each in received] == expected != []
    sent = live.on("status")[-1]["sent"]
    assert {name for name, count in sent.items() if count} == {"vowel", topic}


def test_a_language_names_the_vowels_and_whole_ones_leave_the_others_as_they_were(speech):
    front_end, detector = FrontEnd(16000), FeatureDetector("fr")
    events = front_end.push_events(pcm(speech[:48000])) + front_end.flush_events()
    vowels = [each for each in events if isinstance(each, Landmark)]
    live = piped(speech[:48000], "--vowels", "fr", topics=["features", "whole_features", "status"])
    expected = [detector.detect(vowel).probabilities for vowel in vowels]
    assert [each["probabilities"] for each in live.on("features")] == expected
    whole = live.on("whole_features")
    assert [each["landmark_time"] for each in whole] == [vowel.time for vowel in vowels]
    assert all(each["direction"] and "y" in each["probabilities"] for each in whole)


def test_features_flow_for_whoever_subscribes_and_do_not_depend_on_other_subscribers(speech):
    def values(live, topic):
        return [each["probabilities"] for each in live.on(topic)]

    both = piped(speech[:48000], topics=["features", "whole_features", "status"])
    alone = piped(speech[:48000], topics=["whole_features", "status"])
    assert len(both.on("features")) == len(both.on("whole_features")) > 0
    assert values(alone, "whole_features") == values(both, "whole_features")


def test_a_pipe_that_runs_ahead_of_the_clock_waits_for_standard_output(speech, tmp_path):
    (tmp_path / "long.raw").write_bytes(pcm(np.resize(speech, 180 * 16000)).tobytes())
    short_queue = "import rtfront.edges.wire.tap as tap; tap.QUEUE_LENGTH = 100"
    command = [sys.executable, "-c", f"{short_queue}; from rtfront.cli import main; main()", "live"]
    command += [*map(str, STDIN), "--bind", endpoint := free_endpoint()]
    with (
        open(tmp_path / "long.raw") as sound,
        Subscriber(endpoint, topics="status", timeout=PATIENCE) as statuses,
        subprocess.Popen(
            [*command, "--wait-for-subscribers", "1"], stdin=sound, stdout=subprocess.PIPE
        ) as live,
    ):
        before = None
        for status in statuses:  # nothing is read until the stream stands still
            if status.time and before == (before := status.time):
                break
        lines = live.stdout.readlines()
        assert len(lines) == [status, *statuses][-1].sent["vowel"] > 300
    assert live.returncode == 0


def test_a_pipe_waits_for_the_subscriber_that_was_asked_for_but_obeys_a_signal(tmp_path):
    with open(tmp_path / "day.raw", "w+b") as day:
        day.truncate(2 * 16000 * 86400)
        with (
            Live(
                *STDIN, "--wait-for-subscribers", 2, wait=False, topics=["spectrum"], stdin=day
            ) as live,
            Subscriber(live.endpoint, topics="status", timeout=PATIENCE) as statuses,
        ):
            before = None
            for status in statuses:
                if status.sent["spectrum"] and before == (before := status.time):
                    break
            live.process.terminate()
            assert list(statuses)[-1].time < before + 10
            live.process.terminate()  # or else it would give the stalled one a little longer
            assert live.process.wait(PATIENCE) == 128 + signal.SIGTERM


def test_a_sample_split_between_two_writes_is_put_together():
    reader, writer = os.pipe()
    blocks = iter(Pipe(reader, 16000))
    os.write(writer, b"\x01\x00\x02")
    assert next(blocks).samples.tolist() == [[1]]
    os.write(writer, b"\x01\xff\xff")
    os.close(writer)
    assert [block.samples.tolist() for block in blocks] == [[[258], [-1]]]
    os.close(reader)


def test_an_idle_pipe_has_a_heartbeat_and_obeys_a_signal():
    with Live(*STDIN, stdin=subprocess.PIPE) as live:
        live.until(lambda status: status["seq"] >= 4, state="waiting")
        live.process.terminate()
        live.until(state="ended")
        assert live.process.wait(PATIENCE) != 0


@pytest.mark.parametrize("nohup", [False, True])
def test_a_closed_terminal_ends_the_stream_except_under_nohup(nohup):
    def inherit():
        signal.signal(signal.SIGHUP, signal.SIG_IGN if nohup else signal.SIG_DFL)

    with Live(*STDIN, stdin=subprocess.PIPE, preexec_fn=inherit) as live:
        live.until(state="waiting")
        live.process.send_signal(signal.SIGHUP)
        if nohup:
            live.process.terminate()
        live.until(state="ended")
        assert live.process.wait(PATIENCE) == 128 + (signal.SIGTERM if nohup else signal.SIGHUP)


def test_a_muted_and_a_clipping_input_are_each_pointed_out_once(speech):
    stderr = piped(np.tile(np.r_[np.zeros(8 * 16000), 20 * speech], 2)).stderr.decode()
    assert (stderr.count("silent"), stderr.count("clipping")) == (1, 1)


def test_a_file_plays_at_its_pace_and_loses_no_first_event(sentence_file):
    with Live("--input", sentence_file, wait=False) as live:
        start, end = live.until(state="running"), live.until(state="ended")
        assert live.process.wait(PATIENCE) == 0
    assert landmarks(live.on("vowel")) == analyze(sentence_file)
    assert end["sent_at"] - start["sent_at"] > 0.7 * end["time"]
    assert end["warnings"] == []


def test_a_stalled_stdout_holds_up_neither_the_stream_nor_the_exit(speech):
    with full_pipe() as stalled:
        live = piped(speech, status=1, stdout=stalled)
    assert landmarks(live.on("vowel")) == analyze(pcm(speech), 16000)
    assert b"not printed" in live.stderr


def test_a_closed_stdout_ends_it_quietly(speech_file):
    with Live("--input", speech_file, stdout=subprocess.PIPE) as live:
        live.process.stdout.close()
        assert live.until(state="ended")["time"] < 10
        assert len(live.process.stderr.read().splitlines()) <= 2  # waiting, publishing


def test_the_demo_needs_neither_portaudio_nor_its_port(without_portaudio):
    with ExitStack() as stack:
        with suppress(OSError):  # busy already
            stack.enter_context(socket.create_server(("127.0.0.1", 5590)))
        result = rtfront("demo", env=without_portaudio)
    assert result.returncode == 0
    assert landmarks(map(json.loads, result.stdout.splitlines())) == analyze(DEMO_SPEECH)


def test_a_microphone_without_portaudio(without_portaudio):
    for arguments in (["devices"], ["live", "--bind", ANY_PORT]):
        assert_one_line_error(rtfront(*arguments, env=without_portaudio), "libportaudio2")


@pytest.mark.parametrize(
    ("arguments", "phrase"),
    [
        (["--input", "absent.wav"], "does not exist"),
        (["--input", __file__], "not sound"),
        (["--input", DEMO_SPEECH, "--channel", 2], "channel"),
        (["--input", "-"], "--rate"),
        (["--input", DEMO_SPEECH, "--device", 0], "not both"),
        (STDIN, "raw PCM"),
    ],
)
def test_a_mistake_gets_one_line(arguments, phrase, speech_file):
    with speech_file.open("rb") as wav:
        assert_one_line_error(rtfront("live", "--bind", ANY_PORT, *arguments, stdin=wav), phrase)


def test_only_a_display_gets_its_frames_in_batches(speech):
    def most_at_once(**topics):
        pipeline = Pipeline(16000)
        pipeline.ask_for(**topics)
        blocks = pcm(speech[:8000] / 1e5).reshape(-1, 160, 1)
        return max(len(pipeline.feed(Audio(block, 0))) for block in blocks)

    assert most_at_once(at_once={"vowel"}, soon={"frame"}) >= 5
    assert most_at_once(at_once={"frame"}, soon={"frame"}) == 1
