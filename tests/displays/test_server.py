"""The page's server, met through plain HTTP and WebSocket clients."""

import http.client
import json
import os
import socket
import subprocess
import threading
from contextlib import closing, contextmanager

import psutil
import pytest
from websockets import InvalidStatus
from websockets.sync.client import connect

from rtfront import Status
from rtfront.analysis.events import Spectrum
from rtfront.edges.displays.web import server as server_module
from rtfront.edges.displays.web.server import WebServer
from rtfront.edges.displays.web.tab import VOWELS_KEPT
from rtfront.edges.wire.publisher import Publisher
from tests.displays.helpers import Served, first, free_port
from tests.live.helpers import pcm
from tests.wire.helpers import ANY_PORT, PATIENCE, assert_one_line_error, landmark, rtfront


@pytest.fixture
def publisher():
    with Publisher(ANY_PORT) as publisher:
        yield publisher


@pytest.fixture
def port(publisher):
    port = free_port()
    with WebServer(publisher.local_endpoint, port, recorded=False) as server:
        thread = threading.Thread(target=server, daemon=True)
        thread.start()
        publisher.wanted()
        yield port
        publisher.publish(Status(state="ended"))
        thread.join(PATIENCE)
        assert not thread.is_alive()


def get(port, path, **headers):
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE)) as connection:
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        return response.status, response.headers, response.read()


@contextmanager
def stream(port, **options):
    options.setdefault("origin", f"http://127.0.0.1:{port}")
    with connect(f"ws://127.0.0.1:{port}/stream", proxy=None, max_size=None, **options) as tab:
        yield tab


def batches(tab, request):
    while True:
        tab.send(request)
        yield json.loads(tab.recv(PATIENCE))


def messages(tab, request):
    return (message for batch in batches(tab, request) for message in batch)


def demand(publisher, tab=None, request=None):
    """What is subscribed to, after each of an endless series of heartbeats."""
    while True:
        publisher.publish(Status(state="running"))
        if request:
            next(batches(tab, request))
        else:
            publisher.await_subscribers(1, 0.05)  # none comes: this paces the heartbeat
        yield publisher.wanted() & {"track", "spectrum"}


def test_the_page_is_served_under_a_strict_policy(port):
    for name in ("127.0.0.1", "localhost"):
        status, headers, body = get(port, "/?from=bookmark", Host=f"{name}:{port}")
        assert (status, body[:15]) == (200, b"<!doctype html>")
    policy = dict(rule.split(maxsplit=1) for rule in headers["Content-Security-Policy"].split(";"))
    assert policy["default-src"] == policy["frame-ancestors"] == "'none'"
    assert set(policy.values()) == {"'none'", "'self'"}


@pytest.mark.parametrize("size", [9000, 250_000])
def test_the_cookies_of_other_programs_on_localhost_do_no_harm(port, size):
    cookie = {"Cookie": "notebook=" + "x" * size}
    assert get(port, "/shared/base.css", **cookie)[0] == 200
    with stream(port, additional_headers=cookie) as tab:
        assert isinstance(next(batches(tab, "all")), list)


@pytest.mark.parametrize("path", ["/../server.py", "/%2e%2e/server.py", "/static/", "/nothing.js"])
def test_nothing_else_is_served(port, path):
    assert get(port, path)[0] == 404


@pytest.mark.parametrize("host", ["site.example:{}", "127.0.0.1.example:{}", "127.0.0.1", ""])
@pytest.mark.parametrize("path", ["/", "/stream"])
def test_another_host_name_is_refused(port, host, path):
    host = host.format(port)
    assert get(port, path, Host=host, Origin=f"http://{host}")[0] == 403


@pytest.mark.parametrize(
    "origin", [None, "null", "http://site.example", "http://127.0.0.1:1", "https://127.0.0.1:{}"]
)
def test_another_origin_cannot_read_the_stream(port, origin):
    with (
        pytest.raises(InvalidStatus, match="403"),
        stream(port, origin=origin and origin.format(port)),
    ):
        pass


