import numpy as np

def align(
    matched: np.ndarray,
    missed: np.ndarray,
    steps: np.ndarray,
    depths: np.ndarray,
    word_ends: np.ndarray,
) -> np.ndarray: ...
