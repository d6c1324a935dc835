"""CPU time and memory, through Python and through the command line."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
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
from rtfront.analysis.formants.model import WINDOW, load_model

RTFRONT = [sys.executable, "-m", "rtfront"]
PEER = [sys.executable, "-m", "benchmarks.speed.peers"]
_WHOLE_SOUND = (rtfront.track, rtfront.analyze)
Jobs = Mapping[str, Callable[[], object]]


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


def side_by_side(*jobs: Callable[[], object], runs: int = 3) -> list[float]:
    """The jobs take turns, so that a change in the machine's pace reaches them all."""
    return np.min([[quickest(job, 1) for job in jobs] for _ in range(runs)], axis=0).tolist()


def stream(blocks: list[np.ndarray], rate: int) -> None:
    front_end = rtfront.FrontEnd(rate)
    for block in blocks:
        front_end.push(block)


def stream_events(blocks: list[np.ndarray], **wanted: bool) -> None:
    front_end = rtfront.FrontEnd(RATE)
    for block in blocks:
        front_end.push_events(block, **wanted)


def cut(samples: np.ndarray, size: int) -> list[np.ndarray]:
    return [samples[at : at + size] for at in range(0, len(samples), size)]


def streaming(speech: np.ndarray) -> Iterator[Result]:
    """silero-vad only takes 16 kHz mono in 32 ms blocks, so that is its figure in every row."""
    speech, jobs = speech[: 30 * RATE], {}
    for rate, channels in [(16000, 1), (48000, 2)]:
        sound = signal.resample_poly(speech, rate, RATE).astype(np.float32)
        sound = np.column_stack([sound, sound / 2]) if channels == 2 else sound
        for ms in (1, 10, 32):
            name = f"vowels, {rate // 1000} kHz {'stereo' if channels == 2 else 'mono'}, {ms} ms"
            jobs[name] = partial(stream, cut(sound, rate * ms // 1000), rate)
    jobs["vowels and consonants, 32 ms"] = partial(
        stream_events, cut(speech, 512), tracks=False, consonants=True
    )
    yield from _per_second(speech, jobs, {"silero-vad": partial(peers.Silero(), speech)})

    everything = partial(stream_events, tracks=True, consonants=True, frames=True)
    jobs = {f"every event, {ms} ms": partial(everything, cut(speech, 16 * ms)) for ms in (10, 32)}
    jobs["every event and spectra, 32 ms"] = partial(everything, cut(speech, 512), spectra=True)
    yield from _per_second(speech, jobs, {"Praat": partial(peers.praat, speech, RATE)})


def whole_sounds(speech: np.ndarray) -> Iterator[Result]:
    for seconds, rate in [(1, RATE), (60, RATE), (20, 48000)]:
        part = speech[: seconds * RATE]
        sound = signal.resample_poly(part, rate, RATE).astype(np.float32)
        what = f"{seconds} s at {rate // 1000} kHz"
        ours = {f"`{f.__name__}`, {what}": partial(f, sound, rate) for f in _WHOLE_SOUND}
        theirs = {"Praat": partial(peers.praat, sound, rate)}
        if seconds == 60:
            theirs["praatfan"] = partial(peers.praatfan, sound, rate)
        yield from _per_second(part, ours, theirs)
    long = np.tile(speech, 10)
    ours = {f"`{f.__name__}`, 10 min": partial(f, long, RATE) for f in _WHOLE_SOUND}
    for name, job in ours.items():
        yield Result(name, "ms/s", 1000 * quickest(job, 2) * RATE / len(long), "", 0)


def _per_second(speech: np.ndarray, ours: Jobs, theirs: Jobs) -> Iterator[Result]:
    jobs = {**ours, **theirs}
    times = 1000 * RATE / len(speech) * np.array(side_by_side(*jobs.values()))
    each = dict(zip(jobs, times.tolist(), strict=True))
    return (Result(job, "ms/s", each[job], peer, each[peer]) for job in ours for peer in theirs)


def segments(speech: np.ndarray) -> Iterator[Result]:
    starts = [round(mark.onset * RATE) for mark in rtfront.analyze(speech, RATE) if mark.onset]

    def each(measure: Callable[[np.ndarray, int], object], cuts: list[np.ndarray]) -> None:
        for sound in cuts:
            measure(sound, RATE)

    for ms, count in [(30, 100), (60, 100), (2000, 10)]:
        cuts = [speech[start : start + ms * RATE // 1000] for start in starts[:count]]
        jobs = (partial(each, f, cuts) for f in (rtfront.estimate_formants, peers.praat_formants))
        ours, theirs = (1e6 * seconds / len(cuts) for seconds in side_by_side(*jobs, runs=5))
        yield Result(f"`estimate_formants`, {ms} ms", "µs", ours, "Praat", theirs)


def networks(speech: np.ndarray) -> Iterator[Result]:
    def microseconds_a_frame(detector: str) -> float:
        # Nothing fires, so that no formants are measured.
        job = partial(rtfront.analyze, speech, RATE, detector=detector, sensitivity=1e-9)
        return 1e4 * quickest(job) * RATE / len(speech)

    rest = microseconds_a_frame("paper")
    yield Result("a frame, without the cue network", "µs", rest, "", 0)
    yield Result("the cue network, a frame", "µs", microseconds_a_frame("learned") - rest, "", 0)
    model = load_model()
    for count in (1, 32):
        windows = speech[RATE:][: count * WINDOW].reshape(count, -1)
        for name, job in {
            "F0 and the formant features": partial(model.describe, windows),
            "the formant network": partial(model.run, *model.describe(windows)),
        }.items():
            each = 1e6 * quickest(job, 300, time.perf_counter) / count
            yield Result(f"{name}, each of {count}", "µs", each, "", 0)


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
    def best(command: list[str], runs: int = 3) -> tuple[float, float]:
        return min(run(command) for _ in range(runs))

    theirs = best([sys.executable, "-c", "import parselmouth"])[0]
    for name, command in {
        "`import rtfront`": [sys.executable, "-c", "import rtfront"],
        "and a first `FrontEnd`": [sys.executable, "-c", "import rtfront; rtfront.FrontEnd(16000)"],
        "`rtfront --help`": [*RTFRONT, "--help"],
    }.items():
        yield Result(name, "s", best(command)[0], "`import parselmouth`", theirs)
    with tempfile.TemporaryDirectory() as folder:
        for name, seconds in {"1 s": 1, "6 min": 360}.items():
            path, runs = str(Path(folder) / f"{seconds}.wav"), 5 if seconds == 1 else 1
            soundfile.write(path, np.resize(speech, seconds * RATE), RATE)
            praat = best([*PEER, path], runs)
            for verb in ("analyze", "track"):
                ours = best([*RTFRONT, verb, path], runs)
                for unit, mine, other in zip(("s", "MB"), ours, praat, strict=True):
                    yield Result(f"`rtfront {verb}`, {name}", unit, mine, "Praat script", other)


def many_streams(speech: np.ndarray) -> Iterator[Result]:
    count, sound = 200, speech[: 10 * RATE]
    before = psutil.Process().memory_info().rss
    front_ends = [rtfront.FrontEnd(RATE) for _ in range(count)]
    sounds = [cut(speech[n * 997 :][: len(sound)], 512) for n in range(count)]

    def take_turns() -> None:
        for blocks in zip(*sounds, strict=True):
            for front_end, block in zip(front_ends, blocks, strict=True):
                front_end.push(block)

    ours, theirs = quickest(take_turns, 1) / count, quickest(partial(peers.Silero(), sound))
    yield Result("each of 200 streams, 32 ms", "ms/s", 100 * ours, "silero-vad", 100 * theirs)
    # The blocks are views, which cost about as much as the streams do.
    added = psutil.Process().memory_info().rss - before
    yield Result("each of 200 streams", "MB", added / count / 2**20, "", 0)

    long = np.tile(speech, 5)
    for name, size in {"whole sounds": len(long), "1 s blocks": RATE, "32 ms blocks": 512}.items():
        one, two = (
            quickest(partial(in_threads, n, cut(long, size)), 3, time.perf_counter) for n in (1, 2)
        )
        yield Result(f"two threads, {name}", "s", two, "one thread", one)


def in_threads(threads: int, blocks: list[np.ndarray]) -> None:
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(stream, [blocks] * 2, [RATE] * 2))
