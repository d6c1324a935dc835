"""What a caller may ask for, in its address and in text messages."""

from collections.abc import Collection, Iterable
from typing import Annotated, Any, TypeVar
from urllib.parse import parse_qsl

import msgspec
from msgspec import Meta, Struct

from rtfront.analysis.settings import Settings
from rtfront.analysis.sound.samples import HIGHEST_RATE, LOWEST_RATE
from rtfront.edges.audio.pcm import Encoding
from rtfront.edges.websocket.web_socket import Close
from rtfront.errors import InputError

LARGEST_REQUEST = 1 << 17  # bytes of a text message that the server reads itself
MOST_CHANNELS = 8
MOST_WORDS, LONGEST_TEXT = 100, 20_000
_LISTS = ("topics", "words")  # which an address gives with commas between
_Name = Annotated[str, Meta(max_length=1000)]
_Word = Annotated[str, Meta(max_length=100)]
_Ways = _Name | Annotated[list[_Name], Meta(max_length=16)]  # to say a word
_FEW = Meta(min_length=1, max_length=MOST_WORDS)
_T = TypeVar("_T")


class Refusal(InputError):
    """Ends a connection with this code. Any other `InputError` does so with `Close.POLICY`."""

    def __init__(self, code: Close, reason: str) -> None:
        super().__init__(reason)
        self.code = code


class PeerChoices(Struct, kw_only=True, forbid_unknown_fields=True):
    """Those of any connection."""

    topics: list[_Name] = msgspec.field(default_factory=lambda: ["vowel"])
    vowels: _Name | Annotated[list[_Name], Meta(max_length=200)] | None = None


class NewTopics(Struct, forbid_unknown_fields=True):
    topics: list[_Name]


class CallChoices(PeerChoices, kw_only=True):
    """None leaves a setting as the server has it. Nothing here may name a file."""

    rate: Annotated[int, Meta(ge=LOWEST_RATE, le=HIGHEST_RATE)]
    encoding: Encoding = "pcm16"
    channels: Annotated[int, Meta(ge=1, le=MOST_CHANNELS)] = 1
    channel: Annotated[int, Meta(ge=0)] | None = None
    sensitivity: float | None = None
    detector: _Name | None = None
    words: Annotated[list[_Word], _FEW] | Annotated[dict[_Word, _Ways | None], _FEW] | None = None
    text: Annotated[str, Meta(max_length=LONGEST_TEXT)] | None = None
    language: _Word = "en"
    dictionary: dict[_Word, _Ways] | None = None

    def settings(self, defaults: Settings) -> Settings:
        given = {name: getattr(self, name) for name in ("channel", "sensitivity", "detector")}
        chosen: Any = {name: value for name, value in given.items() if value is not None}
        return defaults | chosen


class _Typed(Struct):
    type: str


def from_query(query: str) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in parse_qsl(query, keep_blank_values=True):
        if name == "token":
            raise InputError("Proxies log addresses, so send the token as `Authorization: Bearer`.")
        if name in _LISTS:
            fields.setdefault(name, []).extend(filter(None, map(str.strip, value.split(","))))
        else:
            fields[name] = value
    return fields


def type_of(json: bytes) -> str:
    try:
        return msgspec.json.decode(json, type=_Typed).type
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        raise Refusal(
            Close.INVALID,
            'A text message must be a JSON object with a "type". Send audio as binary messages.',
        ) from None


def from_message(json: bytes) -> dict[str, Any]:
    if len(json) > LARGEST_REQUEST:
        raise Refusal(Close.TOO_BIG, f"This message may have {LARGEST_REQUEST} bytes at most.")
    fields = msgspec.json.decode(json)
    del fields["type"]
    return fields


def checked(fields: dict[str, Any], choices: type[_T]) -> _T:
    try:
        return msgspec.convert(fields, choices, strict=False)
    except msgspec.ValidationError as error:
        problem = str(error).replace("Object", "The request").replace("`$.", "`")
        raise InputError(f"{problem[:200]}. See docs/serving.md for the settings.") from None


def check_topics(topics: Iterable[str], offered: Collection[str]) -> None:
    if unknown := set(topics).difference(offered):
        raise InputError(f"There is no topic `{min(unknown)}`. Choose from: {', '.join(offered)}.")
