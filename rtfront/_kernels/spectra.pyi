import numpy as np

COLUMN_SAMPLES: int

def columns(sounds: np.ndarray) -> list[bytes]: ...
