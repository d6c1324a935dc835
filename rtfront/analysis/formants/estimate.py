"""Measures vowels that the caller has already cut out."""

from collections.abc import Iterable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from rtfront._kernels.pooling import pool
from rtfront._kernels.readings import FIELDS
from rtfront._kernels.records import RecordBuilder
from rtfront.analysis.events import Formants
from rtfront.analysis.formants.model import (
    BATCH,
    FormantModel,
    ModelPath,
    Outputs,
    Question,
    join,
    load_model,
    read,
)
from rtfront.analysis.formants.segments import check_sound, described, prepare, window_length
from rtfront.analysis.sound.resampling import RATE
from rtfront.analysis.sound.samples import check_rate
from rtfront.errors import InputError

_FORMANTS = RecordBuilder(Formants, *FIELDS)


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
    waiting: list[Question] = []

    def keep(
        index: int, length: int, formants: np.ndarray, details: np.ndarray, voice: np.ndarray
    ) -> None:
        try:
            results[index] = _read((formants, details, voice), length, rate)
        except InputError as error:
            results[index] = error

    for index, samples in enumerate(segments):
        try:
            sound = prepare(samples, rate)
            if len(sound) > RATE:  # it fills a call by itself
                results[index] = _measure(network, sound, rate)
                continue
        except InputError as error:
            results[index] = error
            continue
        waiting.append((join(list(described(network, sound))), partial(keep, index, len(sound))))
        if len(waiting) == BATCH:
            network.answer(waiting)
            waiting.clear()
    network.answer(waiting)
    return [results[index] for index in range(len(results))]


def _measure(network: FormantModel, sound: np.ndarray, sample_rate: int) -> Formants:
    outputs = join([network.run(*batch) for batch in described(network, sound)])
    return _read(outputs, len(sound), sample_rate)


def _read(outputs: Outputs, length: int, sample_rate: int) -> Formants:
    check_sound(outputs[2])
    window, hops = window_length(length), len(outputs[0]) - 1
    if hops:
        outputs = pool(*outputs, (length / window - 1) / hops)
    return _FORMANTS(*read(outputs, window, sample_rate)[0])
