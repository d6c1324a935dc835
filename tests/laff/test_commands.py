"""`rtfront features`, `live --features` and `analyze --features` give the detector's answers."""

import csv
import dataclasses
import io
import json
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import jsonschema
import pytest

from rtfront import FeatureDetector, Status, Subscriber, VowelEnd, analyze, analyze_corpus
from rtfront.analysis.laff.features import NAMES
from rtfront.edges.messages.encoder import Encoder
from rtfront.edges.wire import keys
from tests.live.helpers import Live, full_pipe, pcm
from tests.sounds import RATE
from tests.wire.helpers import (
    ANY_PORT,
    PATIENCE,
    RTFRONT,
    Publisher,
    assert_one_line_error,
    free_endpoint,
    landmark,
    rtfront,
)

SCHEMA = json.loads((Path(__file__).parents[2] / "docs/messages.schema.json").read_text())


def features_of(landmarks):
    return list(map(FeatureDetector().detect, landmarks))


@contextmanager
def relay(source, *arguments, stdout=subprocess.PIPE, **subscriber_keys):
    """`rtfront features` once it listens to `source`, and a subscriber to it."""
    endpoint = free_endpoint()
    command = [*RTFRONT, "features", source.endpoint, "--bind", endpoint, *map(str, arguments)]
    command += ["--wait-for-subscribers", "1"]
    with (
        Subscriber(endpoint, topics="features", timeout=PATIENCE, **subscriber_keys) as subscriber,
        subprocess.Popen(command, stdout=stdout, stderr=subprocess.PIPE) as process,
    ):
        try:
            await_listener(source)
            yield process, subscriber
        finally:
            process.kill()


def await_listener(source):
    assert source.await_subscribers(1, PATIENCE)
    while not source.wanted() >= {"vowel", "status"}:
        source.await_subscribers(2, 0.01)


def test_the_relay_publishes_and_prints_each_vowels_features(speech):
    found = analyze(speech, RATE)
    with Publisher(ANY_PORT) as source, relay(source) as (process, subscriber):
        for each in found:
            source.publish(each, heard_at=100 + each.time)
        source.publish(Status(state="ended"))
        messages = list(subscriber.messages())
        printed, _ = process.communicate(timeout=PATIENCE)
    assert [message.event for message in messages] == [
        dataclasses.replace(features, landmark_stream=source.stream, landmark_seq=seq)
        for seq, features in enumerate(features_of(found))
    ]
    assert [message.header.heard_at for message in messages] == [100 + m.time for m in found]
    assert (process.returncode, printed.splitlines()) == (0, [m.json for m in messages])
    jsonschema.validate(json.loads(messages[0].json), SCHEMA)


def test_the_relay_learns_each_of_a_servers_callers_apart(speech):
    found = analyze(speech, RATE)
    with Publisher(ANY_PORT) as source, relay(source) as (_, subscriber):
        one, other = (Encoder(source.send, server=source.stream) for _ in "ab")
        for each, reversed_each in zip(found, reversed(found), strict=True):
            one.publish(each)
            other.publish(reversed_each)
        source.publish(Status(state="ended"))
        heard = [each for each in subscriber if each.landmark_stream == one.stream]
    assert [each.probabilities for each in heard] == [f.probabilities for f in features_of(found)]


def test_the_relay_takes_a_language_and_whole_vowels():
    vowel, end = landmark(), VowelEnd(1.1, 1.0, 0.15, f0=120.0, f1=500.0, f2=1500.0, f3=2500.0)
    with (
        Publisher(ANY_PORT) as source,
        relay(source, "--vowels", "i,y,u", "--whole") as (process, subscriber),
    ):
        for event in (vowel, end, Status(state="ended")):
            source.publish(event)
        assert [features.direction for features in subscriber] == [None]
        printed = map(json.loads, process.communicate(timeout=PATIENCE)[0].splitlines())
    detector = FeatureDetector(["i", "y", "u"])
    assert [(each["type"], each["probabilities"]) for each in printed] == [
        ("features", detector.detect(vowel).probabilities),
        ("whole_features", detector.detect(end).probabilities),
    ]


