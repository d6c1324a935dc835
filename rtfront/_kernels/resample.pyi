import numpy as np

def resample(
    padded: np.ndarray,
    phases: np.ndarray,
    rate_in: int,
    rate_out: int,
    out: np.ndarray,
    first: int = 0,
) -> None: ...
