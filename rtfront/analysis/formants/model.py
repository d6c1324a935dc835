"""Loads the formant network and runs it on windows of sound."""

import os
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from rtfront._kernels.readings import DETAILS, VOICED, readings
from rtfront.analysis.formants.features import FEATURE_VERSION, FEATURE_VERSIONS, extractor
from rtfront.analysis.formants.session import Session
from rtfront.analysis.sound.resampling import RATE
from rtfront.errors import ModelError

WINDOW = 800  # samples at 16 kHz that a landmark is measured on
SHIPPED = Path(__file__).parents[1] / "weights" / "formants.onnx"
# The format is the graph's inputs and outputs, and the names of the adapter's weights.
VERSIONS = {"rtfront.format": "1", "rtfront.features": FEATURE_VERSION}
BATCH = 64  # windows in one call, whose inputs then stay in the processor's cache
# Of the sample rate. Filters against aliasing leave nothing to measure above this.
USABLE_BAND = 0.47
_LARGEST_FILE = 64 << 20

ModelPath = str | os.PathLike[str]
Outputs = tuple[np.ndarray, np.ndarray, np.ndarray]
Row = list[Any]  # of `readings.FIELDS`
# What `describe` gave for some windows, and who is to be given the network's `Outputs` for them.
Question = tuple[Outputs, Callable[[np.ndarray, np.ndarray, np.ndarray], None]]


class FormantModel:
    """A core and its adapter. Streams and threads share one."""

    def __init__(self, onnx_file: bytes, name: str) -> None:
        try:
            self._session = Session(onnx_file)
        except Exception:  # onnxruntime's errors share no narrower class
            raise not_a_model(name) from None
        self._version(name, "rtfront.format", [VERSIONS["rtfront.format"]])
        features = extractor(self._version(name, "rtfront.features", FEATURE_VERSIONS))
        self.describe, self.feature_count = features.describe, features.FEATURES
        self._voice_decides = features.DECIDES_VOICING

    def _version(self, name: str, key: str, known: Sequence[str]) -> str:
        version = self._session.metadata.get(key)
        if version is None:
            raise not_a_model(name)
        if version not in known:
            raise ModelError(
                f"{name} needs version {version!r} of {key}, but this rtfront has "
                f"{' and '.join(map(repr, known))}; upgrade rtfront, or run `rtfront adapt` again"
            )
        return version

    def check(self, name: str) -> None:
        """Tries the graph, since a file from elsewhere may hold any."""
        try:
            formants, details, _ = self.run(*self.describe(np.zeros((3, WINDOW), np.float32)))
        except Exception:
            raise not_a_model(name) from None
        for output, width in ((formants, 4), (details, DETAILS)):
            if output.shape != (3, width) or output.dtype != "f4" or not np.isfinite(output).all():
                raise not_a_model(name)

    def run(self, features: np.ndarray, poles: np.ndarray, voice: np.ndarray) -> Outputs:
        """From what `describe` gives to what `readings` takes: formants, details and voice.

        Voice is F0, or 0 for none, and the level.
        """
        formants, details = self._session.formants_and_details(features, poles)
        if not self._voice_decides:
            voice[:, 0] *= details[:, VOICED] > 0
        return formants, details, voice

    def answer(self, questions: Sequence[Question]) -> None:
        """Runs the network on the windows of many at once, since each call has a cost."""
        if len(questions) == 1:
            described, reply = questions[0]
            reply(*self.run(*described))
            return
        first = windows = 0
        for count, (described, _) in enumerate(questions, 1):
            windows += len(described[0])
            if windows >= BATCH or count == len(questions):
                self._answer_at_once(questions[first:count])
                first, windows = count, 0

    def _answer_at_once(self, questions: Sequence[Question]) -> None:
        formants, details, voice = self.run(*join([described for described, _ in questions]))
        rows = slice(0, 0)
        for described, reply in questions:
            rows = slice(rows.stop, rows.stop + len(described[0]))
            reply(formants[rows], details[rows], voice[rows])

    def core(self, features: np.ndarray, poles: np.ndarray) -> np.ndarray:
        """The formants that go into the adapter."""
        return self._session.outputs(("core",), features, poles)[0]

    def measure(self, windows: np.ndarray, sample_rate: int) -> list[Row]:
        """A row for each window at 16 kHz, of a sound that was recorded at `sample_rate`."""
        rows: list[Row] = []
        for at in range(0, len(windows), BATCH):
            outputs = self.run(*self.describe(windows[at : at + BATCH]))
            rows += read(outputs, windows.shape[1], sample_rate)
        return rows


def read(outputs: Outputs, window: int, sample_rate: int) -> list[Row]:
    """A row for each window of so many samples, of a sound that was recorded at `sample_rate`."""
    return readings(*outputs, window / RATE, USABLE_BAND * sample_rate)


def join(parts: list[Outputs]) -> Outputs:
    if len(parts) == 1:
        return parts[0]
    first, second, third = map(np.concatenate, zip(*parts, strict=True))
    return first, second, third


def load_model(path: ModelPath | None = None) -> FormantModel:
    """The shipped model, or one that `adapt` wrote. A file is read again once it has changed."""
    if path is None:
        return _shipped()
    if not isinstance(path, str | os.PathLike):
        raise ModelError(f"the model is a {type(path).__name__}; give the path of an ONNX file")
    try:
        stat = os.stat(path)
        if not 0 < stat.st_size <= _LARGEST_FILE:
            raise not_a_model(os.fspath(path))
        return _load(os.fspath(path), stat.st_dev, stat.st_ino, stat.st_size, stat.st_mtime_ns)
    except OSError as error:
        raise ModelError(
            f"the model {path} can't be read: {error.strerror}; check the path"
        ) from None


@lru_cache(maxsize=1)
def _shipped() -> FormantModel:
    return FormantModel(SHIPPED.read_bytes(), str(SHIPPED))


@lru_cache(maxsize=8)
def _load(path: str, *_identity: int) -> FormantModel:
    model = FormantModel(Path(path).read_bytes(), path)
    model.check(path)
    return model


def not_a_model(name: str) -> ModelError:
    return ModelError(
        f"{name} is not a formant model, or is damaged; make one with `rtfront adapt`"
    )