def test_spectra_and_tracks_are_wanted_only_while_a_tab_draws(publisher, port):
    assert next(demand(publisher)) == set()
    with stream(port) as tab:
        for stops_drawing in ("vowels", None):  # hidden, then frozen
            first(demand(publisher, tab, "all"), {"track", "spectrum"}.__eq__)
            first(demand(publisher, tab, stops_drawing), set().__eq__)
        first(demand(publisher, tab, "all"), {"track", "spectrum"}.__eq__)
    first(demand(publisher), set().__eq__)


def test_a_sleeping_tab_is_sent_nothing_and_little_is_kept_for_it(publisher, port):
    with stream(port) as asleep, stream(port) as awake:
        next(batches(asleep, "vowels"))
        first(demand(publisher, awake, "all"), bool)
        count = VOWELS_KEPT + 500
        for number in range(count):
            publisher.publish(landmark(number))
            if number % 500 == 499:  # the other tab is not held up
                publisher.publish(Spectrum(number, -20, -20, bytes(129)))
                first(messages(awake, "all"), lambda m, last=number: m.get("decided_at") == last)
        with pytest.raises(TimeoutError):
            asleep.recv(0)
        kept = next(batches(asleep, "vowels"))
    assert [m["time"] for m in kept if m["type"] == "landmark"] == list(range(500, count))
    assert len(kept) <= VOWELS_KEPT + 2


def test_a_busy_default_port_stops_nobody(publisher, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        monkeypatch.setattr(server_module, "DEFAULT_PORT", busy.getsockname()[1])
        with WebServer(publisher.local_endpoint, None, recorded=False) as server:
            assert int(server.url.rpartition(":")[2].strip("/")) not in (0, busy.getsockname()[1])


def test_a_busy_chosen_port_is_one_line():
    with socket.create_server(("127.0.0.1", 0)) as busy:
        result = rtfront("demo", "--bind", ANY_PORT, "--port", busy.getsockname()[1])
    assert_one_line_error(result, "in use", "--port")


def test_the_demo_waits_for_the_page_on_loopback_and_then_repeats(speech):
    with Served("demo") as demo, demo.subscriber("status") as statuses:
        assert [statuses.receive().event.state for _ in range(4)] == ["waiting"] * 4
        sockets = psutil.Process(demo.process.pid).net_connections()
        assert {s.laddr.ip for s in sockets if s.status == "LISTEN"} == {"127.0.0.1"}
        with stream(demo.port) as tab:
            second_round = len(speech) / 16000
            first(messages(tab, "all"), lambda m: "onset" in m and m["time"] > second_round)
            demo.process.terminate()
            assert demo.process.wait(PATIENCE) == 143
        assert len(demo.process.stderr.readlines()) == 1  # where it publishes


@pytest.mark.parametrize("options", [[], ["--features"]])
def test_piped_output_is_json_lines_and_loads_no_display_library(words, options):
    result = rtfront(
        *["live", "--input", "-", "--rate", 16000, "--bind", ANY_PORT, *options],
        input=pcm(words).tobytes(),
        env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"},
    )
    types = [json.loads(line)["type"] for line in result.stdout.splitlines()]
    each_vowel = ["landmark", "features"] if options else ["landmark"]
    assert types == each_vowel * max(types.count("landmark"), 3)
    imported = {line.rpartition(b"|")[2].strip() for line in result.stderr.splitlines()}
    assert b"zmq" in imported
    assert not imported & {b"rich", b"websockets"}


def test_the_end_of_a_pipe_reaches_the_page_and_ends_the_program():
    live = Served("live", "--input", "-", "--rate", 16000, stdin=subprocess.PIPE)
    # Browsers leave spare connections open.
    with live, socket.create_connection(("127.0.0.1", live.port)), stream(live.port) as tab:
        next(batches(tab, "vowels"))
        live.process.stdin.close()
        assert "ended" in [m.get("state") for batch in tab for m in json.loads(batch)]
        assert (live.process.wait(PATIENCE), live.process.stderr.read()) == (0, b"")
