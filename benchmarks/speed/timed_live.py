"""`rtfront` with a stopwatch on each stage of a landmark. Each vowel message gets the readings."""

import json
import time
from collections.abc import Callable
from typing import Any

from rtfront import cli
from rtfront.analysis.formants import features_2, model
from rtfront.edges.messages import encoder

readings: dict[str, float] = {}


def timed(stage: str, function: Callable[..., Any]) -> Callable[..., Any]:
    def wrapper(*arguments: Any) -> Any:
        started = time.perf_counter()
        result = function(*arguments)
        readings[stage] = time.perf_counter() - started
        return result

    return wrapper


def with_readings(encode: Callable[..., bytes]) -> Callable[..., bytes]:
    return lambda *event: b'%b,"stages":%b}' % (encode(*event)[:-1], json.dumps(readings).encode())


if __name__ == "__main__":
    features_2.describe = timed("features", features_2.describe)
    vars(encoder)["encode"] = timed("encoding", encoder.encode)
    model.FormantModel.run = timed("network", model.FormantModel.run)  # type: ignore[method-assign]
    vars(encoder)["encode"] = with_readings(encoder.encode)
    cli.main()
