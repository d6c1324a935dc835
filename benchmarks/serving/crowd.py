"""Callers who speak at their own pace, at little cost to the machine that they share."""

import asyncio
import math
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any

import msgspec
import picows
import psutil

from benchmarks.speed.cost import sentences
from models.corpora import RATE
from rtfront.edges.serve.workers import allow_many_descriptors

PACKETS_A_SECOND = 50
_PACKET = 2 * RATE // PACKETS_A_SECOND  # bytes
_PHASES = 10  # moments in a packet's time at which some of the callers send


@dataclass
class Served:
    url: str
    process: psutil.Process

    def cpu_seconds(self) -> float:
        return sum(sum(each.cpu_times()[:2]) for each in self._family())

    def megabytes(self) -> float:
        return sum(each.memory_info().rss for each in self._family()) / 1e6

    def _family(self) -> list[psutil.Process]:
        return [self.process, *self.process.children(recursive=True)]


@contextmanager
def serving(module: str, *arguments: object) -> Iterator[Served]:
    command = [sys.executable, "-m", module, *map(str, arguments)]
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        try:
            address = re.search(r"http(://\S+)", greeting := process.stdout.readline().decode())
            if not address:
                raise SystemExit(greeting + process.stdout.read().decode())
            yield Served(f"ws{address[1]}v1/listen?rate={RATE}&topics=vowel,consonant", process)
        finally:
            process.terminate()


@cache
def packets() -> list[bytes]:
    sound = (sentences() * 32767).astype("<i2").tobytes()
    return [sound[at : at + _PACKET] for at in range(0, len(sound) - _PACKET, _PACKET)]


class _Event(msgspec.Struct):
    type: str
    decided_at: float = 0.0
    sent: dict[str, int] = {}


_DECODER = msgspec.json.Decoder(_Event)


class _Caller(picows.WSListener):
    def __init__(self, first: int, count: int, late_ms: list[float]) -> None:
        self._first, self._count, self._late_ms = first, count, late_ms
        self._sent_at: list[float] = []
        self.heard: Counter[str] = Counter()
        self.sent: dict[str, int] = {}
        self.code: int | None = None
        self.is_done = False

    def on_ws_connected(self, transport: picows.WSTransport) -> None:
        self._transport = transport

    def speak(self) -> None:
        sound = packets()
        if len(self._sent_at) < self._count:
            packet = sound[(self._first + len(self._sent_at)) % len(sound)]
            self._sent_at.append(time.perf_counter())
            self._transport.send(picows.WSMsgType.BINARY, packet)
        elif not self.is_done:
            self.is_done = True
            self._transport.send(picows.WSMsgType.TEXT, '{"type": "end"}')

    def on_ws_frame(self, transport: picows.WSTransport, frame: picows.WSFrame) -> None:
        if frame.msg_type is picows.WSMsgType.CLOSE:
            self.code = frame.get_close_code().value
            transport.send_close(picows.WSCloseCode.OK)
            transport.disconnect()
        elif frame.msg_type is picows.WSMsgType.TEXT:
            now = time.perf_counter()
            for event in _DECODER.decode_lines(frame.get_payload_as_bytes()):
                self.heard[event.type] += 1
                self.sent = event.sent
                if event.type == "landmark" and not self.is_done:
                    packet = math.ceil(event.decided_at * PACKETS_A_SECOND - 1e-6) - 1
                    self._late_ms.append(1000 * (now - self._sent_at[packet]))


class Crowd:
    """`late_ms` runs from sending the packet that decides a vowel to receiving that vowel."""

    def __init__(self, url: str) -> None:
        self.late_ms: list[float] = []
        self.outcomes: Counter[str] = Counter()
        self.most_behind = 0.0  # s, of the callers themselves
        self._url, self._calls = url, 0
        self._speaking: list[set[_Caller]] = [set() for _ in range(_PHASES)]

    async def __aenter__(self) -> "Crowd":
        packets()
        allow_many_descriptors()
        self._pacing = asyncio.create_task(self._pace())
        return self

    async def __aexit__(self, *exception: Any) -> None:
        self._pacing.cancel()

    async def call(self, seconds: float, *, after: float = 0, vanishes: bool = False) -> None:
        await asyncio.sleep(after)
        self._calls += 1
        caller = _Caller(97 * self._calls, round(seconds * PACKETS_A_SECOND), self.late_ms)
        speaking = self._speaking[self._calls % _PHASES]
        try:
            transport, _ = await picows.ws_connect(lambda: caller, self._url)
        except (OSError, picows.WSError):  # as when it is too busy to answer in time
            self.outcomes["unanswered"] += 1
            return
        speaking.add(caller)
        if vanishes:
            asyncio.get_running_loop().call_later(seconds / 2, transport.disconnect, False)
        await transport.wait_disconnected()
        speaking.remove(caller)
        heard = [caller.heard[name] for name in ("landmark", "consonant")]
        is_whole = heard == [caller.sent.get(topic) for topic in ("vowel", "consonant")]
        outcome = {1000: "whole" if is_whole else "short", 1013: "refused"}.get(caller.code or 0)
        self.outcomes["vanished" if vanishes and not outcome else outcome or "cut"] += 1

    async def _pace(self) -> None:
        due = time.perf_counter()
        while True:
            for speaking in self._speaking:
                due += 1 / PACKETS_A_SECOND / _PHASES
                await asyncio.sleep(due - time.perf_counter())
                self.most_behind = max(self.most_behind, time.perf_counter() - due)
                for caller in speaking:
                    caller.speak()
