from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rtfront.analysis.landmarks.detectors import Detector

FRAME_SAMPLES: int
FRAME_LEAD: int
FRAMES_KEPT: int
BAND_COUNT: int
TILE_SIZE: int
INPUT_COUNT: int
GROUP_SIZE: int
BYTE_ONE: int
ENERGY_RUN: int
FRAMES_WAITED: int
NOTABLE_PEAK: float
CUE_COUNT: int
TWO_THREADS: str
VOWEL_SIZES: dict[str, int]
HINDSIGHT_COUNT: int
FRAME_TYPE: np.dtype

class Fired(NamedTuple):
    onset: int
    peak: int
    settled: int
    confidence: float
    quality: tuple[float, ...] | None

class Stream:
    frames: np.ndarray
    windows: np.ndarray
    cues: np.ndarray
    def __init__(
        self,
        rate: int,
        channels: int,
        phases: np.ndarray,
        detector: Detector,
        threshold: float,
        width: int,
        origin: int = 0,
    ) -> None: ...
    def feed(self, block: np.ndarray, start: int, stop: int) -> tuple[int, list[Fired]]: ...
    def gather(self, block: object) -> bool: ...
    def likely_peaks(self) -> list[int]: ...
    def close(self) -> list[float]: ...
    @property
    def frame_count(self) -> int: ...
    @property
    def first_frame(self) -> int: ...
    @property
    def stop_frame(self) -> int: ...
    @property
    def length(self) -> int: ...
    @property
    def received(self) -> int: ...
    @property
    def rate(self) -> int: ...
    def centre(self, frame: int) -> int: ...
    def time(self, sample: int) -> float: ...
    def frame_time(self, frame: int) -> float: ...
    def heard(self, frame: int) -> float: ...
    def sound(self, start: int, stop: int) -> np.ndarray: ...
    def sound_around(self, frames: Sequence[int], width: int) -> np.ndarray: ...

def find_peaks(
    contour: np.ndarray, rise: float, fall: float, creep: float, plateau: int
) -> list[tuple[int, int, float, int]]: ...
