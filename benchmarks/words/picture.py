"""Draws the aligned sentence of the docs: `python -m benchmarks.words.picture`."""

from importlib.resources import files

import numpy as np
import soundfile
from matplotlib.figure import Figure

import rtfront
from benchmarks.tables import IMAGES

# The bundled speech has "boat", so one vowel is wrong.
_TEXT = "Her father took the blue beat out at dawn."


def main() -> None:
    samples, rate = soundfile.read(str(files("rtfront") / "edges/audio/demo.ogg"))
    words = rtfront.align(samples, rate, text=_TEXT)
    phones = [phone for word in words for phone in word.phones]
    figure = Figure(figsize=(11, 3.4), layout="constrained")
    sound, tiers = figure.subplots(2, sharex=True, height_ratios=(2, 1))
    sound.specgram(
        np.diff(samples) + 1e-7 * np.sin(np.arange(len(samples) - 1)),
        NFFT=rate // 180,
        noverlap=rate // 220,
        pad_to=512,
        Fs=rate,
        cmap="Greys",
        vmin=-105,
    )
    sound.set(ylim=(0, 7000), ylabel="Hz", xlim=(phones[0].start - 0.05, phones[-1].end + 0.05))
    for word in words:
        start, end = word.phones[0].start, word.phones[-1].end
        tiers.barh(2, end - start, 1, start, color="white", edgecolor="grey")
        tiers.text((start + end) / 2, 2, word.text, ha="center", va="center")
    for phone in phones:
        score, middle = phone.score or 0, (phone.start + phone.end) / 2
        colour = "white" if score >= 0.5 else "mistyrose"
        sound.axvline(phone.start, color="tab:blue", linewidth=0.6)
        tiers.barh(1, phone.end - phone.start, 1, phone.start, color=colour, edgecolor="grey")
        tiers.text(middle, 1, phone.ipa, ha="center", va="center")
        note = f"{score:.1f}" if score >= 0.5 else f"{score:.1f} [{phone.heard}]"
        tiers.text(middle, 0, note, ha="center", va="center", fontsize=7)
    tiers.set_yticks([0, 1, 2], ["score", "phones", "words"])
    tiers.set(ylim=(-0.5, 2.5), xlabel="s")
    figure.savefig(IMAGES / "aligned.png", dpi=100)


if __name__ == "__main__":
    main()
