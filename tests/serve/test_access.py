"""Who gets in."""

import socket
import ssl
from urllib.parse import quote

import psutil
import pytest

from rtfront import InputError
from rtfront.edges.serve.access import checked_guard, read_tokens
from tests.serve.helpers import TOKEN, Refused, Serving, get, times
from tests.wire.helpers import assert_one_line_error, rtfront

BEARER = {"Authorization": f"Bearer {TOKEN}"}


def test_by_default_it_listens_on_loopback_alone(server):
    parent = psutil.Process(server.process.pid)
    sockets = [s for process in (parent, *parent.children()) for s in process.net_connections()]
    assert {s.laddr.ip for s in sockets if s.status == "LISTEN"} == {"127.0.0.1"}


@pytest.mark.parametrize(
    "origin", ["null", "http://site.example", "http://127.0.0.1:1", "https://127.0.0.1:{}"]
)
def test_another_sites_page_cannot_connect(server, origin):
    with pytest.raises(Refused, match="403"):
        server.call(origin=origin.format(server.port))


@pytest.mark.parametrize("host", ["site.example:80", "127.0.0.1.example", "localhost.example", ""])
def test_nor_can_one_whose_name_points_here(server, host):
    with pytest.raises(Refused, match="403"):
        server.call(origin=f"http://{host}", headers={"Host": host})
    assert get(f"{server.url}metrics", {"Host": host})[0] == 403
    assert get(f"{server.url}healthz", {"Host": host})[0] == 200


@pytest.mark.parametrize("host", ["localhost:9000", "127.0.0.1", "[::1]:9000"])
def test_its_own_page_can_also_through_a_tunnel_and_with_other_programs_cookies(server, host):
    headers = {"Host": host, "Cookie": "notebook=" + "x" * 250_000}
    with server.admitted(origin=f"http://{host}", headers=headers):
        pass


def test_a_health_check_may_speak_the_older_http(server):
    with socket.create_connection(("127.0.0.1", server.port)) as probe:
        probe.sendall(b"GET /healthz HTTP/1.0\r\n\r\n")
        assert probe.makefile("rb").read().split()[1] == b"200"


def test_a_health_check_may_ask_for_the_head_alone(server):
    with socket.create_connection(("127.0.0.1", server.port)) as probe:
        probe.sendall(b"HEAD /healthz HTTP/1.1\r\nHost: monitor\r\n\r\n")
        head, _, body = probe.makefile("rb").read().partition(b"\r\n\r\n")
    assert (head.split()[1], body) == (b"200", b"")


@pytest.mark.parametrize(
    ("host", "tokens", "proxy", "phrase"),
    [
        ("0.0.0.0", [], False, "RTFRONT_TOKEN"),
        ("", [], False, "RTFRONT_TOKEN"),
        ("::", [], True, "RTFRONT_TOKEN"),
        ("127.0.0.1", [], True, "RTFRONT_TOKEN"),
        ("0.0.0.0", [TOKEN], False, "--behind-tls-proxy"),
    ],
)
def test_beyond_loopback_it_needs_a_token_and_tls(host, tokens, proxy, phrase):
    with pytest.raises(InputError, match=phrase):
        checked_guard(host, tokens, [], has_tls=False, has_proxy=proxy)
    checked_guard(host, [TOKEN], [], has_tls=True, has_proxy=False)


def test_tokens_are_read_as_an_editor_saves_them_and_must_be_long(tmp_path):
    (file := tmp_path / "tokens").write_text(f"{TOKEN}\r\n\r\n{TOKEN}2 \r\n", "utf-16")
    assert read_tokens(None, file) == [TOKEN, f"{TOKEN}2"]
    with pytest.raises(InputError, match="16 to") as error:
        read_tokens("hunter2", None)
    assert "hunter2" not in str(error.value)
    file.write_text("\n")
    with pytest.raises(InputError, match="no token"):
        read_tokens(None, file)


def test_a_mistake_is_one_line(server, tmp_path):
    (junk := tmp_path / "junk").write_text("junk")
    serve = ["serve", "--workers", 1, "--port"]
    assert_one_line_error(rtfront(*serve, server.port), "in use", "--port")
    assert_one_line_error(rtfront(*serve, 0, "--behind-tls-proxy"), "token")
    assert_one_line_error(rtfront(*serve, 0, "--tls-cert", junk), "certificate")
    assert_one_line_error(rtfront(*serve, 0, "--model", junk), "not a formant model")


def test_tls_tokens_and_an_allowed_site(certificate, sound, vowel_times):
    chain, key = certificate
    tls = ssl.create_default_context(cafile=chain)
    options = ["--tls-cert", chain, "--tls-key", key, "--allow-origin", "https://App.example:443/"]
    with Serving(*options, token=TOKEN) as server:
        with pytest.raises(ConnectionError):
            server.call()
        for wrong in ({}, {"Authorization": f"Bearer {TOKEN}x"}):
            with server.call(tls=tls, headers=wrong) as call:
                call.say(sound[:6400])
                [last] = call.events()
                assert (call.code, "token" in last["error"]) == (1008, True)
            assert get(f"{server.url}metrics", wrong, tls)[0] == 401
        assert get(f"{server.url}metrics", BEARER, tls)[0] == 200
        with pytest.raises(Refused, match="403"):
            server.call(tls=tls, headers=BEARER, origin="https://other.example")
        as_browser = {"Sec-WebSocket-Protocol": f"rtfront, bearer.{quote(TOKEN, safe='')}"}
        for headers, origin in ((BEARER, None), (as_browser, "https://app.example")):
            with server.call(tls=tls, headers=headers, origin=origin) as call:
                call.say(sound, 50000)
                assert times(call.end()) == vowel_times
        assert b"Sec-WebSocket-Protocol: rtfront\r\n" in call.response + b"\r\n"
        server.process.terminate()
        assert server.output() == ""
