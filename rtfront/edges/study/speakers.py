"""Who speaks in a table's rows, by the same rules as when they are measured."""

import os
from collections.abc import Iterable
from pathlib import Path

from rtfront.edges.audio.recordings import Recording
from rtfront.edges.labels.speakers import (
    Speaker,
    check_known,
    check_rule,
    is_speakers_folder,
    name_speakers,
    speaker_by_path,
)
from rtfront.edges.tables.table import Table
from rtfront.errors import InputError


def with_sure_speakers(table: Table) -> Table:
    """Stops where the speakers are only guessed, and may not be the real ones."""
    if "speaker" not in table:
        if "file" in table and "decided_at" in table:  # `analyze` names no speakers
            return regrouped(table, None)
        raise InputError(
            f"{table.name} has no column named speaker. "
            "Name one as in --column speaker=child, or say who speaks with --speaker."
        )
    if any(guessed := table.text("guessed_speaker")):
        # A name that the user has changed is no guess any more.
        for file, name, guess in zip(*map(table.text, ("file", "speaker")), guessed, strict=True):
            if name == guess != "":
                check_known({_recordings([file])[file]: {"": Speaker(name, is_guessed=True)}})
    return table


def with_guesses(table: Table) -> Table:
    """Gives an earlier release's table of `measure` the column `guessed_speaker`, if it guessed."""
    is_settled = any(name in table for name in ("guessed_speaker", "f1_lobanov", "f1_nearey"))
    if is_settled or not table.is_measured:
        return table
    rows = list(zip(table.text("file"), table.text("speaker"), strict=True))
    recordings = _recordings({file for file, _ in rows if file})
    guesses = {
        (file, name): name
        for file, name in set(rows)
        if file
        and len(recordings) > 1
        and _tier(name, recordings[file]) != name
        and not is_speakers_folder(recordings[file])
    }
    return table.with_text("guessed_speaker", list(map(guesses.get, rows))) if guesses else table


def regrouped(table: Table, rule: str | None) -> Table:
    """With the speakers of a rule. Two people in one recording stay two."""
    check_rule(rule)
    # `analyze` tells two people apart by their channels.
    by_channel = "speaker" not in table and "decided_at" in table
    files, given = table.text("file"), table.text("channel" if by_channel else "speaker")
    if "" in files:
        raise InputError(f"{table.where(files.index(''))} has no file. Name it.")
    recordings = _recordings(set(files))
    tiers: dict[Recording, set[str]] = {}
    places = {}
    for file, name in dict.fromkeys(zip(files, given, strict=True)):
        tier = _tier(name, recordings[file])
        tiers.setdefault(recordings[file], set()).add(tier)
        places[file, name] = recordings[file], tier
    check_known(speakers := name_speakers(rule, tiers))
    new = {row: speakers[recording][tier].name for row, (recording, tier) in places.items()}
    table = table.with_text("speaker", [new[row] for row in zip(files, given, strict=True)])
    if "guessed_speaker" in table:
        return table.with_text("guessed_speaker", [None] * len(table))
    return table


def _tier(speaker: str, recording: Recording) -> str:
    """The part of a speaker's name that is not from the recording's path."""
    return f"{speaker} ".removeprefix(f"{speaker_by_path(None, recording)} ").strip()


def _recordings(names: Iterable[str]) -> dict[str, Recording]:
    paths = {name: Path(os.path.abspath(name.replace("\\", "/"))) for name in names}
    root = os.path.commonpath([path.parent for path in paths.values()] or [Path()])
    return {name: Recording(name, path, path.relative_to(root)) for name, path in paths.items()}
