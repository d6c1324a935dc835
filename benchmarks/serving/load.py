"""Callers send 20 ms packets of TIMIT's sentences, and ask for vowels and consonants."""

import asyncio
import random
import time
from contextlib import AbstractContextManager
from functools import cache
from typing import NamedTuple

import numpy as np

from benchmarks.serving.crowd import Crowd, Served, serving
from benchmarks.tables import Rows, table
from rtfront.edges.websocket.listener import run

_WORKERS = 2
_HELD_MS = 50  # the p99 up to which a server holds its callers
_SOAK_SHARE = 0.8
_CALL_SECONDS = (2, 60)
_WARM_UP_SECONDS = 60
_SETTLING_SECONDS = 3  # or the last trial's load would have the next one's callers refused


class Trial(NamedTuple):
    crowd: Crowd
    streams_a_core: float

    def late(self) -> list[float]:
        return [float(ms) for ms in np.percentile(self.crowd.late_ms, [50, 99])]


def trial(server: Served, callers: int, seconds: float) -> Trial:
    """They arrive over a fifth of the time."""
    crowd, before = Crowd(server.url), server.cpu_seconds()

    async def speak() -> None:
        async with crowd:
            waits = np.linspace(0, seconds / 5, callers)
            await asyncio.gather(*(crowd.call(seconds, after=float(wait)) for wait in waits))

    run(speak())
    return Trial(crowd, callers * seconds / (server.cpu_seconds() - before))


def _rtfront(workers: int) -> AbstractContextManager[Served]:
    return serving("rtfront", "serve", "--port", 0, "--workers", workers, "--max-streams", 100_000)


@table("callers | streams a core | silero-vad | ratio | added, ms: median | p99", timed=True)
def cost(callers: int = 80, seconds: float = 8.0) -> Rows:
    with _rtfront(1) as server:
        ours = trial(server, callers, seconds)
    with serving("benchmarks.serving.silero_server") as server:
        peer = trial(server, callers, seconds).streams_a_core
    if ours.crowd.outcomes != {"whole": callers}:
        raise SystemExit(f"Not every call was whole: {ours.crowd.outcomes}")
    each = ours.streams_a_core
    yield [callers, round(each), round(peer), f"{each / peer:.1f}x", *ours.late()]


@cache
def _most_held(seconds: float = 8.0) -> tuple[int, Trial, float]:
    """Doubles the callers until they are too many, and then halves the step."""
    best, fewest_failed, callers = None, 0, 200
    with _rtfront(_WORKERS) as server:
        while True:
            tried = trial(server, callers, seconds)
            is_whole = tried.crowd.outcomes == {"whole": callers}
            # Callers who fall behind themselves would hide that the cores are full.
            if is_whole and tried.late()[1] <= _HELD_MS and tried.crowd.most_behind < 0.25:
                best = callers, tried, server.megabytes()
            else:
                fewest_failed = callers
            held = best[0] if best else 0
            if fewest_failed and fewest_failed - held <= max(25, held // 10):
                break
            callers = (held + fewest_failed) // 2 if fewest_failed else 2 * callers
            time.sleep(_SETTLING_SECONDS)
    if not best:
        raise SystemExit("The server held no callers. Is the machine busy?")
    return best


@table("callers held | streams a core | added, ms: median | p99 | MB", timed=True, long=True)
def capacity() -> Rows:
    callers, tried, megabytes = _most_held()
    yield [callers, round(tried.streams_a_core), *tried.late(), round(megabytes)]


@table(
    "minutes | callers | calls | added, ms: median | p99 | MB after a minute | at the end",
    timed=True,
    long=True,
)
def soak(minutes: float = 15.0, callers: int = 0) -> Rows:
    """Fails if a call is refused, cut or short of a message. One caller in ten vanishes."""
    callers = callers or round(_SOAK_SHARE * _most_held()[0])
    dice, megabytes = random.Random(0), []

    async def come_and_go(until: float) -> None:
        await asyncio.sleep(dice.uniform(0, 5))
        while (left := until - time.monotonic()) > 0:
            await crowd.call(min(dice.uniform(*_CALL_SECONDS), left), vanishes=dice.random() < 0.1)

    async def weigh() -> None:
        warm_up = min(_WARM_UP_SECONDS, 30 * minutes)
        for seconds in (warm_up, 60 * minutes - warm_up - 1):
            await asyncio.sleep(seconds)
            megabytes.append(round(server.megabytes()))

    async def speak() -> None:
        async with crowd:
            until = time.monotonic() + 60 * minutes
            await asyncio.gather(weigh(), *(come_and_go(until) for _ in range(callers)))

    with _rtfront(_WORKERS) as server:
        crowd = Crowd(server.url)
        run(speak())
    if crowd.outcomes.keys() - {"whole", "vanished"}:
        raise SystemExit(f"Not every call was whole: {crowd.outcomes}")
    calls = f"{crowd.outcomes.total():,}"
    yield [f"{minutes:g}", callers, calls, *Trial(crowd, 0).late(), *megabytes]
