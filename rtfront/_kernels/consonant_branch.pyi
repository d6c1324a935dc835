import numpy as np

CONSONANT_SIZES: dict[str, int]

class ConsonantBranch:
    def __init__(
        self, frames: np.ndarray, first: int, weights: np.ndarray, calibration: np.ndarray
    ) -> None: ...
    def advance(
        self, frame_count: int, least: float = 0
    ) -> list[tuple[float, int, int, int, float, list[float]]]: ...
