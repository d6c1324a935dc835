"""The formant network: the core, and then the adapter."""

from functools import cache
from pathlib import Path

import numpy as np
import onnx
import torch

from models.cache import stage
from models.formants import examples, training
from models.formants.examples import Examples, one_round
from models.formants.export import export
from models.formants.network import Core, to_hertz, whitening
from models.formants.training import Lesson
from models.provenance import Run
from rtfront.analysis.formants import adapter

_COMPONENTS, _FIRST, _SECOND = 208, (192, 160, 128), (128, 128)
# Noise and odd voices make the large errors, so only the second attends to clear, real speech.
LESSONS = (
    Lesson(steps=42000, rate=0.01, draws=(1, 1, 1, 2), precision=0, blur=(0.15, 0.6, 1.8, 0.6)),
    Lesson(steps=4000, rate=0.003, draws=(1, 2, 3, 5), precision=3, blur=(0.1, 0.3, 1.2, 0.3)),
)
_ROUNDS = 9  # of examples, each about 380,000
_ADAPTER_WINDOWS = 15000  # of each domain


def formants(run: Run, vtr: Path | None = None) -> onnx.ModelProto:
    core, sample = _trained(LESSONS, run, vtr), one_round("train", run, 0, vtr)
    training.calibrate(core, one_round("tune", run, 0, None))
    # The adapter sees every domain equally, and is never told which a window is from.
    rng = np.random.default_rng(run.seed)
    domains = (np.flatnonzero(sample["domain"] == d) for d in np.unique(sample["domain"]))
    rows = np.concatenate([rng.choice(domain, _ADAPTER_WINDOWS) for domain in domains])
    sample = {name: values[rows] for name, values in sample.items()}
    found = to_hertz(core.infer(sample)[0]).numpy()
    unchanged = adapter.identity(len(core.mean))
    return export(core, adapter.fit(unchanged, sample["features"], found, sample["formants"]))


@stage
def _trained(lessons: tuple[Lesson, ...], run: Run, vtr: Path | None) -> Core:
    *earlier, lesson = lessons
    core = _trained(tuple(earlier), run, vtr) if earlier else _beginner(run, vtr)
    training.train(core, _whitened(run, vtr), lesson, run.scale, [run.seed, len(lessons)])
    return core


def _beginner(run: Run, vtr: Path | None) -> Core:
    torch.manual_seed(run.seed)
    sample = one_round("train", run, 0, vtr)["features"]
    return Core(*whitening(sample, _COMPONENTS), _FIRST, _SECOND)


@cache
def _whitened(run: Run, vtr: Path | None) -> Examples:
    core, rounds = _beginner(run, vtr), (one_round("train", run, n, vtr) for n in range(_ROUNDS))
    return examples.join(
        one | {"features": core.whiten(one["features"]).half().numpy()} for one in rounds
    )
