"""What a person decided about tokens, in a file of JSON lines that only ever grows.

The first line gives the format. Each further line is a `Decision`, which stands in place of the
token's earlier ones, or an `Undo`. Readers ignore fields that they don't know.
"""

import os
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Literal

import msgspec

from rtfront.errors import InputError

FORMAT = 1

Hertz = tuple[float | None, float | None, float | None]  # F1 to F3


class Header(msgspec.Struct):
    rtfront_decisions: int = FORMAT


class Decision(msgspec.Struct, tag="decision", kw_only=True, omit_defaults=True):
    token: str
    # These find the token in a table that has no ids, or after its sound file was edited.
    file: str
    speaker: str
    start: float
    end: float
    label: str
    # The columns of the formants, if the user named them.
    columns: list[str] = []

    verdict: Literal["accepted", "corrected", "rejected"]
    at: str  # when, in ISO 8601
    # The formants that the person left at each point, so a new measurement can't change them.
    points: list[float] = []
    values: list[Hertz] = []
    # For each point, the formants that the person set: 1 to 3.
    changed: list[list[int]] = []
    # Of a corrected token: the analysis that it is based on, and its tracks, at even steps.
    analysis: str = ""
    tracks: list[Hertz] = []

    def __post_init__(self) -> None:
        if not len(self.points) == len(self.values) == len(self.changed):
            raise ValueError("its points and values don't match")


def version(decision: Decision | None) -> int:
    """Tells a token's states apart, in whichever program they came about."""
    return zlib.crc32(msgspec.json.encode(decision))


class Undo(msgspec.Struct, tag="undo"):
    """Takes back the token's last decision that still stands."""

    token: str
    at: str
    # Another program's `token` may be a word, and so the same for several vowels.
    file: str | None = None
    start: float | None = None

    def is_of(self, decision: Decision) -> bool:
        is_there = self.file in (None, decision.file) and self.start in (None, decision.start)
        return is_there and self.token == decision.token


_ENTRY = msgspec.json.Decoder(Decision | Undo)


class DecisionLog:
    """The file is the one source: all that is here was read from it, also our own entries."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.content = b""
        self.ever: list[Decision] = []
        self.standing: list[Decision] = []  # those that were not undone, the oldest first

    def append(self, entry: Decision | Undo) -> None:
        """It is on the disk when this returns. The first entry makes the file."""
        try:
            with self.path.open("a+b") as file:
                if file.tell() == 0:
                    start = msgspec.json.encode(Header()) + b"\n"
                else:  # a crash may have cut the last line short
                    file.seek(-1, os.SEEK_END)
                    start = b"" if file.read(1) == b"\n" else b"\n"
                file.write(start + msgspec.json.encode(entry) + b"\n")
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise InputError(
                f"That was not saved: {self.path} can't be written ({error.strerror}). "
                "Make room or allow writing there, and try again."
            ) from None

    def read(self) -> bool:
        """Catches up with the file, and returns whether it has changed."""
        content = self.path.read_bytes() if self.path.is_file() else b""
        if content == self.content:
            return False
        has_grown = self.content.endswith(b"\n") and content.startswith(self.content)
        ever, standing = ([*self.ever], [*self.standing]) if has_grown else ([], [])
        for entry in self._entries(content.splitlines(), has_grown * self.content.count(b"\n")):
            if isinstance(entry, Decision):
                ever.append(entry)
                standing.append(entry)
            else:
                undone = (n for n in reversed(range(len(standing))) if entry.is_of(standing[n]))
                for n in islice(undone, 1):
                    del standing[n]
        self.content, self.ever, self.standing = content, ever, standing
        return True

    def _entries(self, lines: list[bytes], known: int) -> Iterator[Decision | Undo]:
        for header in lines[:1]:
            try:
                found = msgspec.json.decode(header, type=dict)["rtfront_decisions"]
            except (msgspec.DecodeError, KeyError):
                raise InputError(f"{self.path} is not rtfront's file. Move it elsewhere.") from None
            if found != FORMAT:
                raise InputError(
                    f"{self.path} is in format {found}, from a later rtfront. Upgrade."
                )
        for number in range(max(known, 1), len(lines)):
            try:
                yield _ENTRY.decode(lines[number])
            except msgspec.ValidationError as error:
                if lines[number] != lines[0]:  # two programs began the file, or two were joined
                    raise InputError(
                        f"{self.path}, line {number + 1}: {error}. Mend or remove it."
                    ) from None
            except (msgspec.DecodeError, UnicodeError):
                continue  # cut short by a crash, before the page was told that it was saved
