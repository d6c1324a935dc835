"""The page's topics and requests, met through a plain WebSocket."""

import json
import os
import socket
import subprocess
import threading
from base64 import b64decode, b64encode
from dataclasses import replace

import numpy as np
import psutil
import pytest

from rtfront import Status, align
from rtfront.analysis.events import VowelEnd
from rtfront.edges.audio.recent_sound import RecentSound
from rtfront.edges.audio.source import Audio
from rtfront.edges.displays.web.page import LivePage
from rtfront.edges.serve.local import LocalServer
from tests.displays.helpers import Served, first
from tests.live.helpers import pcm
from tests.serve.helpers import connect, get, of_type
from tests.sounds import murmur, silence, vowel
from tests.wire.helpers import ANY_PORT, PATIENCE, assert_one_line_error, landmark, rtfront


@pytest.fixture
def server():
    with LocalServer(0, LivePage(None, host=True), RecentSound(16000), {}) as server:
        thread = threading.Thread(target=server, daemon=True)
        thread.start()
        yield server
        server.see([Status(state="ended")], 0)
        thread.join(PATIENCE)
        assert not thread.is_alive()


def watch(server, topics="attempt", **aim):
    """Once the server has taken up its aim."""
    tab = connect(f"{server.url}v1/watch?topics=status,answer,{topics}", origin=server.url[:-1])
    tab.news = tab.events()
    tab.send({"type": "aim"} | aim)
    answer(tab, type="judge", aim={"type": "aim"}, readings=[])
    return tab


def received(tab, name, **fields):
    return first(tab.news, lambda event: event.items() >= ({"type": name} | fields).items())


def answer(tab, **request):
    tab.send(request)
    return received(tab, "answer")


def test_the_page_is_served_under_a_strict_policy(server):
    status, headers, body = get(server.url)
    assert (status, body[:15]) == (200, b"<!doctype html>")
    policy = dict(rule.split(maxsplit=1) for rule in headers["Content-Security-Policy"].split(";"))
    assert policy["default-src"] == policy["frame-ancestors"] == "'none'"
    assert set(policy.values()) == {"'none'", "'self'"}


@pytest.mark.parametrize("path", ["../page.py", "%2e%2e/page.py", "static/", "nothing.js"])
def test_nothing_else_is_served(server, path):
    assert get(server.url + path)[0] == 404


def test_each_tab_has_its_own_aim_and_may_change_its_mind_afterwards(server):
    aim = {"vowels": "fr", "target": "y", "group": "men", "name": "mine"}
    with watch(server, **aim, f0=200) as french, watch(server, paused=True) as paused:
        server.see([landmark(1), VowelEnd(1.2, 1, 0.3, f0=120, f1=300, f2=1800, f3=2200)], 0)
        said = received(french, "attempt", phase="ended")
        assert (said["aim"], said["f2"], said["verdict"]["outcome"]) == ("mine", 1800, "wrong")
        again = answer(french, type="judge", aim={"type": "aim", "f0": 120}, readings=[said])
        assert again["attempts"][0]["verdict"]["outcome"] == "good"
        server.see([Status(state="ended")], 0)
        assert of_type(paused.news, "attempt") == []


def test_a_caller_gets_the_coachs_verdicts(server, words):
    with connect(f"{server.url}v1/listen?rate=16000&topics=attempt") as call:
        call.send({"type": "aim", "target": "u"})
        call.say(pcm(words).tobytes())
        ended = [each for each in of_type(call.end(), "attempt") if each["phase"] == "ended"]
    assert [each["verdict"]["outcome"] for each in ended[-3:]] == ["wrong", "wrong", "good"]


def test_a_text_may_have_a_long_pause_and_follow_something_else(server, speech):
    text = "Every vowel has a shape of its own."
    words = align(speech[:48000], 16000, text=text)
    at, end = (round(16000 * time) for time in (words[4].start, words[-1].end))
    parts = speech[48000:78000], speech[:at], speech[at:end]
    sound = np.concatenate([np.r_[part, silence(1)] for part in parts])
    with connect(f"{server.url}v1/listen?rate=16000&topics=assessment,clip") as call:
        call.send({"type": "aim", "text": text, "name": "mine"})
        call.say(pcm(sound).tobytes())
        events = call.end()
    *earlier, begun, whole = of_type(events, "assessment")
    assert ({each["outcome"] for each in earlier}, begun["outcome"]) == ({"other"}, "unfinished")
    assert all(word["sounds"] for word in whole["words"]) and whole["aim"] == "mine"
    assert whole["words"][4]["sounds"][0]["start"] == pytest.approx(
        (30000 + at) / 16000 + 2, abs=0.1
    )
    assert of_type(events, "clip")[-1]["time"] == whole["time"]


