"""What a person decided about tokens, in a file of JSON lines that only ever grows.

The first line gives the format. Each further line is a `Decision`, which stands in place of the
token's earlier ones, or an `Undo`. Readers ignore fields that they don't know.
"""

import os
from collections import defaultdict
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


class Undo(msgspec.Struct, tag="undo"):
    """Takes back the token's last decision that still stands."""

    token: str
    at: str


class DecisionLog:
    """Each entry is on the disk before `append` returns. The file is made by the first."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._history: dict[int, Decision] = {}  # by their order
        self._of_token: dict[str, list[int]] = defaultdict(list)
        self._count = 0
        self._read()

    def standing(self) -> list[Decision]:
        """Those that were not undone, the oldest first."""
        return list(self._history.values())

    def append(self, entry: Decision | Undo) -> None:
        with self.path.open("a+b") as file:
            if file.tell() == 0:
                start = msgspec.json.encode(Header()) + b"\n"
            else:  # a crash may have cut the last line short
                file.seek(-1, os.SEEK_END)
                start = b"" if file.read(1) == b"\n" else b"\n"
            file.write(start + msgspec.json.encode(entry) + b"\n")
            file.flush()
            os.fsync(file.fileno())
        self._take(entry)

    def _take(self, entry: Decision | Undo) -> None:
        if isinstance(entry, Decision):
            self._count += 1
            self._history[self._count] = entry
            self._of_token[entry.token].append(self._count)
        elif self._of_token[entry.token]:
            del self._history[self._of_token[entry.token].pop()]

    def _read(self) -> None:
        lines = self.path.read_bytes().splitlines() if self.path.exists() else []
        if not lines:
            return
        try:
            found = msgspec.json.decode(lines[0], type=dict)["rtfront_decisions"]
        except (msgspec.DecodeError, KeyError):
            raise InputError(f"{self.path} is not rtfront's file. Move it elsewhere.") from None
        if found != FORMAT:
            raise InputError(f"{self.path} is in format {found}, from a later rtfront. Upgrade.")
        decoder = msgspec.json.Decoder(Decision | Undo)
        for number, line in enumerate(lines[1:], 2):
            try:
                self._take(decoder.decode(line))
            except msgspec.ValidationError as error:
                raise InputError(
                    f"{self.path}, line {number}: {error}. Mend or remove it."
                ) from None
            except (msgspec.DecodeError, UnicodeError):
                continue  # cut short by a crash, before the page was told that it was saved
