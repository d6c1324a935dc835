import numpy as np

class SpeechFollower:
    speaking: bool
    stop: int
    def __init__(
        self, frames: np.ndarray, first: int, *, likely: float, sure: float, lead: int, pause: int
    ) -> None: ...
    def advance(self, frame_count: int) -> list[tuple[bool, int, int]]: ...
