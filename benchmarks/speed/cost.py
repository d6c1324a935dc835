"""CPU time and memory, through Python and through the command line."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

import numpy as np
import psutil
import soundfile
from scipy import signal

import rtfront
from benchmarks.speed import peers
from benchmarks.tables import Rows, table
from models import corpora
from models.corpora import RATE
from rtfront.analysis.formants.model import WINDOW, load_model

RTFRONT = [sys.executable, "-m", "rtfront"]
PEER = [sys.executable, "-m", "benchmarks.speed.peers"]
_WHOLE_SOUND = (rtfront.track, rtfront.analyze)
Jobs = Mapping[str, Callable[[], object]]


@cache
def sentences() -> np.ndarray:
    """A minute by many speakers."""
    return np.concatenate([corpora.read(one.path) for one in corpora.timit()[3::4]])[: 60 * RATE]


def row(job: str, unit: str, ours: float, theirs: Mapping[str, float]) -> list[str]:
    """Less is better."""

    def rounded(value: float) -> str:
        return f"{float(f'{value:.3g}'):g}"

    others = "; ".join(f"{peer} {rounded(value)}" for peer, value in theirs.items())
    ratios = "; ".join(f"{value / ours:.1f}x" for value in theirs.values())
    return [job, f"{rounded(ours)} {unit}", others, ratios]


@table("job | rtfront | peer | ratio", timed=True)
def jobs() -> Rows:
    for rows in (whole_sounds, streaming, many_streams, segments):
        yield from rows(sentences())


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


def streaming(speech: np.ndarray) -> Rows:
    """silero-vad only takes 16 kHz mono in 32 ms blocks, so that is its figure in every row."""
    speech = speech[: 30 * RATE]
    everything = partial(stream_events, tracks=True, consonants=True, frames=True)
    ours = {
        f"a stream with every event, {ms} ms blocks": partial(everything, cut(speech, 16 * ms))
        for ms in (32, 10)
    }
    yield from _per_second(speech, ours, {"Praat": partial(peers.praat, speech, RATE)})

    wide = signal.resample_poly(speech, 3, 1).astype(np.float32)
    stereo = np.column_stack([wide, wide / 2])
    ours = {
        "a stream of vowels, 32 ms blocks": partial(stream, cut(speech, 512), RATE),
        "the same, 1 ms blocks": partial(stream, cut(speech, 16), RATE),
        "the same, 32 ms blocks of 48 kHz stereo": partial(stream, cut(stereo, 1536), 48000),
        "a stream of vowels and consonants, 32 ms blocks": partial(
            stream_events, cut(speech, 512), tracks=False, consonants=True
        ),
    }
    yield from _per_second(speech, ours, {"silero-vad": partial(peers.Silero(), speech)})


def whole_sounds(speech: np.ndarray) -> Rows:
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
        yield row(name, "ms/s", 1000 * quickest(job, 2) * RATE / len(long), {})


def _per_second(speech: np.ndarray, ours: Jobs, theirs: Jobs) -> Rows:
    both = {**ours, **theirs}
    times = 1000 * RATE / len(speech) * np.array(side_by_side(*both.values()))
    each = dict(zip(both, times.tolist(), strict=True))
    return (row(job, "ms/s", each[job], {peer: each[peer] for peer in theirs}) for job in ours)


def segments(speech: np.ndarray) -> Rows:
    starts = [round(mark.onset * RATE) for mark in rtfront.analyze(speech, RATE) if mark.onset]

    def each(measure: Callable[[np.ndarray, int], object], cuts: list[np.ndarray]) -> None:
        for sound in cuts:
            measure(sound, RATE)

    for ms, count in [(30, 100), (60, 100), (2000, 10)]:
        cuts = [speech[start : start + ms * RATE // 1000] for start in starts[:count]]
        both = (partial(each, f, cuts) for f in (rtfront.estimate_formants, peers.praat_formants))
        ours, theirs = (1e6 * seconds / len(cuts) for seconds in side_by_side(*both, runs=5))
        yield row(f"`estimate_formants`, {ms} ms", "µs", ours, {"Praat's formants": theirs})


@table("stage | µs", timed=True)
def stages() -> Rows:
    speech = sentences()

    def microseconds_a_frame(detector: str) -> float:
        # Nothing fires, so that no formants are measured.
        job = partial(rtfront.analyze, speech, RATE, detector=detector, sensitivity=1e-9)
        return 1e4 * quickest(job) * RATE / len(speech)

    rest = microseconds_a_frame("paper")
    yield ["a frame, without the landmark network", rest]
    yield ["the landmark network, a frame", microseconds_a_frame("learned") - rest]
    model = load_model()
    for count in (1, 32):
        windows = speech[RATE:][: count * WINDOW].reshape(count, -1)
        for name, job in {
            "F0 and the formant features": partial(model.describe, windows),
            "the formant network": partial(model.run, *model.describe(windows)),
        }.items():
            each = 1e6 * quickest(job, 300, time.perf_counter) / count
            yield [f"{name}, each of {count}", each]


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


@table("job | rtfront | Praat | ratio", timed=True)
def commands() -> Rows:
    with tempfile.TemporaryDirectory() as folder:
        for name, seconds in {"1 s": 1, "6 min": 360}.items():
            path, runs = str(Path(folder) / f"{seconds}.wav"), 5 if seconds == 1 else 1
            soundfile.write(path, np.resize(sentences(), seconds * RATE), RATE)
            praat = min(run([*PEER, path]) for _ in range(runs))
            for verb in ("analyze", "track"):
                ours = min(run([*RTFRONT, verb, path]) for _ in range(runs))
                cells = ("{:.2f} s, {:.0f} MB".format(*used) for used in (ours, praat))
                yield [f"`{verb}`, {name}", *cells, f"{praat[0] / ours[0]:.1f}x"]


def many_streams(speech: np.ndarray) -> Rows:
    count, sound = 200, speech[: 10 * RATE]
    front_ends = [rtfront.FrontEnd(RATE) for _ in range(count)]
    sounds = [cut(speech[n * 997 :][: len(sound)], 512) for n in range(count)]

    def take_turns() -> None:
        for blocks in zip(*sounds, strict=True):
            for front_end, block in zip(front_ends, blocks, strict=True):
                front_end.push(block)

    ours, theirs = quickest(take_turns, 1) / count, quickest(partial(peers.Silero(), sound))
    yield row("each of 200 streams of vowels", "ms/s", 100 * ours, {"silero-vad": 100 * theirs})

    long = np.tile(speech, 5)
    for name, size in {"whole sounds": len(long), "32 ms blocks": 512}.items():
        one, two = (
            quickest(partial(in_threads, n, cut(long, size)), 3, time.perf_counter) for n in (1, 2)
        )
        yield row(f"two threads, {name}", "s of wall time", two, {"one thread": one})


def in_threads(threads: int, blocks: list[np.ndarray]) -> None:
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(stream, [blocks] * 2, [RATE] * 2))
