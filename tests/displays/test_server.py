"""The page's server, met through plain HTTP and WebSocket clients."""

import http.client
import json
import os
import socket
import subprocess
import threading
from base64 import b64decode
from contextlib import closing, contextmanager
from dataclasses import replace
from urllib.parse import urlsplit

import numpy as np
import psutil
import pytest
from websockets import InvalidStatus
from websockets.sync.client import connect

from rtfront import Status
from rtfront.analysis.events import VowelEnd
from rtfront.analysis.phones.inventories import inventory
from rtfront.edges.audio.recent_sound import RecentSound
from rtfront.edges.audio.source import Audio
from rtfront.edges.displays.web import server as server_module
from rtfront.edges.displays.web.server import WebServer
from rtfront.edges.displays.web.tab import VOWELS_KEPT
from tests.displays.helpers import Served, first, free_port
from tests.live.helpers import pcm
from tests.wire.helpers import ANY_PORT, PATIENCE, assert_one_line_error, landmark, rtfront


@pytest.fixture
def sound():
    return RecentSound(16000)


@pytest.fixture
def server(sound):
    with WebServer(free_port(), sound, None) as server:
        thread = threading.Thread(target=server, daemon=True)
        thread.start()
        yield server
        server.see([Status(state="ended")], 0)
        thread.join(PATIENCE)
        assert not thread.is_alive()


@pytest.fixture
def port(server):
    return urlsplit(server.url).port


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


def batches(tab, **wanted):
    while True:
        tab.send(json.dumps({"type": "next", "drawing": True} | wanted))
        yield json.loads(tab.recv(PATIENCE))


def received(tab, name, **wanted):
    """The first list or value of this name that a batch brings."""
    return first(batches(tab, **wanted), lambda batch: name in batch)[name]


def choose(tab, **choices):
    tab.send(json.dumps({"type": "choices", "language": "en-12"} | choices))
    return received(tab, "goal")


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
        assert next(batches(tab))["heard"] == 0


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


def test_spectra_are_wanted_only_while_a_tab_draws(server, port):
    def wanted(tab):
        """After each batch of a tab that draws nothing."""
        return ("spectrum" in server.topics for _ in batches(tab, drawing=False))

    assert "spectrum" not in server.topics
    with stream(port) as hidden, stream(port) as tab:
        next(batches(tab))
        assert {"spectrum", "frame", "consonant"} <= server.topics
        next(batches(tab, drawing=False))
        assert "spectrum" not in server.topics
        next(batches(tab))
        first(wanted(hidden), False.__eq__)  # since the other has fallen asleep


def test_a_tab_that_awaits_its_batches_is_not_taken_to_sleep(server, port, monkeypatch):
    monkeypatch.setattr("rtfront.edges.displays.web.tab._ASLEEP_SECONDS", 0)
    with stream(port) as tab:
        next(batches(tab, count=20))
        tab.recv(PATIENCE)
        assert "spectrum" in server.topics


def test_a_sleeping_tab_is_sent_nothing_and_little_is_kept_for_it(server, port):
    count = VOWELS_KEPT + 100
    with stream(port) as asleep, stream(port) as awake:
        next(batches(asleep))
        next(batches(awake))
        server.see([landmark(number) for number in range(count)], 0)
        assert received(awake, "vowels")[-1]["time"] == count - 1
        with pytest.raises(TimeoutError):
            asleep.recv(0)
        kept = next(batches(asleep))
    assert [vowel["time"] for vowel in kept["vowels"]] == list(range(100, count))
    assert kept["heard"] == count


def test_each_tab_has_its_own_language_and_aim(server, port):
    with stream(port) as french, stream(port) as paused:
        goal = choose(french, language="fr", target="y", group="men", f0=200, aim="mine")
        choose(paused, paused=True)
        server.see([landmark(1), VowelEnd(1.2, 1, 0.3, f0=120, f1=300, f2=1800, f3=2200)], 0)
        [vowel] = received(french, "vowels")
        assert "vowels" not in first(batches(paused), lambda batch: batch["heard"])
    reference = next(vowel for vowel in inventory("fr").vowels if vowel.ipa == "y")
    assert vowel["verdict"]["centre"] == list(reference.men[:2])
    assert goal["f0_band"] == [178, 224]
    assert (vowel["aim"], vowel["f2"], vowel["verdict"]["on_target"]) == ("mine", 1800, False)


def test_a_vowels_sound_comes_once_it_is_all_there_and_the_rest_only_of_a_file(server, port, sound):
    samples = np.arange(32000, dtype=np.int16)[:, None]
    with stream(port) as tab:
        choose(tab)
        sound.add(Audio(samples[:20000], 0))
        server.see([replace(landmark(1), onset=0.9), VowelEnd(1.2, 1, 0.3)], 0)
        batch = first(batches(tab), lambda batch: "vowels" in batch)
        assert not batch.keys() & {"clips", "sound"}
        server.see([Status(state="running", input="file")], 0)
        received(tab, "status")
        sound.add(Audio(samples[20000:26000], 0))
        batch = next(batches(tab))
    assert b64decode(batch["clips"][0]["sound"]) == samples[10400:23200].tobytes()
    assert b64decode(batch["sound"]) == samples[20000:26000].tobytes()


@pytest.mark.parametrize(
    "request_",
    ["all", "{}", '{"type":"choices","language":"","target":{"name":"","f1":-1960,"f2":1}}'],
)
def test_a_request_that_makes_no_sense_ends_only_its_own_connection(port, request_):
    with stream(port) as odd, stream(port) as tab:
        odd.send(request_)
        assert list(odd) == []
        assert choose(tab, language="none", target="none")["target"] is None


def test_a_recording_waits_longer_for_a_page_that_is_still_loading(server, port):
    server.await_viewer(0)
    get(port, "/")
    waiting = threading.Thread(target=server.await_viewer, args=[0], daemon=True)
    waiting.start()
    with stream(port) as tab:
        next(batches(tab))
        assert waiting.is_alive()
        server.see([Status(state="waiting")], 0)
        waiting.join(PATIENCE)
        assert not waiting.is_alive()


def test_a_busy_default_port_stops_nobody(sound, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        monkeypatch.setattr(server_module, "DEFAULT_PORT", busy.getsockname()[1])
        with WebServer(None, sound, None) as server:
            assert urlsplit(server.url).port not in (0, busy.getsockname()[1])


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
            first(
                batches(tab), lambda b: any(v["time"] > second_round for v in b.get("vowels", []))
            )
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
        next(batches(tab, drawing=False))
        live.process.stdin.close()
        assert json.loads(list(tab)[-1])["status"]["state"] == "ended"
        assert (live.process.wait(PATIENCE), live.process.stderr.read()) == (0, b"")
