from collections.abc import Callable

import numpy as np

from rtfront._kernels.stream import Fired, Stream
from rtfront.analysis.events import Event, TrackPoint, VowelEnd

POINT_FIELDS: tuple[str, ...]
END_FIELDS: tuple[str, ...]

class VowelFollower:
    def __init__(
        self,
        stream: Stream,
        rows: np.ndarray,
        first: int,
        lag: int,
        make_point: Callable[..., TrackPoint],
        make_end: Callable[..., VowelEnd],
    ) -> None: ...
    def begin(self, fired: Fired) -> list[Event]: ...
    def advance(self) -> list[Event]: ...
    def finish(self) -> list[Event]: ...
