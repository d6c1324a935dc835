"""Finds the recordings that paths name."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from rtfront.errors import InputError

StrPath = str | os.PathLike[str]

# Of one recording in several formats, the earliest here is used: lossless, lossy, then video.
_SUFFIXES = (
    ".wav .wave .bwf .rf64 .w64 .flac .aif .aiff .aifc .sph .nist .au .caf .wv .wv1 .wv2 .ape "
    ".mp3 .ogg .oga .opus .m4a .m4b .aac .mka .weba .wma .mp2 .ac3 .amr .dss "
    ".webm .mp4 .m4v .mov .mkv .avi .wmv .flv .mpg .mpeg .mts .m2ts .mxf .ogv .3gp .3ga"
)
SOUND_SUFFIXES = {suffix: rank for rank, suffix in enumerate(_SUFFIXES.split())}


class Recording(NamedTuple):
    # The path as the user gave it, for output.
    name: str
    # Absolute, since a worker on another machine has another working folder.
    sound: Path
    # Below the folder that holds all the inputs.
    relative: Path
    textgrid: Path | None = None


def find_recordings(
    paths: StrPath | Iterable[StrPath], unused: list[Path] | None = None
) -> list[Recording]:
    """Each file once, in the order given, with each folder's sound files in the order of name.

    The other files of the folders are added to `unused`.
    """
    given = [Path(paths)] if isinstance(paths, str | os.PathLike) else list(map(Path, paths))
    # `*` in a shell names the TextGrids and transcripts beside the sounds too.
    stems = {path.with_suffix("") for path in given if path.suffix.lower() in SOUND_SUFFIXES}
    for path in filter(is_textgrid, given):
        if path.with_suffix("") not in stems:
            raise InputError(f"{path} is not sound. `rtfront measure` takes it as --textgrid.")
    beside = {path for path in given if os.path.isfile(path) and path.with_suffix("") in stems}
    given = [path for path in given if path.suffix.lower() in SOUND_SUFFIXES or path not in beside]
    if not given:
        raise InputError("No recording was named. Give a sound file or a folder.")
    try:
        root = os.path.commonpath(
            [os.path.abspath(path if os.path.isdir(path) else path.parent) for path in given]
        )
    except ValueError:
        raise InputError("The inputs are on different drives. Make one run for each.") from None
    found: dict[str, Recording] = {}
    for path in given:
        sounds, others = _sounds_in(path) if os.path.isdir(path) else ([path], [])
        if unused is not None:
            unused += others
        for sound in sounds:
            name = printable(sound.as_posix())
            relative = os.path.relpath(sound, root)
            found.setdefault(relative, Recording(name, sound.absolute(), Path(relative)))
    return list(found.values())


def printable(name: str) -> str:
    """A file's name as text that can be written as UTF-8, whatever bytes it has."""
    return os.fsencode(name).decode(errors="backslashreplace")


def is_textgrid(path: Path) -> bool:
    return path.suffix.lower() == ".textgrid"


def best_formats(sounds: list[Path]) -> dict[Path, Path]:
    """For each file, the one in the best format among those that differ only in their suffix."""
    worst_first = sorted(sounds, key=lambda sound: -SOUND_SUFFIXES.get(sound.suffix.lower(), 99))
    best = {sound.with_suffix(""): sound for sound in worst_first}
    return {sound: best[sound.with_suffix("")] for sound in sounds}


def files_below(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """The files below a folder, without hidden ones such as the `._` twins that macOS leaves.

    A folder that may not be read comes as itself, so that it fails as one bad file would.
    """
    real = folder.resolve()
    if real in above:  # a link back to a folder that holds it
        return
    try:
        names = sorted(os.listdir(folder))
    except OSError:
        yield folder
        return
    for path in (folder / name for name in names if not name.startswith(".")):
        yield from files_below(path, above | {real}) if os.path.isdir(path) else [path]


def _sounds_in(folder: Path) -> tuple[list[Path], list[Path]]:
    from rtfront.edges.audio.copies import is_copy  # commands on tables need no decoder

    files = list(files_below(folder))
    best = best_formats([file for file in files if file.suffix.lower() in SOUND_SUFFIXES])
    used = {file for file in best if file == best[file] or not is_copy(file, best[file])}
    used.update(file for file in files if file not in used and os.path.isdir(file))
    if not used:
        raise InputError(f"{folder} holds no sound files (.wav, .flac, .mp3 ...). Check the path.")
    return [file for file in files if file in used], [file for file in files if file not in used]
