"""Finds the recordings that paths name."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from rtfront.errors import InputError

StrPath = str | os.PathLike[str]

_READABLE = (
    ".wav .wave .bwf .rf64 .w64 .flac .ogg .oga .opus .mp3 .aif .aiff .aifc .sph .nist .au .caf"
)
# Looked for too, so that each gets its ffmpeg line and is not passed over in silence.
_FOR_FFMPEG = (".m4a", ".aac", ".wma", ".amr", ".3gp", ".webm", ".mp4", ".mov", ".wv1", ".wv2")
SOUND_SUFFIXES = frozenset([*_READABLE.split(), *_FOR_FFMPEG])


@dataclass(frozen=True)
class Recording:
    # The path as the user gave it, for output.
    name: str
    # Absolute, since a worker on another machine has another working folder.
    sound: Path
    # Below the folder that holds all the inputs.
    relative: Path
    textgrid: Path | None = None


def find_recordings(paths: StrPath | Iterable[StrPath]) -> list[Recording]:
    """Each file once, in the order given, with each folder's sound files in the order of name."""
    given = [Path(paths)] if isinstance(paths, str | os.PathLike) else list(map(Path, paths))
    # `*` in a shell names the TextGrids beside the sounds too.
    stems = {path.with_suffix("") for path in given if path.suffix.lower() in SOUND_SUFFIXES}
    for path in filter(is_textgrid, given):
        if path.with_suffix("") not in stems:
            raise InputError(f"{path} is not sound. `rtfront measure` takes it as --textgrid.")
    given = [path for path in given if not is_textgrid(path)]
    if not given:
        raise InputError("No recording was named. Give a sound file or a folder.")
    try:
        root = os.path.commonpath([os.path.abspath(p if p.is_dir() else p.parent) for p in given])
    except ValueError:
        raise InputError("The inputs are on different drives. Make one run for each.") from None
    found: dict[str, Recording] = {}
    for path in given:
        for sound in _sounds_in(path) if path.is_dir() else [path]:
            name = printable(sound.as_posix())
            relative = os.path.relpath(sound, root)
            found.setdefault(relative, Recording(name, sound.absolute(), Path(relative)))
    return list(found.values())


def printable(name: str) -> str:
    """A file's name as text that can be written as UTF-8, whatever bytes it has."""
    return os.fsencode(name).decode(errors="backslashreplace")


def is_textgrid(path: Path) -> bool:
    return path.suffix.lower() == ".textgrid"


def _sounds_in(folder: Path) -> list[Path]:
    sounds = [file for file in files_below(folder) if file.suffix.lower() in SOUND_SUFFIXES]
    if not sounds:
        raise InputError(f"{folder} holds no sound files (.wav, .flac, .mp3 ...). Check the path.")
    foreign = {file for file in sounds if file.suffix.lower() in _FOR_FFMPEG}
    readable = {file.with_suffix("") for file in sounds if file not in foreign}
    # A file that has been converted is met as its conversion.
    return [file for file in sounds if not (file in foreign and file.with_suffix("") in readable)]


def files_below(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """The files below a folder, without hidden ones such as the `._` twins that macOS leaves."""
    real = folder.resolve()
    if real in above:  # a link back to a folder that holds it
        return
    for path in sorted(folder.iterdir(), key=lambda path: path.name):
        if not path.name.startswith("."):
            yield from files_below(path, above | {real}) if path.is_dir() else [path]
