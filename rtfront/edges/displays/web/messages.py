"""What the page and its server say to each other, in JSON. It is private to the two."""

from typing import Annotated

from msgspec import Meta, Struct

from rtfront.analysis.events import Consonant, Frame, Spectrum
from rtfront.analysis.laff.features import NAMES, Value
from rtfront.analysis.practice.coach import Attempt
from rtfront.analysis.practice.readings import Phase
from rtfront.analysis.practice.targets import Goal, Target
from rtfront.analysis.practice.verdict import Verdict
from rtfront.analysis.practice.voices import Group
from rtfront.edges.messages.topics import Status

LARGEST_TABLE = 12_000_000  # bytes. The page's own CSV is at most half of that.
FEATURES = (*NAMES, "nasal")


class Next(Struct, tag="next"):
    """Asks for the next few batches, in place of any that were asked for before."""

    drawing: bool
    count: Annotated[int, Meta(ge=1, le=20)] = 1


class Choices(Struct, tag="choices"):
    language: str
    group: Group | None = None
    target: str | Target | None = None
    f0: Annotated[float, Meta(ge=30, le=2000)] | None = None
    paused: bool = False
    # The page's name for this aim, which comes back with each verdict on it.
    aim: str = ""


class Clear(Struct, tag="clear"):
    """Another speaker may follow."""


class LoadTargets(Struct, tag="load"):
    name: str
    content: bytes


Request = Next | Choices | Clear | LoadTargets


class VowelNews(Struct):
    """Replaces what was said before of the vowel with this `time`."""

    phase: Phase
    time: float
    heard_at: float
    onset: float
    until: float
    confidence: float
    level: float | None
    f0: float | None
    f1: float | None
    f2: float | None
    f3: float | None
    f4: float | None
    ipa: str
    probability: float
    rival: str | None
    # In the order of FEATURES.
    features: list[float | None]
    values: list[Value | None]
    group: Group
    rate: float | None
    aim: str
    verdict: Verdict | None
    minor: float | None


class Clip(Struct):
    # The `time` of its vowel.
    time: float
    # 16 bits, little-endian.
    sound: bytes


class Batch(Struct, omit_defaults=True):
    # An id for this run of rtfront, and how many vowels it has found.
    stream: str
    heard: int
    sample_rate: int
    status: Status | None = None
    goal: Goal | None = None
    vowels: list[VowelNews] = []
    clips: list[Clip] = []
    frames: list[Frame] = []
    spectra: list[Spectrum] = []
    consonants: list[Consonant] = []
    # Of a file only: what came since the last batch.
    sound: bytes = b""
    # The outcome of `LoadTargets`.
    targets: list[Target] = []
    refusal: str = ""


def describe(attempt: Attempt, epoch: float, aim: str) -> VowelNews:
    reading = attempt.reading
    landmark, features = reading.landmark, reading.features
    return VowelNews(
        phase=reading.phase,
        time=landmark.time,
        heard_at=round(epoch + landmark.time, 4),
        onset=reading.onset,
        until=reading.until,
        confidence=landmark.confidence,
        level=landmark.level,
        **reading.measures._asdict(),
        ipa=features.ipa,
        probability=features.vowel_probability,
        rival=attempt.rival,
        features=[getattr(features, name) for name in FEATURES],
        values=[features.values.get(name) for name in FEATURES],
        group=attempt.nearest_group,
        rate=attempt.articulation_rate and round(attempt.articulation_rate, 2),
        aim=aim,
        verdict=attempt.verdict,
        minor=attempt.minor,
    )
