"""Howitt's study: which contour has a peak in each vowel, and where in the vowel it falls."""

import dataclasses
from collections.abc import Callable, Sequence

import numpy as np
from scipy import ndimage, signal

from benchmarks.landmarks.scores import in_blocks
from benchmarks.tables import Rows, table
from models import corpora
from models.corpora import NUCLEI, RATE
from models.landmarks.listening import BAND_ONLY, Heard, frame_times, listen
from models.landmarks.scoring import Tally
from models.landmarks.speech import Speech, load
from rtfront.analysis.events import Formants
from rtfront.analysis.formants.model import WINDOW, load_model
from rtfront.analysis.landmarks import detectors, filters

BANDS = [(300, 900), (200, 900), (400, 900), (300, 700), (300, 1100), (300, 2000), (100, 4000)]


def contours(samples: np.ndarray) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """The times of the frames, and each contour. F1 is rtfront's own estimate."""
    band = listen(samples).frames["band"]
    times = frame_times(len(band), BAND_ONLY.delay)
    places = np.round(times * RATE).astype(int)[:, None] + np.arange(WINDOW) - WINDOW // 2
    windows = samples[np.clip(places, 0, len(samples) - 1)]
    f1 = np.array([Formants(*row).f1 or 0 for row in load_model().measure(windows, RATE)])
    # The power at F1 under 6 ms windows, too short to resolve harmonics, averaged over 15 ms.
    short = windows[:, WINDOW // 2 - 160 + 16 * np.arange(15)[:, None] + np.arange(96)]
    probe = np.hamming(96) * np.exp(-2j * np.pi * f1[:, None] * np.arange(96) / RATE)
    power = np.mean(np.abs(np.einsum("fws,fs->fw", short, probe)) ** 2, axis=1)
    amplitude, frequency = ndimage.convolve1d([10 * np.log10(power + 1e-20), f1], [0.25, 0.5, 0.25])
    return times, {"300–900 Hz": band, "F1's amplitude": amplitude, "F1's frequency": frequency}


@table("contour | vowels with a peak, % | its place in the vowel, %: p25 | p50 | p75")
def peaks_in_vowels() -> Rows:
    """For each contour, the share of vowels with a peak, and the quartiles of its place in them.

    A peak is any local maximum of the smoothed contour. Howitt found 96.2%, 94.2% and 89.1%.
    """
    places: dict[str, list[float]] = {}
    for speech in map(load, corpora.timit()):
        times, named = contours(speech.samples)
        for name, contour in named.items():
            peaks = signal.find_peaks(contour)[0]
            for start, end, label in speech.phones:
                if label in NUCLEI:
                    inside = peaks[(start <= times[peaks]) & (times[peaks] < end)]
                    time = times[max(inside, key=contour.item)] if len(inside) else np.nan
                    places.setdefault(name, []).append(100 * (time - start) / (end - start))
    for name, found in places.items():
        quartiles = np.nanpercentile(found, [25, 50, 75])
        yield [name, 100 * np.isfinite(found).mean(), *(round(q) for q in quartiles)]


def tally_of(
    detector: detectors.Detector,
    sentences: Sequence[Speech],
    fires: Callable[[Heard], np.ndarray] = lambda heard: heard.confidence >= 0.5,
) -> Tally:
    tally = Tally()
    for speech in sentences:
        heard = listen(speech.samples, detector)
        fired = fires(heard)
        tally.add(
            speech.phones,
            zip(heard.times[fired], map(in_blocks, heard.decided_at[fired]), strict=True),
        )
    return tally


@table("band, Hz | strict % | lenient %")
def band_edges() -> Rows:
    """The paper's detector, not trained again, on other bands."""
    sentences = list(map(load, corpora.timit()))
    for low, high in BANDS:
        poles = filters.band_poles((low, high))
        tally = tally_of(dataclasses.replace(detectors.shipped("paper"), poles=poles), sentences)
        yield [f"{low}–{high}", tally.strict, tally.lenient]
