import numpy as np

PHONE_SIZES: dict[str, int]
PHONE_LAG: int

class PhoneBranch:
    def __init__(
        self, frames: np.ndarray, first: int, weights: np.ndarray, columns: int
    ) -> None: ...
    def advance(self, frame_count: int) -> np.ndarray: ...
