"""Who speaks: by the user's rule, or else by the tier's name, the subfolder or the file."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from rtfront.edges.audio.recordings import Recording, printable
from rtfront.errors import InputError

# Subfolders like these may hold anybody's recordings. That changes no name, but makes it a guess.
_NOT_A_SPEAKERS_FOLDER = re.compile(
    r"(wav|flac|mp3|audio|sound|clip|recording|file|data|corpus|raw|aligned|speaker|train|dev|test|"
    r"(wo)?m[ae]n|(fe)?male|boy|girl|kid|children|adults|controls|patients|learners|natives?|"
    r"word([ _-]?list)?|sentence|passage|reading|interview|conversation|pre|post)s?"
    r"|(session|task|day|block|part|group|condition|list)[ _-]?\w?\d*",
    re.IGNORECASE,
)


class Speaker(NamedTuple):
    name: str
    # Whether this may be several people, or somebody who has other names too.
    is_guessed: bool = False


# For each recording, by the name that a tier gives, which may be empty.
Speakers = dict[Recording, dict[str, Speaker]]


def check_rule(rule: str | None) -> None:
    try:
        re.compile(rule or "")
    except re.error as error:
        raise InputError(
            f"The speaker pattern {rule!r} is wrong: {error}. "
            "Give folder, file, tier or a regular expression."
        ) from None


def name_speakers(rule: str | None, tiers: Mapping[Recording, Collection[str]]) -> Speakers:
    """`tiers` has the names that each recording's tiers give."""
    groups = {recording: speaker_by_path(rule, recording) for recording in tiers}
    in_company = {groups[recording] for recording, names in tiers.items() if len(names) > 1}
    named: dict[str, list[Recording]] = defaultdict(list)
    for recording, names in tiers.items():
        for name in names:
            named[name].append(recording)
    roles = {name for name, found in named.items() if _is_a_role(name, found, len(tiers))}

    def speaker(name: str, recording: Recording) -> Speaker:
        group = groups[recording]
        if rule:
            # Two people in one recording stay two under any rule, and keep those names when alone.
            in_group = f"{group} {name}" if name and group in in_company else group
            return Speaker(name if name and rule == "tier" else in_group)
        by_path = not name or name in roles
        is_unsure = (by_path or len(named[name]) > 1) and not is_speakers_folder(recording)
        return Speaker(f"{group} {name}".strip() if by_path else name, is_unsure and len(tiers) > 1)

    return {r: {name: speaker(name, r) for name in names} for r, names in tiers.items()}


def check_known(speakers: Speakers) -> None:
    for recording, its_speakers in speakers.items():
        for name in (speaker.name for speaker in its_speakers.values() if speaker.is_guessed):
            raise InputError(
                f"Normalizing needs to know who speaks, and {name!r} in {recording.name} may or "
                "may not be the speaker of other files. Say who speaks with --speaker: folder (one "
                "person a folder), file (one a file), tier (one a tier's name), or a pattern such "
                "as '(s\\d+)_'."
            )


def is_speakers_folder(recording: Recording) -> bool:
    folders = recording.relative.parent.parts
    return len(folders) == 1 and not _NOT_A_SPEAKERS_FOLDER.fullmatch(folders[0])


def speaker_by_path(rule: str | None, recording: Recording) -> str:
    folder = recording.relative.parent
    if rule == "folder" and not folder.name:
        return printable(Path(os.path.abspath(recording.sound)).parent.name)
    if rule == "file":
        return printable(recording.relative.with_suffix("").as_posix())
    if rule is None or rule in ("folder", "tier"):
        return printable(folder.as_posix() if folder.name else recording.sound.stem)
    match = re.search(rule, recording.name)
    if match is None:
        raise InputError(f"The speaker pattern {rule!r} is not in {recording.name}. Change it.")
    return match[1 if match.lastindex else 0] or ""


def _is_a_role(name: str, recordings: list[Recording], of_all: int) -> bool:
    """A name such as "Participant" or "A" recurs, and means somebody else each time."""
    if len(name) == 1:
        return True
    folders = {recording.relative.parent for recording in recordings}
    if folders == {Path()}:
        is_in_names = all(name.casefold() in r.relative.stem.casefold() for r in recordings)
        return len(recordings) == of_all > 1 and not is_in_names
    return len(folders) > 1 and not all(name in folder.parts for folder in folders)
