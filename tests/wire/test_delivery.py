"""Slow subscribers, the end of a stream, and publishers that go away."""

import select
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import islice

import pytest

from rtfront import Status, Subscriber, WireError
from rtfront.edges.wire import subscriber as subscriber_module
from rtfront.edges.wire import subscriber_watch
from rtfront.edges.wire.publisher_socket import QUEUE_LENGTH
from tests.wire.helpers import ANY_PORT, PATIENCE, Publisher, landmark

TOO_MANY = 6 * QUEUE_LENGTH  # for all the queues between a publisher and a subscriber
RUNNING, END = Status(state="running"), Status(state="ended")


def never():
    return False


def flood(publisher):
    for _ in range(TOO_MANY):
        publisher.publish(landmark())


def in_the_background(job):
    pool = ThreadPoolExecutor(1)
    done = pool.submit(job)
    pool.shutdown(wait=False)
    return done


def subscribe(publisher, count=1, **options):
    subscriber = Subscriber(publisher.endpoint, **{"timeout": PATIENCE} | options)
    assert publisher.await_subscribers(count, PATIENCE)
    return subscriber


def await_standstill(statuses):
    """Heartbeats go on while a publisher waits."""
    before = None
    while before != (before := statuses.receive().event.sent["vowel"]):
        pass
    return before


@pytest.fixture
def publisher(monkeypatch):
    monkeypatch.setattr(subscriber_module, "QUIET_SECONDS", 0.1)
    monkeypatch.setattr(subscriber_module, "_CHECK_SECONDS", 0.05)
    with Publisher(ANY_PORT) as publisher:
        yield publisher


@pytest.fixture
def stop(publisher):
    """Ends the publisher's waiting, so that a test that fails can close it."""
    stop = threading.Event()
    yield stop
    stop.set()


def test_an_awaited_subscriber_gets_all_and_one_that_joined_later_holds_up_nobody(
    publisher, stop, monkeypatch
):
    monkeypatch.setattr(subscriber_watch, "PATIENCE", 0.1)
    with subscribe(publisher) as awaited:
        publisher.lose_nothing_for_current_subscribers(stop.is_set, publisher.encoder.repeat_status)
        with subscribe(publisher, 2), subscribe(publisher, 3, topics="status") as statuses:
            done = in_the_background(lambda: (flood(publisher), publisher.end(END, stop.is_set)))
            assert await_standstill(statuses) < TOO_MANY
            assert sum(1 for _ in awaited) == TOO_MANY
            assert (awaited.lost, awaited.ended) == (0, True)
            done.result(PATIENCE)


@pytest.mark.parametrize("how", ["it leaves", "a signal"])
def test_waiting_ends(publisher, stop, how):
    with subscribe(publisher) as stalled, subscribe(publisher, 2, topics="status") as statuses:
        publisher.lose_nothing_for_current_subscribers(stop.is_set, publisher.encoder.repeat_status)
        done = in_the_background(lambda: flood(publisher))
        await_standstill(statuses)
        (stalled.close if how == "it leaves" else stop.set)()
        done.result(PATIENCE)


def test_the_end_reaches_a_subscriber_whose_queue_was_full(publisher):
    with subscribe(publisher) as slow, subscribe(publisher, 2, topics="status") as statuses:
        publisher.publish(RUNNING)
        flood(publisher)
        done = in_the_background(lambda: (publisher.end(END, never), publisher.close()))
        assert list(statuses)[-1].state == "ended"
        received = sum(1 for _ in slow)
        assert slow.ended
        assert 0 < slow.lost == TOO_MANY - received
        done.result(PATIENCE)


def test_one_that_could_not_be_told_of_the_end_fails_after_what_it_did_get(publisher, monkeypatch):
    monkeypatch.setattr(subscriber_watch, "PATIENCE", 0.1)
    with subscribe(publisher) as stalled:
        publisher.publish(RUNNING)
        flood(publisher)
        publisher.end(END, never)
        publisher.close()
        assert len(list(islice(stalled, 100))) == 100
        with pytest.raises(WireError, match="went away"):
            list(stalled)


