"""From a vowel's middle to a subscriber in another process, at the pace of real speech."""

import json
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import soundfile
import zmq

import rtfront
from benchmarks.landmarks.scores import in_blocks
from benchmarks.speed.cost import PEER, RTFRONT
from models.corpora import RATE
from tests.virtual_mic import VirtualMic
from tests.wire.helpers import free_endpoint

TIMED = [sys.executable, "-m", "benchmarks.speed.timed_live"]
FROM_STDIN = ["live", "--input", "-", "--rate", str(RATE), "--bind"]
LEAD_IN = 3  # seconds of silence, while the program starts


@dataclass
class Run:
    """Each vowel message with its `received_at`, and what the publisher cost."""

    messages: list[dict[str, Any]] = field(default_factory=list)
    cpu_percent: float = 0
    megabytes: float = 0

    def column(self, name: str) -> np.ndarray:
        return np.array([(m | m.get("stages", {}))[name] for m in self.messages])

    def milliseconds(self, start: str, end: str) -> np.ndarray:
        return 1000 * (self.column(end) - self.column(start))


@contextmanager
def publishing(command: list[str], **options: Any) -> Iterator[tuple[psutil.Popen, zmq.Socket]]:
    endpoint = free_endpoint()
    quiet = subprocess.DEVNULL
    with zmq.Context() as context, context.socket(zmq.SUB) as subscriber:
        subscriber.linger = 0
        subscriber.subscribe(b"vowel")
        subscriber.connect(endpoint)
        with psutil.Popen([*command, endpoint], stdout=quiet, stderr=quiet, **options) as process:
            try:
                yield process, subscriber
            finally:
                process.terminate()


def receive_until(due: float, subscriber: zmq.Socket, run: Run) -> None:
    while subscriber.poll(max(0, round(1000 * (due - time.time())))):
        frames, now = subscriber.recv_multipart(), time.time()
        run.messages.append(json.loads(frames[1]) | {"received_at": now})


def through_stdin(command: list[str], speech: np.ndarray) -> Run:
    """`sounded_at` is when the 10 ms block that decides a message was written."""
    blocks = (np.pad(speech, (LEAD_IN * RATE, -len(speech) % 160)) * 32767).astype("<i2")
    run, written = Run(), []
    with publishing(command, stdin=subprocess.PIPE, bufsize=0) as (process, subscriber):
        started = time.time()
        for number, block in enumerate(blocks.reshape(-1, 160), 1):
            written.append(time.time())
            process.stdin.write(block.tobytes())
            receive_until(started + number / 100, subscriber, run)
            if number == 100 * LEAD_IN:
                process.cpu_percent()
        run.cpu_percent, run.megabytes = process.cpu_percent(), process.memory_info().rss / 2**20
    run.messages = [m for m in run.messages if m["decided_at"] > LEAD_IN]
    for message in run.messages:
        message["sounded_at"] = written[round(100 * in_blocks(message["decided_at"])) - 1]
    return run


def through_microphone(command: list[str], speech: np.ndarray) -> Run:
    """`sounded_at` is when a second recorder, with a 2 ms buffer, got the deciding sample."""
    run, chunks, arrivals = Run(), [], []
    with VirtualMic() as mic, tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        soundfile.write(path := Path(folder) / "speech.wav", speech, RATE)
        process, subscriber = stack.enter_context(publishing(command, env=mic.env))
        options = "--format=s16le --rate=48000 --channels=1 --latency-msec=2"
        recorder = subprocess.Popen(
            ["parec", *options.split()], stdout=subprocess.PIPE, env=mic.env
        )

        def record() -> None:
            while chunk := recorder.stdout.read1():  # type: ignore[union-attr]
                arrivals.append(time.time())
                chunks.append(chunk)

        (reader := threading.Thread(target=record)).start()
        receive_until(time.time() + LEAD_IN, subscriber, run)
        process.cpu_percent()
        mic.play(path)
        receive_until(time.time() + len(speech) / RATE + 1, subscriber, run)
        run.cpu_percent, run.megabytes = process.cpu_percent(), process.memory_info().rss / 2**20
        recorder.terminate()
        reader.join()
        recorder.wait()
    # The two recordings began at different moments. Their landmarks say by how much.
    theirs = np.array(
        [m.time for m in rtfront.analyze(np.frombuffer(b"".join(chunks), "<i2"), 48000)]
    )
    shifts = np.sort((theirs - run.column("time")[:, None]).ravel())
    densest = np.argmax(np.searchsorted(shifts, shifts + 0.02) - np.arange(len(shifts)))
    shift = shifts[(shifts >= shifts[densest]) & (shifts < shifts[densest] + 0.02)].mean()
    ends = np.cumsum([len(chunk) / 96000 for chunk in chunks])
    for message in run.messages:
        message["sounded_at"] = np.interp(message["decided_at"] + shift, ends, arrivals)
    return run


def stages(run: Run) -> dict[str, np.ndarray]:
    """Milliseconds for each message of a timed run, in the order that they pass."""
    # `heard_at` was reckoned back from the arrival of the deciding block.
    blocks = np.array([in_blocks(seconds) for seconds in run.column("decided_at")])
    arrived = run.column("heard_at") - run.column("time") + blocks
    encoding = 1000 * run.column("encoding")
    return {
        "features, usually a block early": 1000 * run.column("features"),
        "network, usually a block early": 1000 * run.column("network"),
        "pipe, or device buffer": 1000 * (arrived - run.column("sounded_at")),
        "the deciding block": 1000 * (run.column("sent_at") - arrived),
        "encoding": encoding,
        "transport": run.milliseconds("sent_at", "received_at") - encoding,
    }


@contextmanager
def busy_cores(count: int) -> Iterator[None]:
    spinners = [subprocess.Popen([sys.executable, "-c", "while 1: pass"]) for _ in range(count)]
    try:
        yield
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()


def runs(speech: np.ndarray) -> Iterator[tuple[str, Run]]:
    for load, count in {"idle": 0, "all cores busy": psutil.cpu_count() or 1}.items():
        with busy_cores(count):
            yield f"stdin, {load}", through_stdin([*RTFRONT, *FROM_STDIN], speech)
            yield f"Praat relay, {load}", through_stdin(PEER, speech)
            yield f"microphone, {load}", through_microphone([*TIMED, "live", "--bind"], speech)
    yield "a relay that computes nothing, idle", through_stdin([*PEER, "--empty"], speech)
    yield "stdin with stopwatches, idle", through_stdin([*TIMED, *FROM_STDIN], speech)
