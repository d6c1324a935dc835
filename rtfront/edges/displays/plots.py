"""Pictures: a recording's spectrogram with its landmarks, and a corpus's vowel chart."""

import math
import warnings
from array import array
from collections import defaultdict
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from rtfront.analysis.events import Event, Landmark, TrackPoint
from rtfront.analysis.front_end import FrontEnd
from rtfront.analysis.resampling import RATE, to_working_rate
from rtfront.analysis.samples import to_mono
from rtfront.edges.audio.recordings import Recording
from rtfront.edges.audio.sound import open_sound, read_span
from rtfront.edges.corpus.atomic import write_atomically
from rtfront.edges.corpus.results import Row
from rtfront.errors import Error, InputError

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_SUFFIXES = (".png", ".pdf", ".svg")
# Okabe and Ito's colours, which colour-blind readers can tell apart.
_FORMANT_COLOURS = {"f1": "#D55E00", "f2": "#0072B2", "f3": "#009E73", "f4": "#CC79A7"}
_STRIP_SECONDS, _MOST_STRIPS = 5, 6
_TOP_HERTZ = 5500
_DYNAMIC_RANGE = 55
_MOST_DOTS, _MOST_LABELS = 6000, 40


def check_plot(path: Path) -> None:
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(
            f"Can't draw a plot as {path}. Give a name that ends in .png, .pdf or .svg."
        )
    if find_spec("matplotlib") is None:
        raise Error("--plot needs matplotlib. Run: pip install 'rtfront[plot]'")


def plot_recording(recording: Recording, settings: dict[str, Any], path: Path) -> None:
    """Draws as much of the start of a recording as stays readable."""
    from matplotlib.figure import Figure

    with open_sound(recording.sound) as sound:
        rate, duration = sound.samplerate, sound.frames / sound.samplerate
        shown = min(duration, _STRIP_SECONDS * _MOST_STRIPS)
        samples = read_span(sound, 0, shown + 1)  # enough to decide the last vowel shown
    front_end = FrontEnd(rate, **settings)
    events = front_end.push_events(samples) + front_end.flush_events()
    levels = _spectrogram(to_working_rate(to_mono(samples, settings["channel"]), rate))

    strips = math.ceil(shown / _STRIP_SECONDS)
    figure = Figure(figsize=(13, 1.2 + 2.5 * strips), layout="constrained")
    for n, axes in enumerate(figure.subplots(strips, squeeze=False)[:, 0]):
        _draw_strip(axes, levels, events, n * shown / strips, (n + 1) * shown / strips)
        axes.set_ylim(0, min(_TOP_HERTZ, rate / 2))
    figure.axes[-1].set_xlabel("Time (s)")
    title = recording.name + (f" (the first {shown:g} of {duration:.0f} s)" * (shown < duration))
    figure.axes[0].set_title(title, loc="left", pad=14, parse_math=False)
    figure.axes[0].legend(
        loc="lower right", bbox_to_anchor=(1, 1.02), ncols=5, frameon=False, borderpad=0
    )
    _save(figure, path)