def test_an_end_that_is_sent_twice_is_reported_once(publisher):
    notices = []
    with subscribe(publisher, topics="status", follow=True, on_notice=notices.append) as statuses:
        for _ in range(2):
            publisher.publish(END)
        assert statuses.receive().event.state == "ended"
        with pytest.raises(TimeoutError):
            statuses.receive(0.2)
    assert [notice.kind for notice in notices].count("end") == 1


@pytest.mark.parametrize("error", [None, "the disk is full"])
def test_only_an_end_by_an_error_is_a_warning(publisher, caplog, error):
    with subscribe(publisher) as subscriber:
        publisher.publish(Status(state="ended", error=error))
        assert list(subscriber) == []
    assert (f"The stream ended: {error}" in caplog.text) == bool(error)
    assert "The stream ended." not in caplog.text


def test_a_stalled_display_is_waited_for_once_and_learns_what_it_missed(publisher, monkeypatch):
    monkeypatch.setattr("rtfront.edges.wire.tap.PATIENCE", 0.05)
    display = publisher.tap(topics=["vowel"])
    for _ in range(2 * QUEUE_LENGTH):
        publisher.publish(landmark())
        publisher.await_taps()
    publisher.end(END, never)
    assert len(list(display.messages())) == display.lost == QUEUE_LENGTH


def test_a_display_of_news_is_not_woken_by_the_meter(publisher):
    news = publisher.tap(topics=["status"], only_news=True)
    for notice in (None, None, "clipping", None):
        publisher.publish(Status(state="running", notice=notice))
    publisher.end(END, never)
    assert [message.header.seq for message in news.messages()] == [0, 2, 4]


def test_a_publisher_that_is_only_silent_keeps_its_subscriber(publisher):
    with subscribe(publisher) as subscriber:
        publisher.publish(RUNNING)
        with pytest.raises(TimeoutError):
            subscriber.receive(1)
        for time in range(3):
            publisher.publish(landmark(time))
            assert subscriber.receive().event.time == time
        assert subscriber.lost == 0


class Cable:
    """Carries TCP to a publisher. When it is cut, its connections stay open and carry nothing."""

    def __init__(self, publisher):
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.endpoint = f"tcp://127.0.0.1:{self._listener.getsockname()[1]}"
        self._sockets, self._closed = [self._listener], False
        self.cut_and_join_to(publisher)
        self._carrying = in_the_background(self._carry)

    def cut_and_join_to(self, publisher):
        self._route = int(publisher.endpoint.rpartition(":")[2]), {}

    def close(self):
        self._closed = True
        self._carrying.result(PATIENCE)
        for each in self._sockets:
            each.close()

    def _carry(self):
        while not self._closed:
            ready = select.select([self._listener, *self._route[1]], [], [], 0.02)[0]
            port, others = self._route
            for end in ready:
                if end is self._listener:
                    near, far = end.accept()[0], socket.create_connection(("127.0.0.1", port))
                    others |= {near: far, far: near}
                    self._sockets += near, far
                elif end in others:
                    with suppress(OSError):
                        if data := end.recv(65536):
                            others[end].sendall(data)
                            continue
                    del others[others.pop(end)]


def test_a_publisher_that_vanished_without_a_word_is_found_again(publisher):
    def beat():
        successor.await_subscribers(1, PATIENCE)
        successor.publish(landmark(2))

    with (
        closing(Cable(publisher)) as cable,
        Subscriber(cable.endpoint, follow=True, timeout=PATIENCE) as subscriber,
        Publisher(ANY_PORT) as successor,
    ):
        assert publisher.await_subscribers(1, PATIENCE)
        publisher.publish(landmark(1))
        assert subscriber.receive().event.time == 1
        cable.cut_and_join_to(successor)
        in_the_background(beat)
        assert subscriber.receive().event.time == 2
        assert (subscriber.restarts, subscriber.lost) == (1, 0)
