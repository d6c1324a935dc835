import http.client
import json
import os
import re
import shutil
import socket
import struct
import subprocess
import time
from contextlib import closing, suppress
from urllib.parse import urlencode, urlsplit

import pytest

from tests.wire.helpers import PATIENCE, RTFRONT

CONTINUATION, TEXT, BINARY, CLOSE, PING, PONG = 0, 1, 2, 8, 9, 10
TOKEN = "a+token/of=(sixteen)"


class Refused(Exception):
    """By the HTTP status that it holds."""


def frame(kind, data, last=True):
    """With a mask of zeros, which leaves the data as it is."""
    size = len(data)
    length = bytes([128 + size]) if size < 126 else struct.pack(">BH", 254, size % 65536)
    length = struct.pack(">BQ", 255, size) if size > 65535 else length
    return bytes([128 * last + kind]) + length + bytes(4) + data


class connect:
    """A WebSocket that does nothing unasked, so that it can also be a caller who misbehaves."""

    def __init__(self, url, *, origin=None, headers=None, tls=None):
        address = urlsplit(url)
        self.socket = socket.create_connection((address.hostname, address.port), PATIENCE)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_hostname=address.hostname)
        self.code = self.reason = None
        self._received = bytearray()
        self.headers = {"Host": address.netloc, "Upgrade": "websocket", "Connection": "Upgrade"}
        self.headers |= {"Sec-WebSocket-Key": "A" * 22 + "==", "Sec-WebSocket-Version": 13}
        self.headers |= ({"Origin": origin} if origin else {}) | (headers or {})
        lines = [f"{name}: {value}\r\n" for name, value in self.headers.items()]
        request = f"GET {address.path}?{address.query} HTTP/1.1\r\n{''.join(lines)}\r\n"
        self.socket.sendall(request.encode())
        while b"\r\n\r\n" not in self._received:
            self._fill(len(self._received) + 1)
        self.response, _, self._received = self._received.partition(b"\r\n\r\n")
        if (status := int(self.response.split()[1])) != 101:
            self.socket.close()
            raise Refused(status)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.socket.close()

    def send(self, message):
        """Bytes as a binary message, and a string or a dict as text."""
        message = json.dumps(message) if isinstance(message, dict) else message
        text = isinstance(message, str)
        self.socket.sendall(frame(TEXT, message.encode()) if text else frame(BINARY, message))

    def receive_frame(self, timeout=PATIENCE):
        self.socket.settimeout(max(timeout, 0.001))
        try:
            self._fill(2)
            start = {126: 4, 127: 10}.get(self._received[1], 2)
            self._fill(start)
            end = start + (int.from_bytes(self._received[2:start]) or self._received[1])
            self._fill(end)
        finally:
            self.socket.settimeout(PATIENCE)
        kind, data = self._received[0] & 15, bytes(self._received[start:end])
        del self._received[:end]
        return kind, data

    def recv(self, timeout=PATIENCE):
        """The next text message, or None once it has closed with `code` and `reason`."""
        if self.code is None:
            kind, data = self.receive_frame(timeout)
            if kind != CLOSE:
                return data.decode()
            self.code, self.reason = int.from_bytes(data[:2]), data[2:].decode()
            with suppress(OSError):
                self.socket.sendall(frame(CLOSE, data[:2]))
                self.socket.recv(1)  # until the server has hung up
        return None

    def __iter__(self):
        return iter(self.recv, None)

    def events(self):
        """The wire's objects, until it closes."""
        return (json.loads(line) for message in self for line in message.splitlines())

    def say(self, sound, packet=640):
        for at in range(0, len(sound), packet):
            self.send(sound[at : at + packet])

    def end(self):
        self.send({"type": "end"})
        return list(self.events())

    def _fill(self, size):
        while len(self._received) < size:
            if not (data := self.socket.recv(1 << 16)):
                raise ConnectionResetError("it hung up without a close")
            self._received += data


def get(url, headers=None, tls=None):
    address = urlsplit(url)
    options = {"timeout": PATIENCE} | ({"context": tls} if tls else {})
    kind = http.client.HTTPSConnection if tls else http.client.HTTPConnection
    with closing(kind(address.netloc, **options)) as connection:
        connection.request("GET", address.path, headers=headers or {})
        response = connection.getresponse()
        return response.status, response.headers, response.read()


class Serving:
    """`rtfront serve` on a port of its own, with one worker unless it is told otherwise."""

    def __init__(self, *arguments, token=None):
        command = [*RTFRONT, "serve", "--port", 0, "--workers", 1, *arguments]
        self.process = subprocess.Popen(
            list(map(str, command)),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=os.environ | ({"RTFRONT_TOKEN": token} if token else {}),
        )
        self.greeting = self.process.stdout.readline().decode()
        assert "Serving on" in self.greeting, self.greeting + self.process.stdout.read().decode()
        self.url = re.search(r"https?://\S+", self.greeting)[0]
        self.port = urlsplit(self.url).port
        self.endpoint = self.greeting.split()[-1]

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        with self.process:
            self.process.kill()

    def call(self, *, origin=None, headers=None, tls=None, **settings):
        query = urlencode({"rate": 16000} | settings)
        return connect(f"{self.url}v1/listen?{query}", origin=origin, headers=headers, tls=tls)

    def admitted(self, **settings):
        """A call that has been told that it has a place."""
        call = self.call(**{"topics": "vowel,status"} | settings)
        assert json.loads(call.recv())["state"] == "waiting"
        return call

    def metric(self, name):
        """The sum over its labels."""
        lines = get(f"{self.url}metrics")[2].decode()
        return sum(map(float, re.findall(rf"^rtfront_{name}(?:{{.*}})? (\S+)$", lines, re.M)))

    def await_metric(self, name, value):
        deadline = time.monotonic() + PATIENCE
        while self.metric(name) != value:
            assert time.monotonic() < deadline

    def output(self):
        """What it wrote after its greeting, once it has exited."""
        return self.process.communicate(timeout=PATIENCE)[0].decode()


def of_type(events, name):
    return [event for event in events if event["type"] == name]


def times(events):
    return [event["time"] for event in of_type(events, "landmark")]


def program(name):
    if not (path := shutil.which(name, path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"this test needs {name}")
    return path


def assert_refused(call, code, phrase):
    *_, last = call.events()
    assert (last["state"], call.code) == ("ended", code)
    assert phrase in last["error"]
    assert call.reason and last["error"].startswith(call.reason)
