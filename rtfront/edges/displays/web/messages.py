"""The requests and records of the page's topics. Those of the coach are public: docs/coach.md."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from rtfront.analysis.practice.coach import Attempt
from rtfront.analysis.practice.readings import Reading
from rtfront.analysis.practice.targets import Target
from rtfront.analysis.practice.voices import Group

# Bytes, which in base 64 must fit a message. On one's own machine, twice the page's longest CSV.
LARGEST_FILE, LARGEST_LOCAL_FILE = 3_000_000, 16_000_000
MOST_JUDGED = 32  # at once, which takes a few milliseconds

_Name = Annotated[str, Meta(max_length=2000)]


class AimRequest(Struct, tag="aim", forbid_unknown_fields=True):
    """Replaces the whole aim."""

    # By default, those of the connection.
    vowels: _Name | None = None
    target: _Name | Target | None = None
    f0: float | None = None
    group: Group | None = None
    name: _Name = ""
    text: _Name = ""
    language: _Name = "en"
    rivals: list[_Name] = []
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


Request = AimRequest | ClearRequest | JudgeRequest | TargetsRequest


class Answer(Struct):
    """To a request that needs no sound."""

    refusal: str = ""
    attempts: list[Attempt] = []
    targets: list[Target] = []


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
    for record in (Attempt, Answer, Clip, Sound, Rate)
}
