"""Loads the formant network and runs it on windows of sound."""

import os
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from rtfront._kernels.readings import DETAILS, readings
from rtfront.analysis.formants.features import EXTRACTORS, FEATURE_VERSION
from rtfront.analysis.resampling import RATE
from rtfront.errors import ModelError

# onnxruntime reads the variable once, as it loads. The call also works if it was loaded before.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

onnxruntime.disable_telemetry_events()

WINDOW = 800  # samples at 16 kHz that a landmark or a track point is measured on
SHIPPED = Path(__file__).parents[1] / "weights" / "formants.onnx"
# The format is the graph's inputs and outputs, and the names of the adapter's weights.
VERSIONS = {"rtfront.format": "1", "rtfront.features": FEATURE_VERSION}
BATCH = 64  # windows in one call, whose inputs then stay in the processor's cache
# Of the sample rate. Filters against aliasing leave nothing to measure above this.
USABLE_BAND = 0.47
_LARGEST_FILE = 64 << 20

ModelPath = str | os.PathLike[str]
Outputs = tuple[np.ndarray, np.ndarray, np.ndarray]
Row = list[Any]  # the fields of `Formants`, in order


class FormantModel:
    """A core and its adapter. It keeps no state, so streams and threads share one."""

    def __init__(self, onnx_file: bytes, name: str) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.log_severity_level = 4  # failures are raised; don't print them too
        options.enable_cpu_mem_arena = False  # it is no faster, and threads would queue for it
        try:
            self._session = onnxruntime.InferenceSession(
                onnx_file, options, ["CPUExecutionProvider"], enable_fallback=False
            )
        except Exception:  # onnxruntime's errors share no narrower class
            raise not_a_model(name) from None
        self._version(name, "rtfront.format", [VERSIONS["rtfront.format"]])
        features = self._version(name, "rtfront.features", list(EXTRACTORS))
        self.describe, self._tabulate = EXTRACTORS[features]
        self._check(name)

    def _version(self, name: str, key: str, known: list[str]) -> str:
        version = self._session.get_modelmeta().custom_metadata_map.get(key)
        if version is None:
            raise not_a_model(name)
        if version not in known:
            raise ModelError(
                f"{name} needs version {version!r} of {key}, but this rtfront has "
                f"{' and '.join(map(repr, known))}; upgrade rtfront, or run `rtfront adapt` again"
            )
        return version

    def _check(self, name: str) -> None:
        try:
            formants, details, _ = self.run(*self.describe(np.zeros((2, WINDOW), np.float32)))
        except Exception:
            raise not_a_model(name) from None
        for output, width in ((formants, 4), (details, DETAILS)):
            if output.shape != (2, width) or output.dtype != "f4" or not np.isfinite(output).all():
                raise not_a_model(name)

    def run(self, features: np.ndarray, poles: np.ndarray, voice: np.ndarray) -> Outputs:
        """From what `describe` gives to what `readings` takes: formants, details and voice."""
        inputs = {"features": features, "poles": self._tabulate(poles)}
        formants, details = self._session.run(("formants", "details"), inputs)
        return formants, details, voice

    def core(self, features: np.ndarray, poles: np.ndarray) -> np.ndarray:
        """The formants that go into the adapter."""
        return self._session.run(("core",), {"features": features, "poles": self._tabulate(poles)})[
            0
        ]

    def measure(self, windows: np.ndarray, sample_rate: int) -> list[Row]:
        """A row for each window at 16 kHz, of a sound that was recorded at `sample_rate`."""
        rows: list[Row] = []
        seconds, highest = windows.shape[1] / RATE, USABLE_BAND * sample_rate
        for at in range(0, len(windows), BATCH):
            rows += readings(*self.run(*self.describe(windows[at : at + BATCH])), seconds, highest)
        return rows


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
    return FormantModel(Path(path).read_bytes(), path)


def not_a_model(name: str) -> ModelError:
    return ModelError(
        f"{name} is not a formant model, or is damaged; make one with `rtfront adapt`"
    )
