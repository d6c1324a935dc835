import asyncio
import json
import subprocess

import pytest
import zmq
from hypothesis import given
from hypothesis import strategies as st

from rtfront import Landmark, Subscriber, TrackPoint, VowelEnd, WireError
from rtfront.edges.messages.encoder import Encoder
from rtfront.edges.messages.topics import Header, Status, decode, encode
from rtfront.edges.wire import subscriber as subscriber_module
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

END = Status(state="ended")
EVENTS = [landmark(), TrackPoint(1.01, 1.0, None, 1.0, 2.0, 3.0, 4.0), VowelEnd(1.1, 1.0, 0.15)]


@pytest.fixture
def foreign(context):
    """A publisher written without rtfront, a subscriber to it, and that one's notices."""
    notices = []
    socket = context.socket(zmq.XPUB)
    socket.bind(ANY_PORT)
    options = {"topics": ("vowel", "custom"), "timeout": PATIENCE, "on_notice": notices.append}
    with Subscriber(socket.last_endpoint.decode(), **options) as subscriber:
        for _ in range(3):
            socket.recv()
        yield socket, subscriber, notices


def vowel(seq, stream="a", **more):
    fields = dict.fromkeys(("time", "decided_at", "confidence", "f0", "f1", "f2", "f3", "f4"), 1)
    return [b"vowel", json.dumps({"v": 1, "stream": stream, "seq": seq} | fields | more).encode()]


def test_for_yields_typed_events_until_the_end(publisher):
    with (
        Subscriber(publisher.endpoint, topics=["vowel", "track"], timeout=PATIENCE) as both,
        Subscriber(publisher.endpoint, timeout=PATIENCE) as default,
    ):
        assert publisher.await_subscribers(2, PATIENCE)
        for event in [*EVENTS, END]:
            publisher.publish(event)
        assert list(both) == EVENTS
        assert list(default) == [landmark()]
        assert (default.ended, default.lost, default.receive()) == (True, 0, None)


class LikeWindows(asyncio.SelectorEventLoop):
    add_reader = asyncio.AbstractEventLoop.add_reader


@pytest.mark.parametrize("loop", [asyncio.SelectorEventLoop, LikeWindows])
def test_async_for_survives_a_timeout_and_cancellation(publisher, loop):
    async def main():
        async with Subscriber(publisher.endpoint, topics=["vowel", "track"]) as subscriber:
            assert publisher.await_subscribers(1, PATIENCE)
            with pytest.raises(WireError):
                await subscriber.receive_async(0.01)
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(anext(aiter(subscriber)), 0.01)
            for event in [*EVENTS, END]:
                asyncio.get_running_loop().call_soon(publisher.publish, event)
            return [event async for event in subscriber]

    with asyncio.Runner(loop_factory=loop) as runner:
        assert runner.run(asyncio.wait_for(main(), PATIENCE)) == EVENTS


def test_closing_from_another_task_ends_an_async_wait(publisher):
    async def main():
        subscriber = Subscriber(publisher.endpoint)
        asyncio.get_running_loop().call_later(0.05, subscriber.close)
        return await subscriber.receive_async(PATIENCE)

    assert asyncio.run(main()) is None


def test_heartbeats_are_not_events_for_a_timeout(publisher):
    with Subscriber(publisher.endpoint, timeout=0) as subscriber:
        assert publisher.await_subscribers(1, PATIENCE)
        for event in [Status(state="running"), landmark(), Status(state="running")]:
            publisher.publish(event)
        assert subscriber.receive(PATIENCE).event == landmark()
        with pytest.raises(TimeoutError):
            subscriber.receive()


def test_gaps_and_restarts_are_reported(foreign):
    socket, subscriber, notices = foreign
    for frames in [vowel(7), vowel(8), vowel(11), vowel(0, "b"), vowel(1, "b")]:
        socket.send_multipart(frames)
        assert isinstance(subscriber.receive().event, Landmark)
    assert (subscriber.lost, subscriber.restarts) == (2, 1)
    assert [notice.kind for notice in notices] == ["gap", "restart"]


def test_bad_messages_are_skipped_and_counted(foreign):
    socket, subscriber, notices = foreign
    bad = [
        [b"vowel"],
        [*vowel(0), b"more"],
        [b"vowel", b"{"],
        [b"vowel", b"[]"],
        [b"vowel", b'{"v":1,"seq":0,"stream":"\xff"}'],
        [b"vowel", b'{"x":' + b"[" * 60000],
        [b"vowel", b'{"v":1,"stream":"a","seq":0}'],
        vowel(0, f1="high"),
        vowel(0, v=2),
        vowel(-1),
        vowel(0, padding="x" * 2_000_000),
    ]
    for frames in [*bad, vowel(0, time=5, from_the_future=True)]:
        socket.send_multipart(frames)
    assert subscriber.receive().event.time == 5
    assert subscriber.malformed == len(bad)
    assert {notice.kind for notice in notices} == {"malformed"}


