"""Measures vowels that the caller has already cut out."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from rtfront._kernels.pooling import pool
from rtfront._kernels.readings import readings
from rtfront._kernels.records import RecordBuilder
from rtfront.analysis.events import Formants
from rtfront.analysis.formants.model import (
    BATCH,
    USABLE_BAND,
    FormantModel,
    ModelPath,
    Outputs,
    load_model,
)
from rtfront.analysis.formants.segments import check_sound, described, join, prepare, window_length
from rtfront.analysis.sound.resampling import RATE
from rtfront.analysis.sound.samples import check_rate
from rtfront.errors import InputError

_FORMANTS = RecordBuilder(Formants)


def estimate_formants(
    samples: ArrayLike, sample_rate: int, *, model: ModelPath | None = None
) -> Formants:
    """Measures one vowel of 20 ms or longer. A long one gets its mean from end to end.

    `samples` is (frames,) or (frames, channels), float in ±1 or integer PCM. `model` is a file
    that `adapt` wrote. Raises `InputError` if the segment is too short, silent, a pure tone or
    not finite.
    """
    rate, network = check_rate(sample_rate), load_model(model)
    return _measure(network, prepare(samples, rate), rate)


def estimate_many(
    segments: Iterable[ArrayLike], sample_rate: int, *, model: ModelPath | None = None
) -> list[Formants | InputError]:
    """What `estimate_formants` returns or raises for each, from fewer calls of the network."""
    rate, network = check_rate(sample_rate), load_model(model)
    results: dict[int, Formants | InputError] = {}
    waiting: dict[int, tuple[Outputs, int]] = {}  # described windows, and the segment's length
    queued = 0

    def run_waiting() -> None:
        formants, details, voice = network.run(*join([part for part, _ in waiting.values()]))
        rows = slice(0, 0)
        for index, (part, length) in waiting.items():
            rows = slice(rows.stop, rows.stop + len(part[0]))
            try:
                results[index] = _read((formants[rows], details[rows], voice[rows]), length, rate)
            except InputError as error:
                results[index] = error
        waiting.clear()

    for index, samples in enumerate(segments):
        try:
            sound = prepare(samples, rate)
            if len(sound) > RATE:  # it fills a call by itself
                results[index] = _measure(network, sound, rate)
                continue
        except InputError as error:
            results[index] = error
            continue
        windows = join(list(described(network, sound)))
        waiting[index] = windows, len(sound)
        queued += len(windows[0])
        if queued >= BATCH:
            run_waiting()
            queued = 0
    if waiting:
        run_waiting()
    return [results[index] for index in range(len(results))]


def _measure(network: FormantModel, sound: np.ndarray, sample_rate: int) -> Formants:
    outputs = join([network.run(*batch) for batch in described(network, sound)])
    return _read(outputs, len(sound), sample_rate)


def _read(outputs: Outputs, length: int, sample_rate: int) -> Formants:
    check_sound(outputs[2])
    window, hops = window_length(length), len(outputs[0]) - 1
    if hops:
        outputs = pool(*outputs, (length / window - 1) / hops)
    return _FORMANTS(*readings(*outputs, window / RATE, USABLE_BAND * sample_rate)[0])
