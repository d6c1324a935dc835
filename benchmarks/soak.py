"""Leaves `rtfront live` running on a virtual microphone while subscribers come and go.

One subscriber stays and one never reads, both to every topic. It fails if any audio or message was
lost.
"""

import asyncio
import json
import random
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from typing import Any

import psutil

from benchmarks.tables import Rows, table
from rtfront import Subscriber
from rtfront.edges.audio.paced_file import DEMO_SPEECH
from rtfront.edges.messages.topics import TOPICS, Status
from tests.virtual_mic import VirtualMic
from tests.wire.helpers import free_endpoint

VISITORS = 20
STAY_SECONDS = (2, 60)
WARM_UP_SECONDS = 30


async def talk(mic: VirtualMic) -> None:
    while True:
        await asyncio.to_thread(mic.play(DEMO_SPEECH).wait)


async def come_and_go(endpoint: str, seed: int, tally: Counter[str]) -> None:
    dice = random.Random(seed)
    while True:
        topics = ["vowel", dice.choice(list(TOPICS))] if dice.random() < 0.2 else ["vowel"]
        async with Subscriber(endpoint, topics=topics) as visitor:
            tally["visits"] += 1
            try:
                with suppress(TimeoutError):
                    async with asyncio.timeout(dice.uniform(*STAY_SECONDS)):
                        async for _ in visitor:
                            tally["events_to_visitors"] += 1
            finally:
                tally["messages_lost"] += visitor.lost + visitor.malformed
        await asyncio.sleep(dice.uniform(0, 2))


async def soak(
    mic: VirtualMic, live: psutil.Process, endpoint: str, seconds: float
) -> dict[str, Any]:
    tally: Counter[str] = Counter()
    received: Counter[str] = Counter()
    resident_mb: list[float] = []  # one a second
    with (
        Subscriber(endpoint, topics=TOPICS, timeout=30) as steady,
        Subscriber(endpoint, topics=TOPICS),  # never reads
    ):
        crowd = [come_and_go(endpoint, seed, tally) for seed in range(VISITORS)]
        tasks = [asyncio.create_task(job) for job in (talk(mic), *crowd)]
        status, most_behind = Status(state="waiting"), 0.0
        while status.time < seconds and (message := await steady.receive_async()):
            received[message.topic] += 1
            most_behind = max(most_behind, time.time() - (message.header.sent_at or 0))
            status = steady.status or status
            if status.time >= WARM_UP_SECONDS + len(resident_mb):
                resident_mb.append(round(live.memory_info().rss / 1e6, 1))
        for task in tasks:
            task.cancel()
        with suppress(asyncio.CancelledError):
            await asyncio.gather(*tasks)
        mic.unplug()  # ends the player that a thread is waiting for
    tally["messages_lost"] += steady.lost + steady.malformed
    return {
        "seconds": round(status.time),
        "received": received,
        **tally,
        # A reader that is starved of CPU falls behind, and loses what its queue can't hold.
        "most_seconds_behind": round(most_behind, 2),
        "audio_gaps": status.gaps,
        "audio_lost_seconds": status.lost_seconds,
        "resident_mb": {"first": resident_mb[0], "last": resident_mb[-1], "most": max(resident_mb)},
    }


@table("minutes | visits | messages | most s behind | MB at first | at most", timed=True, long=True)
def live_stream(minutes: float = 15.0) -> Rows:
    endpoint = free_endpoint()
    command = [sys.executable, "-m", "rtfront", "live", "--bind", endpoint, "--words", "father"]
    with (
        VirtualMic(channels=2) as mic,
        psutil.Popen(command, env=mic.env, stdout=subprocess.DEVNULL) as live,
    ):
        try:
            result = asyncio.run(soak(mic, live, endpoint, 60 * minutes))
        finally:
            live.terminate()
    complete = result["seconds"] >= int(60 * minutes) and set(result["received"]) == set(TOPICS)
    if not complete or result["messages_lost"] or result["audio_gaps"]:
        raise SystemExit(json.dumps(result, indent=2))
    memory, behind = result["resident_mb"], f"{result['most_seconds_behind']:.2f}"
    counts = result["visits"], result["received"].total()
    return [[f"{minutes:g}", *(f"{n:,}" for n in counts), behind, memory["first"], memory["most"]]]