def test_following_starts_afresh_with_each_stream_and_a_signal_ends_it(speech):
    first, second = analyze(speech, RATE)[:2]
    with (
        full_pipe() as stalled,
        Publisher(free_endpoint()) as source,
        relay(source, "--follow", stdout=stalled) as (process, subscriber),
    ):
        source.publish(first)
        source.publish(Status(state="ended"))
        assert subscriber.receive().event.landmark_time == first.time
        source.close()
        with Publisher(source.endpoint) as successor:
            await_listener(successor)
            successor.publish(second)
            assert subscriber.receive().event == dataclasses.replace(
                *features_of([second]), landmark_stream=successor.stream, landmark_seq=0
            )
            process.terminate()
            assert subscriber.receive() is None
            assert process.wait(PATIENCE) == 128 + signal.SIGTERM


def test_lines_that_could_not_be_printed_are_a_failure():
    with (
        full_pipe() as stalled,
        Publisher(ANY_PORT) as source,
        relay(source, stdout=stalled) as (process, subscriber),
    ):
        source.publish(landmark())
        source.publish(Status(state="ended"))
        assert len(list(subscriber)) == 1
        assert b"not printed" in process.communicate(timeout=PATIENCE)[1]
        assert process.returncode == 1


def test_keys_work_on_both_sides_and_the_sources_failure_is_passed_on(tmp_path):
    lab, middle, laptop = (keys.generate(tmp_path / name) for name in ("lab", "middle", "laptop"))
    arguments = "--key", middle[1], "--server-key", lab[0], "--allow", laptop[0]
    with (
        Publisher(ANY_PORT, key=lab[1], allow=[middle[0]]) as source,
        relay(source, *arguments, key=laptop[1], server_key=middle[0]) as (process, subscriber),
    ):
        source.publish(landmark(3.0))
        source.publish(Status(state="ended", error="unplugged"))
        assert [features.landmark_time for features in subscriber] == [3.0]
        assert "unplugged" in subscriber.status.error
        assert b"unplugged" in process.communicate(timeout=PATIENCE)[1]
        assert process.returncode == 1


def test_mistakes_get_one_line():
    endpoint = free_endpoint()
    assert_one_line_error(rtfront("features", endpoint, "--bind", endpoint), "own output")
    assert_one_line_error(rtfront("features", "5590", "--bind", endpoint), "Use the form")
    assert_one_line_error(rtfront("features", endpoint, "--key", __file__), "--server-key")


def test_live_follows_each_vowel_with_its_features(speech, tmp_path):
    (tmp_path / "speech.raw").write_bytes(pcm(speech).tobytes())
    arguments, topics = ("--input", "-", "--rate", RATE), ("vowel", "features", "status")
    with (
        open(tmp_path / "speech.raw", "rb") as stdin,
        Live(*arguments, "--features", topics=topics, stdin=stdin) as live,
    ):
        live.until(state="ended")
    expected = features_of(analyze(pcm(speech), RATE))
    assert [t for t, _ in live.messages if t != "status"] == ["vowel", "features"] * len(expected)
    for message, features in zip(live.on("features"), expected, strict=True):
        assert message.items() >= dataclasses.asdict(features).items()


def test_analyze_adds_columns_and_starts_afresh_with_each_file(speech_file, tmp_path):
    expected = features_of(analyze(speech_file))
    (copy := tmp_path / "copy.wav").write_bytes(speech_file.read_bytes())
    printed = rtfront("analyze", speech_file, copy, "--features", "--format", "csv").stdout
    table = list(csv.DictReader(io.StringIO(printed.decode())))
    for rows in (table, analyze_corpus([speech_file, copy], features=True)):
        for row, features in zip(rows, 2 * expected, strict=True):
            assert [float(row[name]) for name in NAMES] == [getattr(features, n) for n in NAMES]
            assert {name: row[f"{name}_value"] for name in NAMES} == features.values
            assert (row["ipa"], row["arpabet"]) == (features.ipa, features.arpabet)
    assert "high" not in analyze_corpus(speech_file)[0]


@pytest.mark.parametrize("name", ["out.TextGrid", "out.lm"])
def test_a_format_with_no_room_for_features_is_refused(speech_file, tmp_path, name):
    result = rtfront("analyze", speech_file, "--features", "-o", tmp_path / name)
    assert_one_line_error(result, "csv")
    assert not list(tmp_path.iterdir())
