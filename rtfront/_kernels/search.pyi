import numpy as np
from numpy.typing import ArrayLike

JOINT: int

class Graph:
    size: int
    width: int
    def __init__(
        self,
        columns: ArrayLike,
        marked: ArrayLike,
        sources: ArrayLike,
        targets: ArrayLike,
        weights: ArrayLike,
        stay: ArrayLike = 0,
    ) -> None: ...

class Search:
    frames: int
    best: int
    def __init__(self, graph: Graph, beam: float = ..., rivals: bool = True) -> None: ...
    def advance(self, rows: np.ndarray, until: int = ...) -> int: ...
    def allow_jumps(self, targets: list[int], weights: list[float]) -> None: ...
    def reached(self, first: int) -> list[tuple[int, float]]: ...
    def score(self, node: int) -> float: ...
    def path(self, node: int | None = None, since: int = 0) -> list[tuple[int, int, float]]: ...
    def forget(self, before: int) -> None: ...
