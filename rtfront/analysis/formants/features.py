"""The versions of what the formant network sees of a window. A model's file names its own.

Users keep adapted models, and those hold a core that was trained on these very numbers. To change
them, add a version and go on computing the old one.
"""

from importlib import import_module
from typing import Protocol, cast

import numpy as np

FEATURE_VERSIONS = ("1", "2")
FEATURE_VERSION = "2"  # that new models are trained on


class Extractor(Protocol):
    FEATURES: int
    DECIDES_VOICING: bool  # or else the formant network does

    def describe(
        self, windows: np.ndarray, pitches: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Features, poles and voice of each window at 16 kHz."""


def extractor(version: str) -> Extractor:
    """Only the version that is used is loaded."""
    return cast("Extractor", import_module(f"{__name__}_{version}"))
