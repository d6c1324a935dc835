"""Version 1 of the features. Users' adapted models rely on them, so change no number here.

| features | |
|---|---|
| 0-299 | 30 cepstral coefficients for each LPC order from 8 to 17 |
| 300-349 | the DCT of the log spectrum of frames one pitch period long |
| 350-394 | a spectrum below 1.7 kHz that is fine enough to show harmonics |
| 395-426 | the spectrum below 5 kHz of what repeats after a period, which leaves out noise |
| 427-431 | F0, aperiodicity, the window's length, the sharpness of the pulses, the rise in level |
"""

import numpy as np

from rtfront._kernels.features_1 import FEATURES, Analyzer
from rtfront.analysis.formants.lanes import LANES, flattened, lane_tables, low_pass
from rtfront.analysis.sound.resampling import RATE

__all__ = ["DECIDES_VOICING", "FEATURES", "PAPER_FEATURES", "describe"]

PAPER_FEATURES = 350
DECIDES_VOICING = False


def _analyzer() -> Analyzer:
    bins, taps = np.arange(64), np.arange(-32, 33)
    # Pitch is clearest in the lowest harmonics, once rumble and hum are gone.
    rumble = low_pass(taps, 1e-3, 33, 3)
    pitch_band = low_pass(taps, 700 / 4000, 7, 3)
    dct = np.cos(np.pi * (bins[:, None] + 0.5) * bins / 64) / 64
    waves = np.exp(2j * np.pi * np.outer(np.arange(128), 250 + 150 * bins[:32]) / RATE)
    tables = {
        "pitch_band": pitch_band / pitch_band.sum() - rumble / rumble.sum(),
        "lag_window": np.cos(np.pi / 2 * np.arange(128) / 128) ** 2,
        "harmonic_cosines": np.cos(2 * np.pi * np.outer(np.arange(162), 80 + 36 * bins) / 8000),
        "period_cosines": np.cos(np.pi * np.outer(np.arange(320), bins + 0.5) / 64),
        "repeat_waves": np.hstack([waves.real, waves.imag]) * np.hanning(128)[:, None],
        "dct": dct,
    }
    return Analyzer(lanes=LANES, **flattened(lane_tables() | tables))


_describe = _analyzer().describe


def describe(
    windows: np.ndarray, pitches: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """This version finds F0 in its own way, so it has no use for `pitches`."""
    return _describe(windows)
