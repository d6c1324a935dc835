"""Runs the formant network in onnxruntime, with as little cost for each call as it allows."""

import os

import numpy as np

from rtfront._kernels.readings import DETAILS
from rtfront._kernels.segment import tabulate

# onnxruntime reads the variable once, as it loads. The call also works if it was loaded before.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

onnxruntime.disable_telemetry_events()

_MOST_BOUND = 4  # windows. For so few, handing arrays over costs a third as much as the network


class Session:
    """Any thread may use it."""

    def __init__(self, onnx_file: bytes) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.log_severity_level = 4  # failures are raised; don't print them too
        options.enable_cpu_mem_arena = False  # it is no faster, and threads would queue for it
        self._session = onnxruntime.InferenceSession(
            onnx_file, options, ["CPUExecutionProvider"], enable_fallback=False
        )
        self.metadata: dict[str, str] = self._session.get_modelmeta().custom_metadata_map
        # By their number of windows. A call is taken out while in use, so no two threads share one.
        self._idle: list[list[_BoundCall]] = [[] for _ in range(_MOST_BOUND + 1)]

    def outputs(
        self, names: tuple[str, ...], features: np.ndarray, poles: np.ndarray
    ) -> list[np.ndarray]:
        return self._session.run(names, {"features": features, "poles": tabulate(poles)})

    def formants_and_details(self, features: np.ndarray, poles: np.ndarray) -> list[np.ndarray]:
        if not 0 < len(features) <= _MOST_BOUND:
            return self.outputs(("formants", "details"), features, poles)
        idle = self._idle[len(features)]
        try:
            call = idle.pop()
        except IndexError:
            call = _BoundCall(self._session, features, poles)
        call.features[...] = features
        tabulate(poles, None, call.table)
        self._session.run_with_iobinding(call.binding)
        results = [call.formants.copy(), call.details.copy()]
        idle.append(call)
        return results


class _BoundCall:
    """Arrays that onnxruntime reads and writes in place, for as many windows as in the sample."""

    def __init__(
        self, session: onnxruntime.InferenceSession, features: np.ndarray, poles: np.ndarray
    ) -> None:
        self.features, self.table = features.copy(), tabulate(poles)
        self.formants, self.details = (np.empty((len(poles), n), np.float32) for n in (4, DETAILS))
        self.binding = session.io_binding()
        for bind, name, array in [
            (self.binding.bind_input, "features", self.features),
            (self.binding.bind_input, "poles", self.table),
            (self.binding.bind_output, "formants", self.formants),
            (self.binding.bind_output, "details", self.details),
        ]:
            bind(name, "cpu", 0, np.float32, array.shape, array.ctypes.data)
