from typing import Generic, TypeVar

import numpy as np

Record = TypeVar("Record")

class RecordBuilder(Generic[Record]):
    def __init__(self, kind: type[Record], *names: str) -> None: ...
    def __call__(self, *values: object) -> Record: ...
    def from_ring(self, ring: np.ndarray, first: int, stop: int) -> list[Record]: ...
