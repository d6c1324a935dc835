"""Reads text as users' programs save it: UTF-8, UTF-16 with or without a mark, or Windows-1252."""

import codecs
import io
import json
from pathlib import Path
from typing import BinaryIO, TextIO

from rtfront.errors import InputError


def open_text(file: BinaryIO) -> TextIO:
    """Of a file that can seek. Line ends are kept. Reading other bytes raises `UnicodeError`."""
    encoding = json.detect_encoding(file.read(4))
    file.seek(0)
    return io.TextIOWrapper(file, encoding, __name__, newline="")


def read_text(path: Path) -> str:
    try:
        return open_text(io.BytesIO(path.read_bytes())).read()
    except OSError as error:
        raise InputError(f"{path} can't be read: {error.strerror}. Check the path.") from None
    except UnicodeError:
        raise InputError(f"{path} is in an unknown encoding. Save it as UTF-8.") from None


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    ahead = error.object[error.start : error.start + 4]
    # Whole words without an ASCII letter are of another script, and would be garbled.
    if error.encoding != "utf-8" or (len(ahead) == 4 and min(ahead) > 127):
        raise error
    return ahead[:1].decode("cp1252"), error.start + 1


codecs.register_error(__name__, _as_windows_1252)
