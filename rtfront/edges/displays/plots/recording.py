"""A recording's spectrogram with its landmarks and formants."""

import math
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from rtfront.analysis.events import Event, Landmark, TrackPoint
from rtfront.analysis.front_end import FrontEnd
from rtfront.analysis.resampling import RATE, to_working_rate
from rtfront.analysis.samples import to_mono
from rtfront.edges.audio.recordings import Recording
from rtfront.edges.audio.sound import open_sound, read_span
from rtfront.edges.displays.plots.saving import save

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Okabe and Ito's colours, which colour-blind readers can tell apart.
_FORMANT_COLOURS = {"f1": "#D55E00", "f2": "#0072B2", "f3": "#009E73", "f4": "#CC79A7"}
_STRIP_SECONDS, _MOST_STRIPS = 5, 6
_TOP_HERTZ = 5500
_DYNAMIC_RANGE = 55


def plot_recording(
    recording: Recording, settings: dict[str, Any], path: Path, consonants: bool = False
) -> None:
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
    save(figure, path)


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
