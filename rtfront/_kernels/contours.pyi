import numpy as np

from rtfront._kernels.stream import Stream

ROWS_KEPT: int
ROW_FIELDS: tuple[str, ...]
WARM_UP: int

class ContourTracker:
    rows: np.ndarray
    count: int
    def __init__(
        self,
        stream: Stream,
        *,
        first: int,
        weights: np.ndarray,
        feature_weights: np.ndarray,
        least_resonant: float,
        least_voiced: float,
        least_voiced_alone: float,
        drift: float,
        leap: float,
        highest: float,
        window: int,
        spacing: int,
    ) -> None: ...
    def warm_up(self, sound: np.ndarray) -> None: ...
    def listen(self, sound: np.ndarray) -> tuple[list[int], np.ndarray | None]: ...
    def follow(self, formants: np.ndarray, details: np.ndarray, voice: np.ndarray) -> None: ...
