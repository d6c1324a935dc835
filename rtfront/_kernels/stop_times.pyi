import numpy as np

BEFORE: int
AFTER: int

def stop_times(sound: np.ndarray, start: int, end: int) -> list[int | None]: ...
