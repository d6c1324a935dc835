"""Reads a user's own copy of the VTR corpus. Nothing that is made from it may be passed on."""

from pathlib import Path

import numpy as np

from models import corpora
from models.corpora import NUCLEI
from models.formants.clips import Clip, frame_times, interpolate


def read_tracks(path: Path) -> tuple[np.ndarray, np.ndarray]:
    """The time of each frame of a .fb file, and its F1 to F4 in Hz."""
    # After an HTK header, a frame holds four formants and four bandwidths in kHz.
    frames = np.fromfile(path, ">f4", offset=12).reshape(-1, 8)
    return np.arange(len(frames)) * 0.01 - 0.005, 1000.0 * frames[:, :4]


def _clip(tracks: Path) -> Clip:
    beside = {
        p.suffix.lower(): p
        for p in tracks.parent.iterdir()
        if p.stem.lower() == tracks.stem.lower()
    }
    if not {".wav", ".phn"} <= beside.keys():
        raise SystemExit(f"Put TIMIT's .wav and .phn files beside {tracks}.")
    samples = corpora.read(beside[".wav"])
    times = frame_times(samples)
    in_vowel = np.zeros(len(times))
    for start, end, label in corpora.read_phones(beside[".phn"]):
        in_vowel[(times >= start) & (times < end)] = label in NUCLEI
    return Clip(samples, interpolate(times, *read_tracks(tracks)), np.nan * times, in_vowel)


def clips(folder: Path, held_out: bool) -> list[Clip]:
    """The sentences under a subfolder named Test, or all the others."""
    paths = [
        path
        for path in sorted(folder.rglob("*.[fF][bB]"))
        if ("test" in (part.lower() for part in path.relative_to(folder).parts)) == held_out
    ]
    if not paths:
        raise SystemExit(f"{folder} must hold VTR's Train and Test folders, with their .fb files.")
    return [_clip(path) for path in paths]
