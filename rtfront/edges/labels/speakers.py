"""Who speaks: by the user's rule, or else by the tier's name, the subfolder or the file."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

from rtfront.edges.audio.recordings import Recording, printable
from rtfront.errors import InputError

# Names like these mean somebody else in each recording.
_ROLE = re.compile(
    r"((participant|subject|speaker|talker|informant|interviewe[er]|respondent|consultant|child|"
    r"mother|father|caller|default|main|track|channel|sprecher(in)?|locuteur|hablante|"
    r"patient|client|student|learner|teacher|experimenter|researcher|agent|user|voice|unknown|"
    r"male|female|adult|parent|proband(in)?|sujet|sujeto|participante|spreker|falante|parlante|"
    r"spkr?|spr|chi|mot|par|inv|int|vp)[ _-]*)?[a-z\d]?",
    re.IGNORECASE,
)
# Subfolders like these sort recordings by kind, group or task, and may hold anybody's.
_NOT_A_SPEAKERS_FOLDER = re.compile(
    r"(wav|flac|mp3|audio|sound|clip|recording|file|data|corpus|raw|aligned|speaker|train|dev|test|"
    r"(wo)?m[ae]n|(fe)?male|boy|girl|kid|children|adults|controls|patients|learners|natives?|"
    r"word([ _-]?list)?|sentence|passage|reading|interview|conversation|pre|post)s?"
    r"|(session|task|day|block|part|group|condition|list)[ _-]?\w?\d*",
    re.IGNORECASE,
)
_CURE = (
    "Say who speaks with --speaker: folder (one person a folder), file (one a file), "
    "tier (one a tier's name), or a pattern such as '(s\\d+)_'."
)


def check_rule(rule: str | None) -> None:
    try:
        re.compile(rule or "")
    except re.error as error:
        raise InputError(
            f"The speaker pattern {rule!r} is wrong: {error}. "
            "Give folder, file, tier or a regular expression."
        ) from None


def shared_groups(rule: str | None, tiers: Mapping[Recording, Collection[str]]) -> list[str]:
    """The rule's groups in which some recordings have one speaker, and others several."""
    alone: set[str] = set()
    together: set[str] = set()
    for recording, names in tiers.items() if rule else ():
        with suppress(InputError):  # that recording will say so
            (together if len(names) > 1 else alone).add(_by_path(rule, recording))
    return sorted(alone & together)


def name_speakers(
    rule: str | None, recording: Recording, tiers: Collection[str], shared: Collection[str]
) -> dict[str, str]:
    """The speaker for each name that the recording's tiers give, which may be empty."""
    group = _by_path(rule, recording)

    def speaker(name: str) -> str:
        if not name:
            return group
        if rule == "tier" or (rule is None and _is_a_person(name, recording)):
            return name
        # Two people in one recording stay two under any rule, and keep those names when alone.
        return group if rule and len(tiers) == 1 and group not in shared else f"{group} {name}"

    return {name: speaker(name) for name in tiers}


def check_grouping(tiers: Mapping[Recording, Collection[str]]) -> None:
    """Stops where the speakers that are guessed without a rule may not be the real ones."""
    if len(tiers) < 2:
        return
    named: dict[str, list[Recording]] = defaultdict(list)
    for recording, names in tiers.items():
        for name in names:
            if _is_a_person(name, recording):
                named[name].append(recording)
            elif not _is_in_a_speakers_folder(recording):
                raise InputError(
                    f"Normalizing needs to know who speaks, and {recording.name} may or may not "
                    f"have the speaker of other files. {_CURE}"
                )
    for name, recordings in named.items():
        everywhere = len(recordings) == len(tiers) or len({r.sound.parent for r in recordings}) > 1
        if everywhere and not all(_is_in_path(name, recording) for recording in recordings):
            raise InputError(
                f"Normalizing needs to know who speaks, and the tiers named {name!r} in "
                f"{len(recordings)} files may be one person's or several people's. {_CURE}"
            )


def _is_in_a_speakers_folder(recording: Recording) -> bool:
    folders = recording.relative.parent.parts
    return len(folders) == 1 and not _NOT_A_SPEAKERS_FOLDER.fullmatch(folders[0])


def _is_a_person(name: str, recording: Recording) -> bool:
    is_numbered = len(name) > 1 and name[-1].isdigit()
    return not _ROLE.fullmatch(name) or (is_numbered and _is_in_path(name, recording))


def _is_in_path(name: str, recording: Recording) -> bool:
    path = f"{recording.sound.parent.name}/{recording.relative}"
    return bool(re.search(rf"(?<![^\W_]){re.escape(name)}(?![^\W\d_])", path, re.IGNORECASE))


def _by_path(rule: str | None, recording: Recording) -> str:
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
