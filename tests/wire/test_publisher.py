import json
import socket
import stat
import time
from contextlib import closing

import psutil
import pytest
import zmq

from rtfront import Subscriber, WireError
from rtfront.analysis.events import Spectrum
from rtfront.edges.messages.topics import Status
from rtfront.edges.wire.endpoints import checked_tcp_address
from rtfront.edges.wire.publisher_socket import QUEUE_LENGTH
from tests.wire.helpers import PATIENCE, Publisher, landmark

needs_ipc = pytest.mark.skipif(not zmq.has("ipc"), reason="this ZeroMQ has no ipc://")


def subscribe(context, endpoint, *topics):
    subscriber = context.socket(zmq.SUB)
    for topic in topics:
        subscriber.subscribe(topic)
    subscriber.connect(endpoint)
    return subscriber


def await_wanted(publisher, topics):
    deadline = time.monotonic() + PATIENCE
    while publisher.wanted() != topics:
        assert time.monotonic() < deadline
        publisher.await_subscribers(99, 0.02)


def test_a_message_is_a_topic_and_a_flat_json_object(publisher, context):
    plain = subscribe(context, publisher.endpoint, "vowel")
    assert publisher.await_subscribers(1, PATIENCE)
    for seq in range(3):
        publisher.publish(Status(state="running"))
        publisher.publish(landmark(seq + 0.5))
        topic, body = plain.recv_multipart()
        expected = {"v": 1, "stream": publisher.stream, "seq": seq, "time": seq + 0.5, "f4": None}
        assert topic == b"vowel"
        assert json.loads(body).items() >= expected.items()


def test_it_knows_which_topics_are_wanted(publisher, context):
    assert publisher.wanted() == set()
    everything = subscribe(context, publisher.endpoint, "")
    await_wanted(publisher, {"vowel", "features", "track", "status"})
    with closing(publisher.tap(topics=["spectrum"])) as display:
        assert "spectrum" in publisher.wanted()
        spectrum = Spectrum(0.0, -30.0, -20.0, bytes(range(129)))
        publisher.publish(spectrum)
        publisher.publish(landmark())
        assert next(display.messages()).event == spectrum
        assert everything.recv_multipart()[0] == b"vowel"
    everything.close()
    await_wanted(publisher, set())


def test_it_counts_connections_not_topics_displays_or_those_who_left(publisher, context):
    with closing(publisher.tap(topics=["vowel"])):
        assert not publisher.await_subscribers(1, 0)
    first = subscribe(context, publisher.endpoint, "vowel", "status")
    await_wanted(publisher, {"vowel", "status"})
    assert not publisher.await_subscribers(2, 0)
    with subscribe(context, publisher.endpoint, "track"):
        assert publisher.await_subscribers(2, PATIENCE)
        first.close()
        await_wanted(publisher, {"track"})
        assert not publisher.await_subscribers(2, 0)


def test_one_that_came_and_went_before_the_wait_is_not_counted(publisher, context):
    visitor = subscribe(context, publisher.endpoint, "vowel")
    while not visitor.poll(10):
        publisher.publish(landmark())
    visitor.close()
    port, deadline = int(publisher.endpoint.rpartition(":")[2]), time.monotonic() + PATIENCE
    # Asking the publisher would make it read the subscription while the visitor is still there.
    while sum(each.laddr.port == port for each in psutil.Process().net_connections("tcp")) > 1:
        assert time.monotonic() < deadline
    await_wanted(publisher, set())
    assert not publisher.await_subscribers(1, 0)


def test_a_stalled_subscriber_costs_others_nothing_and_learns_what_it_missed(publisher):
    total, memory = 10 * QUEUE_LENGTH, psutil.Process().memory_info
    with Subscriber(publisher.endpoint) as stalled, Subscriber(publisher.endpoint) as healthy:
        assert publisher.await_subscribers(2, PATIENCE)
        before = memory().rss
        for _ in range(total // 500):
            for _ in range(500):
                publisher.publish(landmark())
            for _ in range(500):
                healthy.receive(PATIENCE)
        assert healthy.lost == 0
        assert memory().rss - before < 15e6  # all the messages would take 25 MB

        received = 0
        while stalled.status is None:
            publisher.publish(Status(state="running"))
            with pytest.raises(TimeoutError):
                while stalled.receive(0.05):
                    received += 1
        assert 0 < stalled.lost == total - received


def test_a_port_in_use_is_refused(publisher):
    with pytest.raises(WireError, match=r"in use.*--bind"):
        Publisher(publisher.endpoint)


@pytest.mark.parametrize("host", ["*", "0.0.0.0", "[::]", "eth0"])
def test_an_address_beyond_loopback_needs_keys(host):
    with pytest.raises(WireError, match="rtfront keygen"):
        checked_tcp_address(f"{host}:5590", encrypted=False)
    assert checked_tcp_address(f"{host}:5590", encrypted=True) == f"{host}:5590"


@pytest.mark.parametrize("endpoint", ["5590", "tcp://127.0.0.1", "tcp://127.0.0.1:99999", "x://y"])
def test_a_malformed_endpoint_is_refused(endpoint):
    with pytest.raises(WireError, match="Use the form"):
        Publisher(endpoint)


def test_localhost_is_loopback():
    with Publisher("tcp://localhost:*") as publisher:
        assert publisher.endpoint.startswith("tcp://127.0.0.1:")


@needs_ipc
def test_ipc_paths(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # a socket's path must be short
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(WireError, match="not a socket"):
        Publisher("ipc://notes")
    assert (tmp_path / "notes").read_text() == "mine"
    with pytest.raises(WireError, match="names no file"):
        Publisher("ipc://")

    with socket.socket(socket.AF_UNIX) as crashed:
        crashed.bind("vowels")
    with Publisher("ipc://vowels") as publisher:
        assert stat.S_IMODE((tmp_path / "vowels").stat().st_mode) == 0o600
        with pytest.raises(WireError, match="in use"):
            Publisher("ipc://vowels")
        with Subscriber("ipc://vowels") as subscriber:
            assert publisher.await_subscribers(1, PATIENCE)
            publisher.publish(landmark())
            assert subscriber.receive(PATIENCE).event == landmark()