def test_an_unknown_topic_or_type_comes_as_a_dict(foreign):
    socket, subscriber, _ = foreign
    socket.send_multipart([b"customers", vowel(0)[1]])  # only shares a prefix
    socket.send_multipart([b"custom", vowel(0, word="heed")[1]])
    socket.send_multipart(vowel(0, type="glide"))
    assert subscriber.receive().event["word"] == "heed"
    assert subscriber.receive().event["type"] == "glide"


def test_a_misspelt_topic_is_pointed_out_once(publisher):
    notices, topics = [], ("vowels", "track", "status")
    with Subscriber(publisher.endpoint, topics=topics, on_notice=notices.append) as events:
        assert publisher.await_subscribers(1, PATIENCE)
        for event in [Status(state="running"), Status(state="running"), END]:
            publisher.publish(event)
        assert len(list(events)) == 3
    [text] = [notice.text for notice in notices if notice.kind == "topic"]
    assert "no topic `vowels`. Choose from: vowel," in text


def test_a_port_too_large_does_not_wrap_around_to_another(publisher):
    host, _, port = publisher.endpoint.rpartition(":")
    with pytest.raises(WireError, match="no valid port"):
        Subscriber(f"{host}:{int(port) + 65536}")


def test_a_quiet_publisher_is_reported_once(publisher, monkeypatch, caplog):
    monkeypatch.setattr(subscriber_module, "QUIET_SECONDS", 0.02)
    with Subscriber(publisher.endpoint) as subscriber:
        for _ in range(2):
            with pytest.raises(TimeoutError):
                subscriber.receive(0.05)
        assert subscriber.quiet
        assert caplog.text.count("Nothing is coming") == 1
        assert publisher.await_subscribers(1, PATIENCE)
        publisher.publish(landmark())
        subscriber.receive(PATIENCE)
        assert not subscriber.quiet


def test_follow_carries_on_into_the_next_stream():
    endpoint = free_endpoint()
    with Subscriber(endpoint, follow=True, timeout=PATIENCE) as subscriber:
        for time in (1.0, 2.0):
            with Publisher(endpoint) as publisher:
                while not publisher.await_subscribers(1, 0.02):
                    with pytest.raises(TimeoutError):  # ZeroMQ subscribes again from our thread
                        subscriber.receive(0)
                publisher.publish(landmark(time))
                publisher.publish(END)
            assert subscriber.receive().event.time == time
        assert (subscriber.restarts, subscriber.lost) == (1, 0)


@given(st.floats(allow_nan=False, allow_infinity=False), st.text(), st.integers(0, 2**62))
def test_encoding_loses_nothing(number, text, seq):
    header = Header(1, text, seq, "landmark", number)
    message = decode([b"vowel", encode(header, landmark(number))])
    assert (message.header, message.event) == (header, landmark(number))


def test_the_command_prints_the_chosen_topics_and_ends_with_the_stream(publisher):
    command = [*RTFRONT, "subscribe", publisher.endpoint, "--topic", "track"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert publisher.await_subscribers(1, PATIENCE)
        for event in [*EVENTS, END]:
            publisher.publish(event)
        lines = process.communicate(timeout=PATIENCE)[0].splitlines()
    assert [json.loads(line)["type"] for line in lines] == ["track_point", "vowel_end"]
    assert process.returncode == 0


def test_the_command_explains_mistakes(publisher):
    assert_one_line_error(rtfront("subscribe", "5590"), "tcp://127.0.0.1:5590")
    assert_one_line_error(rtfront("subscribe", publisher.endpoint, "--timeout", 0.1), "No event")


@pytest.mark.parametrize(
    ("reason", "error"),
    [(None, None), (SystemExit(130), None), (WireError("caf\udce9.wav"), "caf?.wav")],
)
def test_the_last_status_can_be_sent_whatever_ended_the_stream(reason, error):
    body = encode(Header(1, "stream", 0), Status(state="running", time=2.0).ended(reason))
    assert decode([b"status", body]).event == Status(state="ended", time=2.0, error=error)


def test_the_streams_of_a_server_are_counted_apart_and_only_its_own_ends_the_subscription(
    publisher,
):
    notices, sent = [], []
    with Subscriber(publisher.endpoint, timeout=PATIENCE, on_notice=notices.append) as subscriber:
        assert publisher.await_subscribers(1, PATIENCE)
        one, other = (Encoder(sent.append, server=publisher.stream) for _ in "ab")
        for number in range(3):
            one.publish(landmark(number))
            other.publish(landmark(10 + number))
        one.publish(END)
        other.publish(landmark(13))
        del sent[2]
        for message in sent:
            publisher.send(message)
        publisher.publish(END)
        assert [vowel.time for vowel in subscriber] == [0, 10, 11, 2, 12, 13]
    assert (subscriber.lost, [notice.kind for notice in notices]) == (1, ["gap", "end"])
