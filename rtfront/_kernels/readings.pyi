import numpy as np

FIELDS: tuple[str, ...]
UNCERTAINTY: int
BANDWIDTH: int
CHANGE: int
VOICED: int
DETAILS: int

def readings(
    formants: np.ndarray, details: np.ndarray, voice: np.ndarray, seconds: float, highest: float
) -> list[list[float | None]]: ...
