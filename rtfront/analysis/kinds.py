"""The kinds of event. A new one is a part in `stream/` and a line here.

Keywords, topics, the schema, the flags of `analyze` and its columns all follow from this table.
"""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, TypedDict, cast

from rtfront.analysis import events
from rtfront.analysis.settings import Settings
from rtfront.errors import InputError


class Kind(NamedTuple):
    topic: str
    # By their `type` on the wire. A message without a `type` is of the first.
    records: Mapping[str, type]
    # Its module and class under `rtfront.analysis`, which are loaded only when it is wanted.
    part: str
    # What it adds to a table of `analyze`, if it has a flag there.
    rows: str = ""
    # Whether the paper's detector, which has no network, can give it.
    by_paper: bool = True


KINDS = {
    "vowels": Kind("vowel", {"landmark": events.Landmark}, "stream.vowels.Vowels"),
    "tracks": Kind(
        "track",
        {"track_point": events.TrackPoint, "vowel_end": events.VowelEnd},
        "stream.tracks.Tracks",
    ),
    "consonants": Kind(
        "consonant",
        {"consonant": events.Consonant},
        "stream.consonants.Consonants",
        rows="the landmarks of consonants and glides",
        by_paper=False,
    ),
    "phones": Kind(
        "phone", {"phone": events.Phone}, "stream.phones.Phones", rows="each phone", by_paper=False
    ),
    "visemes": Kind("viseme", {"viseme": events.Viseme}, "stream.visemes.Visemes", by_paper=False),
    # The setting `words` turns this one on.
    "words": Kind(
        "word",
        {"word": events.Word},
        "stream.words.Words",
        rows="the words that are listened for",
        by_paper=False,
    ),
    "speech": Kind(
        "speech",
        {"speech_start": events.SpeechStart, "speech_end": events.SpeechEnd},
        "stream.speech.Speech",
        rows="the start and the end of each stretch of speech",
        by_paper=False,
    ),
    "frames": Kind("frame", {"frame": events.Frame}, "stream.frames.Frames"),
    "spectra": Kind("spectrum", {"spectrum": events.Spectrum}, "stream.spectra.Spectra"),
}

# Names in KINDS. This is what is passed around inside the package.
Kinds = frozenset[str]
VOWELS: Kinds = frozenset({"vowels"})


class Wanted(TypedDict, total=False):
    """`keywords()` again, only for type checkers."""

    tracks: bool
    consonants: bool
    phones: bool
    visemes: bool
    speech: bool
    frames: bool
    spectra: bool


class Options(Wanted, Settings, total=False):
    """The keywords of the functions that make a `FrontEnd` and push to it."""


def keywords() -> list[str]:
    """The kinds that a keyword of their name turns on, as `consonants=True` does."""
    return [name for name in KINDS if name not in VOWELS and name not in Settings.__annotations__]


def kinds_wanted(wanted: Mapping[str, object]) -> Kinds:
    """Vowels, and the kinds that these keywords turn on."""
    if unknown := wanted.keys() - keywords():
        raise InputError(
            f"{min(unknown)} is no kind of event; give some of {', '.join(keywords())}"
        )
    return VOWELS.union(name for name, on in wanted.items() if on)


def split_options(options: Mapping[str, Any]) -> tuple[Kinds, Settings]:
    settings = dict(options)
    wanted = {name: settings.pop(name) for name in keywords() if name in settings}
    return kinds_wanted(wanted), cast("Settings", settings)


def kinds_on(topics: Iterable[str]) -> Kinds:
    """Vowels, and the kinds that these topics carry."""
    wanted = set(topics)
    return VOWELS.union(name for name, kind in KINDS.items() if kind.topic in wanted)
