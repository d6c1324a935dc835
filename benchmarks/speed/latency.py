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
from benchmarks.speed.cost import PEER, RTFRONT, sentences
from benchmarks.tables import Rows, table
from models.corpora import RATE
from tests.virtual_mic import VirtualMic
from tests.wire.helpers import free_endpoint

TIMED = [sys.executable, "-m", "benchmarks.speed.timed_live"]
FROM_STDIN = ["live", "--input", "-", "--rate", str(RATE), "--bind"]
LEAD_IN = 3  # seconds of silence, while the program starts


@dataclass
class Run:
    """Each vowel message with its `received_at`."""

    messages: list[dict[str, Any]] = field(default_factory=list)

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
    run.messages = [m for m in run.messages if m["decided_at"] > LEAD_IN]
    for message in run.messages:
        message["sounded_at"] = written[round(100 * in_blocks(message["decided_at"])) - 1]
    return run


def through_microphone(command: list[str], speech: np.ndarray) -> Run:
    """`sounded_at` is when a second recorder, with a 2 ms buffer, got the deciding sample."""
    run, chunks, arrivals = Run(), [], []
    with VirtualMic() as mic, tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        soundfile.write(path := Path(folder) / "speech.wav", speech, RATE)
        _, subscriber = stack.enter_context(publishing(command, env=mic.env))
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
        mic.play(path)
        receive_until(time.time() + len(speech) / RATE + 1, subscriber, run)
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


def _stages(run: Run) -> dict[str, np.ndarray]:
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


@table(
    "ms, median and p95 | rtfront | Praat relay | ratio | a relay that computes nothing", timed=True
)
def to_a_subscriber(seconds: int = 8) -> Rows:
    speech = sentences()[: seconds * RATE]
    for load, count in {"idle machine": 0, "all cores busy": psutil.cpu_count() or 1}.items():
        with busy_cores(count):
            commands = [*RTFRONT, *FROM_STDIN], PEER, [*PEER, "--empty"]
            runs = [through_stdin(command, speech) for command in commands]
        taken = [np.percentile(r.milliseconds("sounded_at", "received_at"), [50, 95]) for r in runs]
        ours, praat, empty = ("{:.2f}, {:.2f}".format(*ms) for ms in taken)
        yield [load, ours, praat, f"{taken[1][0] / taken[0][0]:.1f}x", empty]


@table("road | stage | p50, ms | p95 | most", timed=True)
def stages(seconds: int = 8) -> Rows:
    speech = sentences()[: seconds * RATE]
    for road, run in {
        "stdin": through_stdin([*TIMED, *FROM_STDIN], speech),
        "microphone": through_microphone([*TIMED, "live", "--bind"], speech),
    }.items():
        for stage, taken in _stages(run).items():
            yield [road, stage, *(f"{ms:.3f}" for ms in np.percentile(taken, [50, 95, 100]))]
