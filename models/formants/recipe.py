"""The formant network: a wide core, a small one that also imitates it, and then the adapter."""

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

TEACHER = Lesson((208, 384, 320, 256), (256, 256), steps=16000)
PUPIL = Lesson((208, 192, 160, 128), (128, 128), steps=40000)
_ROUNDS = 7  # of examples, each about 320,000
_ADAPTER_WINDOWS = 15000  # of each domain


def formants(run: Run, vtr: Path | None = None) -> onnx.ModelProto:
    core, sample = _pupil(run, vtr), one_round("train", run, 0, vtr)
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
def _teacher(run: Run, vtr: Path | None) -> Core:
    return _trained(TEACHER, run, vtr, None)


@stage
def _pupil(run: Run, vtr: Path | None) -> Core:
    return _trained(PUPIL, run, vtr, _teacher(run, vtr))


def _trained(lesson: Lesson, run: Run, vtr: Path | None, teacher: Core | None) -> Core:
    torch.manual_seed(run.seed)
    sample = one_round("train", run, 0, vtr)["features"]
    core = Core(*whitening(sample, lesson.first[0]), lesson.first[1:], lesson.second)

    def compact(number: int) -> Examples:
        one = one_round("train", run, number, vtr)
        taught = {"taught": training.opinions(teacher, one)} if teacher else {}
        return one | taught | {"features": core.whiten(one["features"]).half().numpy()}

    heard = examples.join(map(compact, range(_ROUNDS)))
    training.train(core, heard, max(round(run.scale * lesson.steps), 1), run.seed)
    return core
