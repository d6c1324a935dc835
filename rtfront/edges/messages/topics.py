"""What each topic carries, and its JSON form: one flat object, a `Header` and then an event."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal, NamedTuple

import msgspec

from rtfront.analysis.events import Event
from rtfront.analysis.kinds import KINDS
from rtfront.analysis.laff.features import Features
from rtfront.edges.audio.source import Kind
from rtfront.errors import WireError

LARGEST_MESSAGE = 65536  # bytes
HEARTBEAT = 0.5  # s without a status, after which a publisher sends one anyway

State = Literal["waiting", "running", "no_device", "ended"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Status:
    """The publisher's heartbeat, and the health of its input."""

    state: State
    # The name of the microphone, file, pipe or caller.
    source: str = ""
    # Which of those it is.
    input: Kind | None = None
    # The stream's clock.
    time: float = 0.0
    # Of the loudest channel in the last 100 ms, in dB relative to full scale.
    level: float | None = None
    peak: float | None = None
    # Audio that never reached the analysis, since the stream began.
    lost_seconds: float = 0.0
    gaps: int = 0
    # What is wrong now, in words.
    warnings: tuple[str, ...] = ()
    # What has just happened, in words. Only one message has it.
    notice: str | None = None
    # Why the stream ended, if it failed.
    error: str | None = None
    # Messages so far on each other topic, so that losing the last ones shows. The publisher's.
    sent: dict[str, int] = field(default_factory=dict)

    def ended(self, reason: BaseException | None) -> "Status":
        """The last status of a stream that stopped for this reason. A signal is no error."""
        error = None
        if isinstance(reason, Exception):  # it may hold a file name that JSON can't
            error = str(reason).encode(errors="replace").decode()
        return replace(self, state="ended", error=error)


# Each topic's events, by their `type` on the wire. A message without a `type` is of the first.
TOPICS: dict[str, dict[str, type]] = {
    **{kind.topic: dict(kind.records) for kind in KINDS.values()},
    "features": {"features": Features},
    "whole_features": {"whole_features": Features},
    "status": {"status": Status},
}
# Too costly to compute and send by surprise: subscribing to everything doesn't turn these on.
BY_NAME_ONLY = frozenset(TOPICS) - {"vowel", "features", "track", "status"}

# A dict stands for an event whose topic or type this version doesn't know.
WireEvent = Event | Features | Status | dict[str, Any]


class Route(NamedTuple):
    topic: str
    type: str


# The first topic that carries each type of event.
ROUTES = {
    event_type: Route(topic, name)
    for topic, types in reversed(TOPICS.items())
    for name, event_type in types.items()
}
WHOLE_FEATURES = Route("whole_features", "whole_features")


class Header(msgspec.Struct, frozen=True, omit_defaults=True):
    """The fields that every message has."""

    v: Literal[1]
    stream: str
    seq: Annotated[int, msgspec.Meta(ge=0)]
    type: str | None = None
    # Unix times: when it was published, and when the sound at the event's `time` reached rtfront.
    sent_at: float | None = None
    heard_at: float | None = None
    # An id for this run of `rtfront serve`, if this is one of its callers' streams.
    server: str | None = None

    @property
    def run(self) -> str:
        """Changes when the publisher restarts."""
        return self.server or self.stream


class Message(msgspec.Struct, frozen=True):
    """One message, as it is sent and received."""

    topic: str
    header: Header
    event: WireEvent
    json: bytes


def encode(header: Header, event: object) -> bytes:
    return b"%b,%b" % (msgspec.json.encode(header)[:-1], msgspec.json.encode(event)[1:])


def decode(frames: list[bytes]) -> Message:
    """Raises WireError if the frames are not a message."""
    if len(frames) != 2:
        raise WireError(f"it has {len(frames)} frames, not 2")
    topic, json = frames[0].decode(errors="replace"), frames[1]
    if len(json) > LARGEST_MESSAGE:
        raise WireError(f"it has {len(json)} bytes, and the limit is {LARGEST_MESSAGE}")
    types = TOPICS.get(topic, {})
    try:
        header = msgspec.json.decode(json, type=Header)
        event_type = types.get(header.type or next(iter(types), ""), dict)
        return Message(topic, header, msgspec.json.decode(json, type=event_type), json)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise WireError(str(error)) from error
