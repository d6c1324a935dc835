"""The server of `live --web`, with a page that only counts."""

import json
import math
import socket
import threading
from dataclasses import dataclass
from functools import partial
from itertools import islice
from urllib.parse import urlsplit

import pytest

from rtfront import InputError, Spectrum, Status
from rtfront.edges.audio.recent_sound import RecentSound
from rtfront.edges.serve import local
from rtfront.edges.serve.local import LocalServer
from tests.serve.helpers import Refused, connect, get, of_type, times
from tests.wire.helpers import PATIENCE, landmark


@dataclass
class Count:
    number: float


class Counting:
    """A page, and its tab."""

    def __init__(self, sound=None, vowels=None, later=None):
        self.files, self.topics = {"/index.html": b"page"}, {"count": {"count": Count}}
        self.open_tab, self._sound, self._later = Counting, sound, later

    def needs(self, topics):
        return {"track"}

    def hear(self, events):
        has_ended = isinstance(events[0], Status) and events[0].state == "ended"
        return [Count(self._sound.end)] if has_ended else []

    def obey(self, message):
        request = json.loads(message)
        if request["type"] != "root":
            raise InputError("It can't.")
        self._later(partial(math.sqrt, request["of"]), lambda root: [Count(root)])
        return []


@pytest.fixture
def host(request):
    stays = getattr(request, "param", False)
    with LocalServer(0, Counting(), RecentSound(16000), {}, stays=stays) as server:
        server.thread = threading.Thread(target=server, daemon=True)
        server.thread.start()
        yield server
        server.see([Status(state="ended")], 0)
        server.thread.join(PATIENCE)
        assert not server.thread.is_alive()


def watch(host, topics):
    """Once it has had its first status."""
    viewer = connect(f"{host.url}v1/watch?topics=status,{topics}", origin=host.url[:-1])
    viewer.first = json.loads(viewer.recv())
    return viewer


def test_a_viewer_gets_the_topics_that_it_names_and_can_tell_what_it_missed(host):
    host.see([landmark(1), landmark(2)], 0)
    with watch(host, "vowel") as early, watch(host, "features,count") as other:
        assert host.topics == {"status", "vowel", "features", "count", "track"}
        host.see([landmark(3)], 100)
        vowel = next(early.events())
        assert (vowel["time"], vowel["seq"], vowel["heard_at"]) == (3, 2, 103)
        assert (early.first["sent"]["vowel"], early.first["stream"]) == (2, other.first["stream"])
        host.see([Status(state="ended")], 0)
        assert [each["type"] for each in other.events()] == ["features", "count", "status"]
        assert other.code == 1000


@pytest.mark.parametrize("origin", [None, "http://site.example"])
def test_only_its_own_page_may_watch(host, origin):
    with pytest.raises(Refused, match="403"):
        connect(f"{host.url}v1/watch", origin=origin)


def test_a_viewer_who_is_behind_misses_spectra_but_no_vowel(host):
    with watch(host, "vowel,spectrum") as asleep, watch(host, "vowel") as awake:
        for number in range(100):
            host.see([*[Spectrum(0, 0, 0, bytes(4000))] * 40, landmark(number)], 0)
            assert json.loads(awake.recv())["time"] == number
        host.see([Status(state="ended")], 0)
        events = list(asleep.events())
    assert times(events) == list(range(100))
    assert len(of_type(events, "spectrum")) < 2000


def test_a_tab_hears_a_callers_sound_and_its_slow_work_comes_back_in_order(host, sound):
    with connect(f"{host.url}v1/listen?rate=16000&topics=count") as call:
        for number in (4, 9):
            call.send({"type": "root", "of": number})
        call.say(sound)
        assert [each["number"] for each in call.end()[:-1]] == [2, 3, len(sound) / 32000]
    with watch(host, "count") as viewer:
        viewer.send({"type": "dance"})
        assert ([each["error"] for each in viewer.events()], viewer.code) == (["It can't."], 1008)


def test_a_failure_is_logged_without_its_words(host, caplog):
    with watch(host, "count") as viewer:
        viewer.send({"type": "root", "of": -1})
        list(viewer)
    assert (viewer.code, "ValueError" in caplog.text, "domain" in caplog.text) == (
        1011,
        True,
        False,
    )


@pytest.mark.parametrize("host", [True], indirect=True)
def test_it_can_outlive_a_recording_and_a_reload(host):
    with watch(host, "vowel") as viewer:
        host.see([Status(state="ended")], 0)
        assert [each["state"] for each in islice(viewer.events(), 1)] == ["ended"]
        assert host.is_staying()
    with watch(host, "vowel") as reloaded:
        assert reloaded.first["state"] == "ended"


def test_a_recording_waits_longer_for_a_page_that_is_still_loading(host):
    host.await_viewer(0)
    assert get(host.url)[2] == b"page"
    waiting = threading.Thread(target=host.await_viewer, args=[0], daemon=True)
    waiting.start()
    with watch(host, "spectrum"):
        assert waiting.is_alive()
        host.see([Status(state="waiting")], 0)
        waiting.join(PATIENCE)
        assert not waiting.is_alive()


def test_a_busy_default_port_stops_nobody(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        monkeypatch.setattr(local, "PAGE_PORT", busy.getsockname()[1])
        with LocalServer(None, Counting(), RecentSound(16000), {}) as server:
            assert urlsplit(server.url).port not in (0, busy.getsockname()[1])
