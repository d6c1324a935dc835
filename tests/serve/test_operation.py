"""Workers, metrics, ZeroMQ, a proxy, and stopping."""

import signal
import ssl
import subprocess
import time
from collections import defaultdict
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
from prometheus_client.parser import text_string_to_metric_families

from rtfront import Subscriber
from tests.serve.helpers import TOKEN, Serving, connect, get, program, times
from tests.wire.helpers import ANY_PORT, PATIENCE, free_endpoint


def samples(server):
    families = text_string_to_metric_families(get(f"{server.url}metrics")[2].decode())
    return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}


def await_closed_door(url):
    deadline = time.monotonic() + PATIENCE
    with suppress(OSError):
        while get(f"{url}healthz")[0] == 200:
            assert time.monotonic() < deadline


def test_workers_share_the_callers_and_one_that_dies_is_replaced(sound, vowel_times):
    with Serving("--workers", 2) as server, ExitStack() as stack:
        calls = [stack.enter_context(server.admitted()) for _ in range(20)]
        counts = [samples(server)["rtfront_streams", worker] for worker in "01"]
        assert sum(counts) == 20 and min(counts) >= 5
        children = psutil.Process(server.process.pid).children()
        next(child for child in children if child.net_connections()).kill()
        server.await_metric("worker_restarts_total", 1)
        heard = []
        for call in calls:
            with suppress(ConnectionError):
                call.send(sound)
                heard.append(times(call.end()))
        assert len(heard) in counts and heard == [vowel_times] * len(heard)
        server.await_metric("streams", 0)
        assert round(server.metric("audio_seconds_total")) == round(len(heard) * len(sound) / 32000)
        assert samples(server)["rtfront_closes_total", "1000"] == len(heard)
        server.process.kill()
        server.output()  # which ends once no worker holds the pipe


def test_sigterm_lets_calls_finish_and_a_second_one_brings_their_pending_events(sound, vowel_times):
    with Serving() as server, server.admitted() as finishing, server.admitted() as talking:
        finishing.say(sound[:20000])
        server.process.terminate()
        await_closed_door(server.url)
        finishing.say(sound[20000:])
        assert (times(finishing.end()), finishing.code) == (vowel_times, 1000)
        cut = 3200 * int(10 * vowel_times[0] + 1)
        talking.send(sound[:cut])
        events = talking.events()
        heard = []
        while not heard or heard[-1].get("state") != "running" or heard[-1]["time"] < cut / 32000:
            heard.append(next(events))
        server.process.terminate()
        heard += events
        assert (len(times(heard)), talking.code) == (1, 1001)
        assert (server.output(), server.process.returncode) == ("", 0)


def test_a_call_cannot_outlast_the_grace():
    with Serving("--grace", 0.2) as server, server.admitted() as call:
        server.process.terminate()
        assert "stopping" in list(call.events())[-1]["error"]
        assert server.process.wait(PATIENCE) == 0


def test_one_subscriber_gets_every_stream_and_the_topics_that_it_names(sound, vowel_times):
    notices = []
    with (
        Serving("--bind", ANY_PORT, "--workers", 2) as server,
        Subscriber(
            server.endpoint,
            topics=["vowel", "consonant", "status"],
            timeout=PATIENCE,
            on_notice=notices.append,
        ) as subscriber,
        server.call() as one,
        server.call(topics="", detector="paper") as other,
    ):
        for _ in range(3):  # heartbeats, by which the workers know of it
            subscriber.receive()
        for at in range(0, len(sound), 3200):
            for call in (one, other):
                call.send(sound[at : at + 3200])
        events, [last] = one.end(), other.end()
        assert {event["type"] for event in events} == {"landmark", "status"}
        server.process.send_signal(signal.SIGINT)
        heard = defaultdict(list)
        for message in subscriber.messages():
            heard[message.header.stream, message.topic].append(message.event)
        assert (server.output(), server.process.returncode) == ("", 0)
    stream = events[0]["stream"]
    assert [vowel.time for vowel in heard[stream, "vowel"]] == vowel_times
    assert len(heard[stream, "consonant"]) == events[-1]["sent"]["consonant"] > 0
    assert len(heard[last["stream"], "vowel"]) == last["sent"]["vowel"] > 0
    assert [status.state for status in heard[stream, "status"]] == ["waiting", "ended"]
    assert (subscriber.lost, [notice.kind for notice in notices]) == (0, ["end"])


def test_two_servers_behind_nginx_and_one_stops_while_callers_speak(
    tmp_path, certificate, sound, vowel_times
):
    settings = (Path(__file__).parents[2] / "examples/nginx.conf").read_text()
    address = free_endpoint().removeprefix("tcp://")
    tls, bearer = (
        ssl.create_default_context(cafile=certificate[0]),
        {"Authorization": f"Bearer {TOKEN}"},
    )

    def call():
        url = f"wss://{address}/v1/listen?rate=16000&topics=vowel,status"
        opened = stack.enter_context(
            connect(url, tls=tls, headers=bearer, origin=f"https://{address}")
        )
        opened.recv()
        return opened

    with ExitStack() as stack:
        servers = [stack.enter_context(Serving("--behind-tls-proxy", token=TOKEN)) for _ in "ab"]
        for name, ours in {
            "10.0.0.1:8592": f"127.0.0.1:{servers[0].port}",
            "10.0.0.2:8592": f"127.0.0.1:{servers[1].port}",
            "listen 443": f"listen {address}",
            "/etc/ssl/chain.pem": certificate[0],
            "/etc/ssl/key.pem": certificate[1],
        }.items():
            assert name in settings
            settings = settings.replace(name, str(ours))
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        folders = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        (tmp_path / "nginx.conf").write_text(
            "daemon off; master_process off; pid pid; events {} "
            f"http {{ access_log access.log; {folders} {settings} }}"
        )
        command = [program("nginx"), "-p", tmp_path, "-c", "nginx.conf", "-e", "error.log"]
        nginx = stack.enter_context(subprocess.Popen(command))
        stack.callback(nginx.kill)
        while nginx.poll() is None:
            with suppress(ConnectionRefusedError):
                assert get(f"https://{address}/healthz", tls=tls)[0] == 200
                break
        calls = [call() for _ in range(4)]
        for server in servers:
            assert b'rtfront_streams{worker="0"} 2' in get(f"{server.url}metrics", bearer)[2]
        for each in calls:
            each.say(sound[:32000])
        servers[0].process.terminate()
        await_closed_door(servers[0].url)
        for each in (later := [call() for _ in range(4)]):
            each.say(sound[:32000])
        for each in calls + later:
            each.say(sound[32000:])
            assert (times(each.end()), each.code) == (vowel_times, 1000)
        assert servers[0].process.wait(PATIENCE) == 0
    assert all(TOKEN not in log.read_text() for log in tmp_path.glob("*.log"))
