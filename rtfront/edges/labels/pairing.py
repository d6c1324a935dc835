"""Finds the TextGrid of each recording."""

import os
import unicodedata
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from rtfront.edges.audio.recordings import Recording, StrPath, files_below, is_textgrid
from rtfront.errors import InputError


def with_textgrids(recordings: list[Recording], source: StrPath | None) -> list[Recording]:
    """Pairs recordings with `source`: one TextGrid, a folder of them, or None for those beside."""
    if source is None:
        folders = {recording.sound.parent for recording in recordings}
        files = (file for folder in folders if folder.is_dir() for file in sorted(folder.iterdir()))
        beside = {_place(file): file for file in files if is_textgrid(file)}
        return [replace(r, textgrid=beside.get(_place(r.sound))) for r in recordings]
    source = Path(os.path.abspath(source))
    if source.is_dir():
        return _from_folder(recordings, source)
    if len(recordings) > 1:
        raise InputError(
            f"{source} is not a folder, and there are {len(recordings)} recordings. "
            "Name the folder of their TextGrids."
        )
    return [replace(recordings[0], textgrid=source)]


def _from_folder(recordings: list[Recording], folder: Path) -> list[Recording]:
    """Speakers often share file names, so the subfolders must agree where they can tell."""
    grids = {_place(f.relative_to(folder)): f for f in files_below(folder) if is_textgrid(f)}
    namesakes = defaultdict(list)
    for place, grid in grids.items():
        namesakes[place[-1]].append(grid)
    uses = Counter(place[-1] for place in {_place(recording.sound) for recording in recordings})

    def textgrid_of(recording: Recording) -> Path | None:
        sound = Path(os.path.abspath(recording.sound))
        place = _place(sound)
        # The inputs may be only a part of the corpus that `folder` mirrors.
        for depth in range(len(place), len(recording.relative.parts) - 1, -1):
            if place[-depth:] in grids:
                return grids[place[-depth:]]
        if len(namesakes[place[-1]]) != 1 or uses[place[-1]] != 1:
            return None
        (grid,) = namesakes[place[-1]]
        mirrored = grid.parent.relative_to(folder) / sound.name
        owners = (above / mirrored for above in sound.parents[1:] if grid.parent != folder)
        return None if any(owner != sound and owner.exists() for owner in owners) else grid

    return [replace(recording, textgrid=textgrid_of(recording)) for recording in recordings]


def _place(path: Path) -> tuple[str, ...]:
    """The folders and the name, without the suffix."""
    # macOS spells an accent as a character of its own, and other systems don't.
    return tuple(unicodedata.normalize("NFC", part) for part in (*path.parent.parts, path.stem))
