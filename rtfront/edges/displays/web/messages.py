"""The requests and records of the page's topics. docs/practice.md has the public ones."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from rtfront.analysis.practice.assessment import Assessment
from rtfront.analysis.practice.coach import Attempt
from rtfront.analysis.practice.readings import Reading
from rtfront.analysis.practice.targets import Target
from rtfront.analysis.practice.voices import Group

# Bytes, which in base 64 must fit a message. On one's own machine, twice the page's longest CSV.
LARGEST_FILE, LARGEST_LOCAL_FILE = 3_000_000, 16_000_000
MOST_JUDGED = 32  # at once, which takes a few milliseconds
LONGEST_TEXT, MOST_RIVALS = 200, 8

_Text = Annotated[str, Meta(max_length=LONGEST_TEXT)]
_Name = Annotated[str, Meta(max_length=4000)]


class AimRequest(Struct, tag="aim", forbid_unknown_fields=True):
    """Replaces the whole aim."""

    # By default, those of the connection.
    vowels: _Name | None = None
    target: _Name | Target | None = None
    f0: float | None = None
    group: Group | None = None
    name: _Name = ""
    text: _Text = ""
    language: _Name = "en"
    rivals: Annotated[list[_Text], Meta(max_length=MOST_RIVALS)] = []
    paused: bool = False


class ClearRequest(Struct, tag="clear"):
    """Another speaker may follow."""


class JudgeRequest(Struct, tag="judge"):
    aim: AimRequest
    readings: Annotated[list[Reading], Meta(max_length=MOST_JUDGED)]


class TargetsRequest(Struct, tag="targets"):
    name: _Name
    content: bytes
    vowels: _Name


class ListRequest(Struct, tag="list"):
    name: _Name
    content: bytes


class PronounceRequest(Struct, tag="pronounce"):
    aim: AimRequest


SlowRequest = TargetsRequest | ListRequest | PronounceRequest
Request = AimRequest | ClearRequest | JudgeRequest | SlowRequest


class Answer(Struct):
    """To a request that needs no sound."""

    refusal: str = ""
    attempts: list[Attempt] = []
    targets: list[Target] = []
    entries: list[list[str]] = []
    # Each word of a text, and its phones.
    words: list[tuple[str, list[str]]] = []


class Clip(Struct):
    # What it is the sound of, and that one's `time`.
    of: Literal["attempt", "assessment"]
    time: float
    start: float
    rate: int
    # 16 bits, little-endian.
    sound: bytes


class Sound(Struct):
    """What came of a recording since the last one, up to `time`."""

    time: float
    rate: int
    sound: bytes


class Rate(Struct):
    time: float
    articulation_rate: float | None


TOPICS: dict[str, dict[str, type]] = {
    record.__name__.lower(): {record.__name__.lower(): record}
    for record in (Attempt, Assessment, Answer, Clip, Sound, Rate)
}
