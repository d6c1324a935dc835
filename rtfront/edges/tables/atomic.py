"""Writes a file whole or not at all, and never over what can't be made again.

The hidden folder `.rtfront` beside an output has its checksum, by which a later run knows that
nobody has changed it.
"""

import errno
import os
import stat
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from rtfront.edges.audio.recordings import SOUND_SUFFIXES, is_textgrid
from rtfront.errors import Error, InputError


@contextmanager
def write_output(
    path: Path, overwrite: bool = False, sources: Collection[str] = ()
) -> Iterator[BinaryIO]:
    """Like `write_atomically`, but without `overwrite` it replaces only its own untouched work.

    `sources` names what the file is made from, as it is by the end, for `earlier_sources`.
    """
    with write_atomically(path) as file:
        yield file
        if is_stream(path):
            return
        file.flush()
        written = checksum(Path(file.name))
        if not (overwrite or _may_replace(path) or written == checksum(path)):
            raise _kept(path)
    with suppress(OSError):  # at worst, the next run asks before it replaces this file
        _receipt(path).parent.mkdir(exist_ok=True)
        _receipt(path).write_text("\n".join([written, *sources]), "utf-8")


@contextmanager
def write_atomically(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` if the `with` runs to its end."""
    with writing(path):
        if is_stream(path):
            with path.open("wb") as file:
                yield file
            return
        path = path.resolve()  # through a link, not over it
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f".{path.name}.{os.urandom(4).hex()}.partial")
        try:
            with partial.open("xb") as file:
                if path.exists():
                    partial.chmod(stat.S_IMODE(path.stat().st_mode))
                yield file
            with _not_in_use(path):
                partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


@contextmanager
def writing(what: Path | str) -> Iterator[None]:
    """Turns a full disk into an error that says what could not be written."""
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise Error(
            f"{what} can't be written: {os.strerror(error.errno).lower()}. "
            "Make room on its disk, or choose another place, and run again."
        ) from None


def remove_partials(path: Path) -> None:
    """Removes what a killed run left. Only for a caller that knows it is the only writer."""
    path = path.resolve()
    for partial in path.parent.glob(".*.????????.partial"):
        if partial.name.rsplit(".", 2)[0] == f".{path.name}":
            partial.unlink(missing_ok=True)


def written_checksum(path: Path) -> str:
    """Of the file as rtfront last wrote it there, or else empty."""
    return "".join(_read_receipt(path)[:1])


def earlier_sources(path: Path) -> list[str]:
    return _read_receipt(path)[1:] if path.is_file() else []


def is_stream(path: Path) -> bool:
    """Whether this is a device or a pipe, which must be written to and not replaced."""
    return path.exists() and not path.is_file() and not path.is_dir()


def check_outputs(outputs: list[Path], inputs: Iterable[Path], overwrite: bool = False) -> None:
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
        if path.exists():
            with _not_in_use(path):
                path.open("r+b").close()
        if not folder.is_dir() or not os.access(folder, os.W_OK):
            raise InputError(f"{path} can't be written. Choose another place for the output.")
        if not (overwrite or _may_replace(path)):
            raise _kept(path)


def check_not_textgrid(path: Path) -> None:
    if is_textgrid(path) or is_textgrid(path.resolve()):
        raise InputError(f"{path} is a TextGrid's name. Choose another for the output.")


def _may_replace(path: Path) -> bool:
    is_empty = not path.exists() or path.stat().st_size == 0
    return is_empty or written_checksum(path) == checksum(path)


@contextmanager
def _not_in_use(path: Path) -> Iterator[None]:
    """On Windows, a file that Excel has open can be neither written nor replaced."""
    try:
        yield
    except PermissionError:
        raise InputError(
            f"{path} can't be written: it is open in another program, or read-only. "
            "Close it, or allow writing."
        ) from None


def _kept(path: Path) -> InputError:
    return InputError(
        f"{path} exists, and is kept: it is not as rtfront left it. "
        "Choose another output, or replace it with --overwrite."
    )


def _receipt(path: Path) -> Path:
    path = path.resolve()
    return path.parent / ".rtfront" / f"{path.name}.sha256"


def _read_receipt(path: Path) -> list[str]:
    with suppress(OSError):
        return _receipt(path).read_text("utf-8", "replace").split("\n")
    return []


def checksum(path: Path) -> str:
    import hashlib  # loading OpenSSL is slow, and a run to stdout needs none

    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino
