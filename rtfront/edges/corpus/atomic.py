"""Writes a file whole or not at all, and never over what can't be made again."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from rtfront.edges.audio.recordings import SOUND_SUFFIXES, is_textgrid
from rtfront.errors import InputError


@contextmanager
def write_atomically(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` if the `with` runs to its end."""
    if is_stream(path):
        with path.open("wb") as file:
            yield file
        return
    path = path.resolve()  # through a link, not over it
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.unlink(missing_ok=True)
    try:
        with partial.open("xb") as file:
            if path.exists():
                shutil.copymode(path, partial)
            yield file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def is_stream(path: Path) -> bool:
    """Whether this is a device or a pipe, which must be written to and not replaced."""
    return path.exists() and not path.is_file() and not path.is_dir()


def check_outputs(outputs: list[Path], inputs: Iterable[Path]) -> None:
    """Refuses, before any work is done, outputs that would cost the user a file."""
    outputs = [path for path in outputs if not is_stream(path)]
    existing = {_identity(path): path for path in outputs if path.exists()}
    for path in inputs if existing else ():
        if os.path.exists(path) and (clash := existing.get(_identity(path))):
            raise InputError(f"{clash} is an input. Choose another name for the output.")
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise InputError("Two outputs have the same path. Give each a name of its own.")
    for path in outputs:
        if path.suffix.lower() in SOUND_SUFFIXES:
            raise InputError(f"{path} is a sound file's name. Choose another for the output.")
        if path.is_dir():
            raise InputError(f"{path} is a folder. Name a file for the output.")
        folder = next(parent for parent in path.absolute().parents if parent.exists())
        locked = path.exists() and not os.access(path, os.W_OK)
        if locked or not folder.is_dir() or not os.access(folder, os.W_OK):
            raise InputError(f"{path} can't be written. Choose another place for the output.")


def check_not_textgrid(path: Path) -> None:
    if is_textgrid(path) or is_textgrid(path.resolve()):
        raise InputError(f"{path} is a TextGrid's name. Choose another for the output.")


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino
