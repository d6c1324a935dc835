import numpy as np

SHORTEST_WINDOW: int
LONGEST_WINDOW: int
CELLS: int
CELLS_A_NEPER: int
LOWEST_CELL: int

def tabulate(
    poles: np.ndarray, cells: np.ndarray | None = None, table: np.ndarray | None = None
) -> np.ndarray: ...
def is_tone(sound: np.ndarray, step: int) -> bool: ...