def _spectrogram(samples: np.ndarray) -> np.ndarray:
    """Wideband and pre-emphasized, in dB below its peak. Column n is centred on n milliseconds."""
    size, hop = RATE * 7 // 1000, RATE // 1000
    emphasized = np.pad(np.diff(samples, prepend=samples[:1]), size // 2)
    frames = np.lib.stride_tricks.sliding_window_view(emphasized, size)[::hop]
    spectra = np.fft.rfft(frames * np.hanning(size).astype(np.float32), 256)
    levels = 20 * np.log10(np.abs(spectra).T + 1e-9)
    return levels - max(np.percentile(levels, 99.9), -80)


def _draw_strip(
    axes: "Axes", levels: np.ndarray, events: list[Event], start: float, end: float
) -> None:
    first = round(start * 1000)
    part = levels[:, first : round(end * 1000) + 1]
    extent = (first / 1000, (first + part.shape[1]) / 1000, 0, RATE / 2)
    axes.imshow(
        part, "Greys", aspect="auto", origin="lower", extent=extent, vmin=-_DYNAMIC_RANGE, vmax=5
    )
    landmarks = [e for e in events if isinstance(e, Landmark) and start <= e.time <= end]
    points = [e for e in events if isinstance(e, TrackPoint) and start <= e.time <= end]
    times = [landmark.time for landmark in landmarks]
    along_top = axes.get_xaxis_transform()
    axes.vlines(times, 0, 1, "#E69F00", transform=along_top, linewidth=0.9)
    axes.scatter(
        times,
        [1] * len(times),
        45,
        "#E69F00",
        marker="v",
        transform=along_top,
        clip_on=False,
        zorder=3,
        label="landmark",
    )
    for formant, colour in _FORMANT_COLOURS.items():
        track, marks = (
            np.array([(e.time, getattr(e, formant)) for e in some], float).reshape(-1, 2).T
            for some in (points, landmarks)
        )
        axes.scatter(track[0], track[1], s=9, color=colour, edgecolors="white", linewidths=0.25)
        axes.scatter(
            marks[0],
            marks[1],
            s=42,
            color=colour,
            edgecolors="white",
            zorder=3,
            label=formant.upper(),
        )
    axes.set(xlim=(start, end), ylabel="Frequency (Hz)")


class VowelChart:
    """Gathers F1 and F2 as rows go by. Labelled vowels get a colour, a mean and an ellipse each."""

    def __init__(self) -> None:
        self._pairs: dict[str, array[float]] = defaultdict(lambda: array("f"))
        self._normalized = False

    def add(self, rows: Iterable[Row]) -> None:
        for row in rows:
            self._normalized = "f1_lobanov" in row
            ending = "_lobanov" * self._normalized
            pair = row["f2" + ending], row["f1" + ending]
            if None not in pair:
                self._pairs[row.get("vowel", "")].extend(pair)

    def save(self, path: Path) -> None:
        from matplotlib import colormaps
        from matplotlib.figure import Figure

        groups = {label: np.reshape(self._pairs[label], (-1, 2)) for label in sorted(self._pairs)}
        everything = np.concatenate([np.empty((0, 2)), *groups.values()])
        figure = Figure(figsize=(8, 6.5), layout="constrained")
        axes = figure.subplots()
        axes.margins(0.1)
        every = 1 + len(everything) // _MOST_DOTS
        opacity = min(0.8, max(0.2, 12 / math.sqrt(1 + len(everything))))
        palette = [*colormaps["tab10"](range(10)), *colormaps["tab20b"](range(0, 20, 2))]
        commonest = sorted(groups, key=lambda label: -len(groups[label]))[:_MOST_LABELS]
        for n, (label, pairs) in enumerate(groups.items()):
            colour = palette[n % len(palette)]
            axes.scatter(
                pairs[::every, 0],
                pairs[::every, 1],
                s=10,
                color=colour,
                alpha=opacity,
                linewidths=0,
            )
            if label and label in commonest:
                _draw_mean(axes, label, pairs, colour)
        if len(everything) > 500:  # a few stray values must not squeeze the rest into a corner
            low, high = np.percentile(everything, [0.3, 99.7], axis=0)
            low, high = low - (high - low) / 12 - 1e-3, high + (high - low) / 12 + 1e-3
            axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
        # As phoneticians draw it: front vowels on the left, and high ones at the top.
        axes.invert_xaxis()
        axes.invert_yaxis()
        unit = "Lobanov z-score" if self._normalized else "Hz"
        axes.set(xlabel=f"F2 ({unit})", ylabel=f"F1 ({unit})", axisbelow=True)
        axes.grid(color="0.92")
        axes.spines[["top", "right"]].set_visible(False)
        title = f"{len(everything):,} measurements" + f", one in {every} drawn" * (every > 1)
        if any(groups):
            title += "; each vowel's mean and one standard deviation"
        axes.set_title(title, loc="left", fontsize=11)
        _save(figure, path)


def _draw_mean(axes: "Axes", label: str, pairs: np.ndarray, colour: Any) -> None:
    from matplotlib.patheffects import withStroke

    mean = pairs.mean(axis=0)
    if len(pairs) >= 5:
        variances, directions = np.linalg.eigh(np.cov(pairs.T))
        turn = np.linspace(0, 2 * np.pi, 100)
        ring = (directions * np.sqrt(np.abs(variances))) @ [np.cos(turn), np.sin(turn)]
        axes.plot(*(ring.T + mean).T, color=colour, linewidth=1.4)
    halo = [withStroke(linewidth=3.5, foreground="white")]
    axes.annotate(
        label,
        mean,
        size=14,
        weight="bold",
        color=np.multiply(colour[:3], 0.7),
        ha="center",
        va="center",
        path_effects=halo,
        parse_math=False,
    )


def _save(figure: "Figure", path: Path) -> None:
    with write_atomically(path) as file, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")  # drawn as a box, which shows
        figure.savefig(file, format=path.suffix[1:].lower(), dpi=150)
