from collections.abc import Sequence

import numpy as np

FEATURES: int

class Analyzer:
    def __init__(
        self,
        *,
        lanes: Sequence[tuple[int, int]],
        cepstral_lanes: Sequence[int],
        bands: np.ndarray,
        half_band: np.ndarray,
        envelope_cosines: np.ndarray,
        low_envelope_cosines: np.ndarray,
        harmonic_cosines: np.ndarray,
        repeat_waves: np.ndarray,
    ) -> None: ...
    def describe(
        self, windows: np.ndarray, pitches: np.ndarray | None
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]: ...
