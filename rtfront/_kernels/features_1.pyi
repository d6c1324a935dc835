from collections.abc import Sequence

import numpy as np

FEATURES: int

class Analyzer:
    def __init__(
        self,
        *,
        lanes: Sequence[tuple[int, int]],
        bands: np.ndarray,
        half_band: np.ndarray,
        pitch_band: np.ndarray,
        lag_window: np.ndarray,
        harmonic_cosines: np.ndarray,
        period_cosines: np.ndarray,
        repeat_waves: np.ndarray,
        dct: np.ndarray,
    ) -> None: ...
    def describe(self, windows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]: ...
