"""A recording's spectrogram with its landmarks and formants."""

import math
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from rtfront.analysis.events import Consonant, Event, Landmark, TrackPoint
from rtfront.analysis.front_end import FrontEnd
from rtfront.analysis.sound.channels import to_speech
from rtfront.analysis.sound.resampling import RATE, to_working_rate
from rtfront.analysis.sound.spectrogram import spectrogram
from rtfront.edges.audio.recordings import Recording
from rtfront.edges.audio.sound import open_sound
from rtfront.edges.displays.plots.saving import save

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Okabe and Ito's colours, which colour-blind readers can tell apart.
_FORMANT_COLOURS = {"f1": "#D55E00", "f2": "#0072B2", "f3": "#009E73", "f4": "#CC79A7"}
# By the first letter of a consonant's kind, from the top row down.
_MANNERS = {"S": "stop", "F": "fricative", "N": "nasal", "G": "glide"}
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
        needed = round((shown + 1) * rate)  # enough to decide the last vowel shown
        blocks = islice(sound.blocks(), 1 + needed // sound.block_frames)
        samples = np.concatenate(list(blocks))[:needed]
    front_end = FrontEnd(rate, **settings)
    events = front_end.push_events(samples, consonants=consonants)
    events += front_end.flush_events(consonants=consonants)
    levels = _spectrogram(to_working_rate(to_speech(samples, rate, settings["channel"]), rate))

    # A consonant's two labels need more room than a vowel's mark.
    strips = math.ceil(shown / (_STRIP_SECONDS * 0.7 if consonants else _STRIP_SECONDS))
    figure = Figure(figsize=(13, 1.2 + (3.2 if consonants else 2.5) * strips), layout="constrained")
    for n, axes in enumerate(figure.subplots(strips, squeeze=False)[:, 0]):
        start, end = n * shown / strips, (n + 1) * shown / strips
        _draw_strip(axes, levels, events, start, end)
        axes.set_ylim(0, min(_TOP_HERTZ, rate / 2))
        if consonants:
            _draw_consonants(axes, events, start, end)
    figure.axes[-1].set_xlabel("Time (s)")
    title = recording.name + (f" (the first {shown:g} of {duration:.0f} s)" * (shown < duration))
    figure.axes[0].set_title(title, loc="left", pad=14, parse_math=False)
    figure.axes[0].legend(
        loc="lower right", bbox_to_anchor=(1, 1.02), ncols=5, frameon=False, borderpad=0
    )
    save(figure, path)


def _spectrogram(samples: np.ndarray) -> np.ndarray:
    """Wideband and pre-emphasized, in dB below its peak. Column n is centred on n milliseconds."""
    levels = spectrogram(np.diff(samples, prepend=samples[:1]), RATE // 1000).T
    return levels - max(np.percentile(levels, 99.9), -109)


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
    axes.vlines(times, 0, _TOP_HERTZ, "#E69F00", linewidth=0.9)
    axes.scatter(
        times,
        [1] * len(times),
        45,
        "#E69F00",
        marker="v",
        transform=along_top,
        clip_on=False,
        zorder=3,
        label="vowel",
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


def _draw_consonants(axes: "Axes", events: list[Event], start: float, end: float) -> None:
    """A row under the spectrogram for each manner, with a bar from each closure to its release."""
    top, ink = axes.get_ylim()[1], "#332288"
    rows = {letter: -(n + 0.6) * top / 11 for n, letter in enumerate(_MANNERS)}
    axes.set_ylim(rows["G"] - top / 20, top)
    hertz = range(0, int(top) + 1, 1000)
    axes.set_yticks([*hertz, *rows.values()], [*map(str, hertz), *_MANNERS.values()])
    axes.hlines(list(rows.values()), start, end, "0.92", linewidth=0.6, zorder=0)
    for event in events:
        if not isinstance(event, Consonant):
            continue
        row = rows[event.kind[0]]
        if event.closure_time is not None and event.closure_time <= end and event.time >= start:
            axes.hlines(row, event.closure_time, event.time, ink, linewidth=9, alpha=0.18)
        if start <= event.time <= end:
            axes.vlines(event.time, row - top / 30, top, ink, linewidth=0.5, alpha=0.55)
            # Outside the bar, so that the two labels of a short consonant stay apart.
            side = -1 if event.kind.endswith("c") else 1
            label = axes.annotate(
                event.kind, (event.time, row), (side, 0), textcoords="offset points"
            )
            label.set(size=7.5, color=ink, ha="left" if side > 0 else "right", va="center")
