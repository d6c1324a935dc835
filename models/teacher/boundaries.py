"""Moves consonants' boundaries to where the sound changes, and splits stops at their bursts."""

import numpy as np
from scipy import fft

from models.corpora import RATE, Phone
from models.phones import AFFRICATES, FRICATIVES, NASALS, STOPS, UNRELEASED, Label, is_vowel
from rtfront.analysis.phones.table import PAUSE

STEP, SPECTRA_A_HOP = 0.005, 4  # seconds between spectra, and their number in the encoder's hop
BANDS, _WINDOW = 32, 160
_EDGES = 700 * np.expm1(np.linspace(np.log1p(60 / 700), np.log1p(7600 / 700), BANDS + 2))
_FILTERS = np.array(
    [np.interp(fft.rfftfreq(256, 1 / RATE), _EDGES[k : k + 3], [0, 1, 0]) for k in range(BANDS)],
    np.float32,
).T
_REACH = 5  # spectra that a boundary may move by
_BURST = 7.0  # dB of rise within 10 ms
_HIGH = _EDGES[1:-1] > 1200
_ABRUPT = {PAUSE, *STOPS, *FRICATIVES, *NASALS, *(stop + UNRELEASED for stop in STOPS)}


def spectra(samples: np.ndarray) -> np.ndarray:
    """Mel bands in dB below the loud parts. Row n is centred on (n + 0.5) * STEP."""
    hop = round(STEP * RATE)
    bright = np.pad(samples[1:] - 0.9 * samples[:-1], ((_WINDOW - hop) // 2, _WINDOW))
    pieces = np.lib.stride_tricks.sliding_window_view(bright, _WINDOW)[::hop]
    pieces = pieces[: len(samples) // hop] * np.hanning(_WINDOW).astype(np.float32)
    power = np.abs(fft.rfft(pieces, 256)) ** 2 @ _FILTERS
    loud = np.percentile(power.mean(axis=1), 95) + 1e-20
    return (10 * np.log10(power / loud + 3e-6)).astype(np.float16)


def sharpen(phones: list[Phone], spectrum: np.ndarray) -> list[Phone]:
    """A stop becomes its closure (t̚) and, if it has a burst, its release (t)."""
    decibels = spectrum.astype(np.float32)
    # The bursts of [p] and [k] are in a few bands only.
    power = 10 ** (decibels / 10)
    groups = np.array_split(np.flatnonzero(_HIGH), 3)
    high = 10 * np.log10(np.column_stack([power[:, group].sum(axis=1) for group in groups]))
    starts: list[int] = []
    labels, fixed, phones = [], set(), _without_false_pauses(phones)
    for at, (start, end, name) in enumerate(phones):
        assert isinstance(name, Label)
        first, stop = round(start / STEP), round(end / STEP)
        first = max(first, starts[-1] + 1) if starts else first
        if name not in STOPS and name not in AFFRICATES:
            starts.append(first)
            labels.append(name)
            continue
        before, after = (phones[i][2] if 0 <= i < len(phones) else PAUSE for i in (at - 1, at + 1))
        closure, release = name[0], name[-1]
        earliest = max(first - 4, starts[-1] + 1) if before == PAUSE and starts else first + 1
        burst, rise = _burst(high, earliest, stop - 4 if name in AFFRICATES else stop + 1)
        between_vowels = (is_vowel(before) or before == "ɹ") and is_vowel(after)
        if name in ("t", "d") and between_vowels and stop - first <= 8:
            parts = [(first, "r")]  # a flap
        elif (
            (rise > _BURST and (stop - burst > 2 or after not in _ABRUPT))
            or name in AFFRICATES
            or is_vowel(after)
        ):
            fixed.add(len(starts) + 1)
            parts = [(max(min(first, burst - 1), 0), closure + UNRELEASED), (burst, release)]
        else:
            parts = [(first, closure + UNRELEASED)]
        for number, (place, part) in enumerate(parts):
            starts.append(place)
            labels.append(name.piece(part, begins=number == 0))
    edges = [*np.maximum.accumulate(starts).tolist(), max(len(decibels), starts[-1])]
    for at in range(1, len(labels)):
        if at not in fixed and {labels[at - 1], labels[at]} & _ABRUPT:
            edges[at] = _steepest(decibels, *edges[at - 1 : at + 2])
    return [(edges[at] * STEP, edges[at + 1] * STEP, label) for at, label in enumerate(labels)]


def _without_false_pauses(phones: list[Phone]) -> list[Phone]:
    """A short silence before a stop is its closure."""
    kept: list[Phone] = []
    for start, end, label in phones:
        closed = label in (*STOPS, *AFFRICATES)
        if closed and len(kept) > 1 and kept[-1][2] == PAUSE and start - kept[-1][0] < 0.11:
            start = kept.pop()[0]
        kept.append((start, end, label))
    return kept


def _burst(high: np.ndarray, first: int, stop: int) -> tuple[int, float]:
    """The first rise that is nearly the sharpest, since the vowel's own may come later."""
    places = np.arange(first, max(stop, first + 1)).clip(2, len(high) - 2)
    rises = np.maximum(high[places], high[places + 1] - 4)
    rises = np.sort(rises - np.maximum(high[places - 2], high[places - 1] - 6))[:, 1:].mean(axis=1)
    best = int(np.argmax(rises >= rises.max() - 0.25 * abs(rises.max())))
    best += int(np.argmax(rises[best : best + 3]))
    return int(places[best]), float(rises.max())


def _steepest(decibels: np.ndarray, first: int, middle: int, stop: int) -> int:
    """Where, near `middle`, the spectrum moves fastest from one phone's to the other's."""
    places = np.arange(max(middle - _REACH, first + 3, 3), min(middle + _REACH, stop - 3) + 1)
    places = places[places <= len(decibels) - 3]
    if not len(places) or middle - first < 2 or min(stop, len(decibels)) - middle < 2:
        return middle
    left, right = (
        decibels[max(first, middle - 10) : middle],
        decibels[middle : min(stop, middle + 10)],
    )
    # Far below both phones there is only the room's echo dying away.
    floor = np.maximum(left.mean(axis=0), right.mean(axis=0)) - 22
    direction = np.sort(right, axis=0)[len(right) // 2] - np.sort(left, axis=0)[len(left) // 2]
    along = np.maximum(decibels[places[0] - 3 : places[-1] + 3], floor) @ direction
    slope = np.convolve(along, [0.5, 1, 1, -1, -1, -0.5], "valid")
    return int(places[np.argmax(slope * np.exp(-0.5 * ((places - middle) / 4) ** 2))])
