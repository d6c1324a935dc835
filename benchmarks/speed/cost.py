"""CPU time and memory, through Python and through the command line."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import psutil
import soundfile
from scipy import signal

import rtfront
from benchmarks.speed import peers
from models.corpora import RATE
from rtfront.analysis.formants.features import describe
from rtfront.analysis.formants.model import WINDOW, load_model

RTFRONT = [sys.executable, "-m", "rtfront"]
PEER = [sys.executable, "-m", "benchmarks.speed.peers"]


@dataclass(frozen=True)
class Result:
    """Less is better."""

    job: str
    unit: str
    ours: float
    peer: str
    theirs: float


def quickest(
    job: Callable[[], object], runs: int = 5, clock: Callable[[], float] = time.process_time
) -> float:
    def once() -> float:
        started = clock()
        job()
        return clock() - started

    return min(once() for _ in range(runs))


def stream(blocks: list[np.ndarray], rate: int) -> None:
    front_end = rtfront.FrontEnd(rate)
    for block in blocks:
        front_end.push(block)


def cut(samples: np.ndarray, size: int) -> list[np.ndarray]:
    return [samples[at : at + size] for at in range(0, len(samples), size)]


def streaming(speech: np.ndarray) -> Iterator[Result]:
    """silero-vad only takes 16 kHz mono in 32 ms blocks, so that is its figure in every row."""
    per_second = 1000 * RATE / len(speech)
    theirs = quickest(peers.silero(speech)) * per_second
    for rate, channels in [(16000, 1), (16000, 2), (44100, 1), (44100, 2), (48000, 1), (48000, 2)]:
        sound = signal.resample_poly(speech, rate, RATE).astype(np.float32)
        sound = np.column_stack([sound, sound / 2]) if channels == 2 else sound
        for ms in (1, 10, 32, 100):
            ours = quickest(partial(stream, cut(sound, rate * ms // 1000), rate), 3) * per_second
            name = f"stream, {rate / 1000:g} kHz {'stereo' if channels == 2 else 'mono'}, {ms} ms"
            yield Result(name, "ms/s", ours, "silero-vad", theirs)


def whole_sounds(speech: np.ndarray) -> Iterator[Result]:
    for seconds, rate in [(1, RATE), (60, RATE), (60, 48000)]:
        sound = signal.resample_poly(speech[: seconds * RATE], rate, RATE).astype(np.float32)
        ours = quickest(partial(rtfront.analyze, sound, rate))
        theirs = quickest(partial(peers.praat, sound, rate), 3)
        name, scale = f"`analyze`, {seconds} s at {rate // 1000} kHz", 1000 * rate / len(sound)
        yield Result(name, "ms/s", ours * scale, "Praat", theirs * scale)


def segments(speech: np.ndarray) -> Iterator[Result]:
    starts = [round(mark.onset * RATE) for mark in rtfront.analyze(speech, RATE) if mark.onset]

    def microseconds(measure: Callable[[np.ndarray, int], object], cuts: list[np.ndarray]) -> float:
        return 1e6 * quickest(lambda: [measure(sound, RATE) for sound in cuts]) / len(cuts)

    for ms, count in [(30, 100), (60, 100), (2000, 10)]:
        cuts = [speech[start : start + ms * RATE // 1000] for start in starts[:count]]
        ours, theirs = (
            microseconds(f, cuts) for f in (rtfront.estimate_formants, peers.praat_formants)
        )
        yield Result(f"`estimate_formants`, {ms} ms", "µs", ours, "Praat", theirs)


def networks(speech: np.ndarray) -> Iterator[Result]:
    def microseconds_a_frame(detector: str) -> float:
        # Nothing fires, so that no formants are measured.
        job = partial(rtfront.analyze, speech, RATE, detector=detector, sensitivity=1e-9)
        return 1e4 * quickest(job) * RATE / len(speech)

    rest = microseconds_a_frame("paper")
    yield Result("a frame, without the cue network", "µs", rest, "", 0)
    yield Result("the cue network, a frame", "µs", microseconds_a_frame("learned") - rest, "", 0)
    for count in (1, 32):
        job = partial(
            load_model().run, *describe(speech[RATE:][: count * WINDOW].reshape(count, -1))
        )
        each = 1e6 * quickest(job, 300, time.perf_counter) / count
        yield Result(f"the formant network, each of {count}", "µs", each, "", 0)


def run(command: list[str]) -> tuple[float, float]:
    """Seconds from start to exit, and the most megabytes that were resident."""
    started, most = time.perf_counter(), 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            most = max(most, process.memory_info().rss)
        time.sleep(0.002)
    if process.returncode:
        raise RuntimeError(f"{command} failed")
    return time.perf_counter() - started, most / 2**20


def commands(speech: np.ndarray) -> Iterator[Result]:
    def best(command: list[str], runs: int = 5) -> tuple[float, float]:
        return min(run(command) for _ in range(runs))

    theirs = best([sys.executable, "-c", "import parselmouth"])[0]
    for name, command in {
        "`import rtfront`": [sys.executable, "-c", "import rtfront"],
        "and a first `FrontEnd`": [sys.executable, "-c", "import rtfront; rtfront.FrontEnd(16000)"],
        "`rtfront --help`": [*RTFRONT, "--help"],
    }.items():
        yield Result(name, "s", best(command)[0], "`import parselmouth`", theirs)
    with tempfile.TemporaryDirectory() as folder:
        for name, seconds in {"1 s": 1, "6 min": 360, "1 h": 3600}.items():
            path = str(Path(folder) / f"{seconds}.wav")
            soundfile.write(path, np.resize(speech, seconds * RATE), RATE)
            ours = best([*RTFRONT, "analyze", path], 3)
            praat = best([*PEER, path], 3 if seconds == 1 else 1)
            for unit, mine, other in zip(("s", "MB"), ours, praat, strict=True):
                yield Result(f"`rtfront analyze`, {name}", unit, mine, "Praat script", other)


def many_streams(speech: np.ndarray) -> Iterator[Result]:
    count, sound = 200, speech[: 10 * RATE]
    before = psutil.Process().memory_info().rss
    front_ends = [rtfront.FrontEnd(RATE) for _ in range(count)]
    sounds = [cut(speech[n * 997 :][: len(sound)], 512) for n in range(count)]

    def take_turns() -> None:
        for blocks in zip(*sounds, strict=True):
            for front_end, block in zip(front_ends, blocks, strict=True):
                front_end.push(block)

    ours, theirs = quickest(take_turns, 1) / count, quickest(peers.silero(sound))
    yield Result("each of 200 streams, 32 ms", "ms/s", 100 * ours, "silero-vad", 100 * theirs)
    # The blocks are views, which cost about as much as the streams do.
    added = psutil.Process().memory_info().rss - before
    yield Result("each of 200 streams", "MB", added / count / 2**20, "", 0)

    long = np.tile(speech, 10)
    for name, size in {"whole sounds": len(long), "1 s blocks": RATE, "32 ms blocks": 512}.items():
        one, two = (
            quickest(partial(in_threads, n, cut(long, size)), 3, time.perf_counter) for n in (1, 2)
        )
        yield Result(f"two threads, {name}", "s", two, "one thread", one)


def in_threads(threads: int, blocks: list[np.ndarray]) -> None:
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(stream, [blocks] * 2, [RATE] * 2))
