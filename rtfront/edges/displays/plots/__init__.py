"""Pictures as files: a recording's spectrogram, and a study's vowel chart."""

from rtfront.edges.displays.plots.recording import plot_recording
from rtfront.edges.displays.plots.saving import check_plot
from rtfront.edges.displays.plots.vowels import VowelChart

__all__ = ["VowelChart", "check_plot", "plot_recording"]
