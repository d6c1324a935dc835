"""Finds the TextGrid of each recording."""

import os
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from rtfront.edges.audio.recordings import (
    Recording,
    StrPath,
    best_formats,
    files_below,
)
from rtfront.edges.labels.textgrids import TextGrid, read_textgrid
from rtfront.errors import InputError


def with_textgrids(
    recordings: list[Recording],
    source: StrPath | None,
    unused: list[Path] | None = None,
    suffixes: Sequence[str] = (".textgrid",),
) -> list[Recording]:
    """Pairs recordings with `source`: one TextGrid, a folder of them, or None for those beside.

    `unused` loses the TextGrids that are paired, and gains the files that are not. Of
    namesakes, the one with the earliest of the `suffixes` is taken.
    """

    def best_last(files: Iterable[Path]) -> list[Path]:
        labels = [file for file in files if file.suffix.lower() in suffixes]
        return sorted(labels, key=lambda file: -suffixes.index(file.suffix.lower()))

    unused = [] if unused is None else unused
    # Namesakes would share one TextGrid, and its vowels would count twice.
    best = set(best_formats([recording.sound for recording in recordings]).values())
    unused += (Path(r.name) for r in recordings if r.sound not in best)
    recordings = [recording for recording in recordings if recording.sound in best]
    if source is None:
        beside: dict[tuple[str, ...], Path] = {}
        for folder in {recording.sound.parent for recording in recordings}:
            with suppress(OSError):  # its recordings will say so
                beside |= {_key(f): f for f in best_last(sorted(folder.iterdir()))}
        paired = [r._replace(textgrid=beside.get(_key(r.sound))) for r in recordings]
    elif os.path.isdir(source):
        grids = best_last(files_below(Path(source)))
        paired = _from_folder(recordings, Path(source).absolute(), [g.absolute() for g in grids])
        unused += grids
    elif len(recordings) == 1:
        paired = [recordings[0]._replace(textgrid=Path(source).absolute())]
    else:
        raise InputError(
            f"{source} is not a folder, and there are {len(recordings)} recordings. "
            "Name the folder of their TextGrids."
        )
    used = {os.path.abspath(r.textgrid) for r in paired if r.textgrid}
    unused[:] = dict.fromkeys(file for file in unused if os.path.abspath(file) not in used)
    return paired


def textgrid_of(recording: Recording) -> TextGrid:
    if recording.textgrid:
        return read_textgrid(recording.textgrid)
    if os.path.isfile(elan := recording.sound.with_suffix(".eaf")):
        return read_textgrid(elan)  # which says how to export it
    raise InputError(
        f"{recording.sound} has no TextGrid or transcript of its name. "
        "Put one beside it, or say where it is with --textgrid."
    )


def _from_folder(recordings: list[Recording], folder: Path, files: list[Path]) -> list[Recording]:
    """Speakers often share file names, so the subfolders must agree where they can tell."""
    grids = {_key(f.relative_to(folder)): f for f in files}
    namesakes = defaultdict(list)
    for key, grid in grids.items():
        namesakes[key[-1]].append(grid)
    uses = Counter(key[-1] for key in {_key(recording.sound) for recording in recordings})

    def partner(recording: Recording) -> Path | None:
        sound = Path(os.path.abspath(recording.sound))
        key = _key(sound)
        # The inputs may be only a part of the corpus that `folder` mirrors.
        for depth in range(len(key), len(recording.relative.parts) - 1, -1):
            if key[-depth:] in grids:
                return grids[key[-depth:]]
        if len(namesakes[key[-1]]) != 1 or uses[key[-1]] != 1:
            return None
        (grid,) = namesakes[key[-1]]
        mirrored = grid.parent.relative_to(folder) / sound.name
        owners = (above / mirrored for above in sound.parents[1:] if grid.parent != folder)
        return None if any(owner != sound and owner.exists() for owner in owners) else grid

    return [recording._replace(textgrid=partner(recording)) for recording in recordings]


def _key(path: Path) -> tuple[str, ...]:
    """The folders and the name, without the suffix."""
    # macOS spells an accent as a character of its own, and other systems don't.
    return tuple(unicodedata.normalize("NFC", part) for part in (*path.parent.parts, path.stem))