def test_slow_speech_has_a_slow_rate(server):
    syllable = np.r_[murmur(0.25), vowel(0.45)]
    with connect(f"{server.url}v1/listen?rate=16000&topics=rate") as call:
        call.say(pcm(np.tile(np.r_[silence(1), np.tile(syllable, 4)], 2)).tobytes())
        rates = [each["articulation_rate"] for each in of_type(call.end(), "rate")]
    assert rates == [pytest.approx(1 / 0.7, rel=0.15)] * 2


def test_a_vowels_sound_comes_once_it_is_all_there_and_the_rest_only_of_a_file(server):
    samples = np.arange(32000, dtype=np.int16)[:, None]
    with watch(server, "attempt,clip,sound") as tab:
        server.sound.add(Audio(samples[:20000], 0))
        server.see([replace(landmark(1), onset=0.9), VowelEnd(1.2, 1, 0.3)], 0)
        assert [next(tab.news)["type"] for _ in range(2)] == ["attempt"] * 2
        answer(tab, type="judge", aim={"type": "aim"}, readings=[])
        server.sound.add(Audio(samples[20000:26000], 0))
        server.see([Status(state="ended", input="file")], 0)
        clip, sound, _ = tab.news
    assert b64decode(clip["sound"]) == samples[10400:23200].tobytes()
    assert b64decode(sound["sound"]) == samples[18000:26000].tobytes()


def test_a_bad_table_is_explained_and_the_call_goes_on(server):
    def load(text):
        content = b64encode(text.encode()).decode()
        return answer(tab, type="targets", name="a.csv", content=content, vowels="fr")

    with watch(server) as tab:
        assert "no column named f2" in load("label,f1")["refusal"]
        assert load("label,f1,f2\ny,280,1850")["targets"][0]["ipa"] == "y"


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        ({"type": "all"}, "all"),
        ({"type": "aim", "target": {"name": "", "f1": -1960, "f2": 1}}, "20 to 8000 Hz"),
        ({"type": "aim", "target": "y"}, "no vowel 'y'"),
        ({"type": "aim", "text": "?"}, "no words"),
        ({"type": "aim", "pitch": 200}, "pitch"),
    ],
)
def test_a_request_that_makes_no_sense_ends_only_its_own_connection(server, request_, words):
    with watch(server) as odd, watch(server) as tab:
        odd.send(request_)
        assert words in received(odd, "status", state="ended")["error"]
        server.see([landmark(1)], 0)
        assert received(tab, "attempt")["time"] == 1


def test_a_busy_chosen_port_is_one_line():
    with socket.create_server(("127.0.0.1", 0)) as busy:
        result = rtfront("demo", "--bind", ANY_PORT, "--port", busy.getsockname()[1])
    assert_one_line_error(result, "in use", "--port")


def test_the_demo_waits_for_the_page_on_loopback_and_then_repeats(speech):
    with Served("demo") as demo, demo.subscriber("status") as statuses:
        assert [statuses.receive().event.state for _ in range(4)] == ["waiting"] * 4
        sockets = psutil.Process(demo.process.pid).net_connections()
        assert {s.laddr.ip for s in sockets if s.status == "LISTEN"} == {"127.0.0.1"}
        with watch(demo, "spectrum") as tab:
            first(tab.news, lambda event: event["time"] > len(speech) / 16000 + 0.5)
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
    assert not imported & {b"rich", b"picows"}


def test_the_end_of_a_pipe_reaches_the_page_and_ends_the_program():
    live = Served("live", "--input", "-", "--rate", 16000, stdin=subprocess.PIPE)
    # Browsers leave spare connections open.
    with live, socket.create_connection(("127.0.0.1", live.port)), watch(live) as tab:
        live.process.stdin.close()
        assert list(tab.news)[-1]["state"] == "ended"
        assert (live.process.wait(PATIENCE), live.process.stderr.read()) == (0, b"")


def test_a_recordings_end_ends_the_program_only_once_its_page_has_closed(words_file):
    with Served("live", "--input", words_file) as live:
        with watch(live, "spectrum") as tab:
            received(tab, "status", state="ended")
            with pytest.raises(subprocess.TimeoutExpired):
                live.process.wait(6)  # longer than a display is otherwise waited for
            answer(tab, type="judge", aim={"type": "aim"}, readings=[])
        assert live.process.wait(PATIENCE) == 0
