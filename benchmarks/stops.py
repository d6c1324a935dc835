"""Scores `estimate_stop` against people's marks."""

import csv
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import signal

import rtfront
from benchmarks.tables import Rows, table
from models import acoustics, corpora
from models.acoustics import Rng
from models.corpora import NUCLEI, RATE


class Marked(NamedTuple):
    samples: np.ndarray
    release: float
    voicing: float


def sentences(following: frozenset[str]) -> Iterator[Marked]:
    for utterance in corpora.timit():
        samples = corpora.read(utterance.path)
        for (start, end, label), after in pairwise(utterance.phones):
            if label in ("p", "t", "k") and after[2] in following:
                yield Marked(samples, start, end)


@cache
def laboratory() -> list[Marked]:
    folder = corpora.data_folder() / "stops"
    with (folder / "stops.csv").open(encoding="utf-8") as file:
        return [
            Marked(corpora.read(folder / row["file"]), float(row["release"]), float(row["voicing"]))
            for row in csv.DictReader(file)
        ]


def timed(rng: Rng, stop: Marked) -> rtfront.Stop:
    start, end = stop.release - rng.uniform(0.02, 0.06), stop.voicing + rng.uniform(-0.01, 0.02)
    return rtfront.estimate_stop(stop.samples, RATE, max(start, 0), end)


def over_10_ms(errors: np.ndarray) -> float:
    """In percent, with those that were not told."""
    return float(100 * np.mean(~(np.abs(errors) <= 0.01)))


@table("stops | count | `lag` over 10 ms off, % | `release` | median error of `lag`, ms | its size")
def lags() -> Rows:
    clean, noises = list(sentences(NUCLEI)), corpora.noises("test")
    noisy = [
        stop._replace(samples=acoustics.mix(stop.samples, noises[n % len(noises)], 20))
        for n, stop in enumerate(clean)
    ]
    for name, stops in {
        "TIMIT": clean,
        "TIMIT, noise at 20 dB": noisy,
        "TIMIT, before [l] and [r]": list(sentences(frozenset("lr"))),
        "laboratory": laboratory(),
    }.items():
        rng = np.random.default_rng(0)
        found = np.array([(s.lag, s.release) for s in (timed(rng, x) for x in stops)], float)
        errors = found - [(stop.voicing - stop.release, stop.release) for stop in stops]
        lag = 1000 * errors[:, 0]
        medians = round(np.nanmedian(lag)), round(np.nanmedian(np.abs(lag)))
        yield [name, len(stops), *map(over_10_ms, errors.T), *medians]


def prevoiced(rng: Rng, stop: Marked, lead: float) -> Marked:
    release, length = round(stop.release * RATE), round(lead * RATE)
    vowel = stop.samples[round((stop.voicing + 0.02) * RATE) :][: RATE // 10]
    murmur = signal.sosfiltfilt(signal.butter(3, 300, fs=RATE, output="sos"), vowel)
    murmur = np.r_[murmur[::-1], murmur][-length:] / acoustics.rms(murmur) * acoustics.rms(vowel)
    samples = stop.samples.copy()
    samples[: release - 16] = rng.normal(0, acoustics.rms(vowel) / 300, release - 16)
    samples[release - length : release] += murmur * 10 ** (-rng.uniform(10, 20) / 20)
    return stop._replace(samples=samples)


@table("stops | count | given a lead, % | `lead` over 10 ms off, %")
def leads() -> Rows:
    """Prevoicing has no public marks, so a murmur of 40 to 150 ms, cut from the low band of the
    same recording's vowel and 10 to 20 dB below it, takes the place of the tutorial's closures.
    """
    rng = np.random.default_rng(0)
    short = [stop for stop in laboratory() if stop.voicing - stop.release < 0.03]
    wanted = rng.uniform(0.04, 0.15, len(short))
    spliced = [prevoiced(rng, stop, lead) for stop, lead in zip(short, wanted, strict=True)]
    for name, stops, truth in (
        ("with a murmur", spliced, wanted),
        ("TIMIT's [p t k]", list(sentences(NUCLEI)), 0),
    ):
        found = np.array([timed(rng, stop).lead or 0 for stop in stops])
        yield [name, len(stops), float(100 * np.mean(found > 0)), over_10_ms(found - truth)]
