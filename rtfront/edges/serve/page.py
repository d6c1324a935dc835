"""What a page adds to the server: its files, and topics and requests of its own."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from typing import Any, Protocol

from rtfront.analysis.events import Event
from rtfront.analysis.phones.inventories import Vowels
from rtfront.edges.audio.recent_sound import RecentSound
from rtfront.edges.messages.topics import Status
from rtfront.edges.websocket.http import Files

# Of the types in `PageHook.topics`. Those of a topic that was not asked for are dropped.
Records = Iterable[object]
# Runs work that can be pickled in another process, and then gives its result to the function.
Later = Callable[[Callable[[], Any], Callable[[Any], Records]], None]


class TabHook(Protocol):
    """Belongs to one connection. Hundreds share its thread, so slow work must be done `Later`."""

    def needs(self, topics: Set[str]) -> Set[str]:
        """The wire's topics to compute for it, given all that the connection asks for now."""

    def hear(self, events: Sequence[Event] | Sequence[Status]) -> Records: ...

    def obey(self, json: bytes) -> Records:
        """Gets each text message that is not the server's. An `InputError` ends the connection."""


class PageHook(Protocol):
    @property
    def files(self) -> Files: ...

    @property
    def topics(self) -> Mapping[str, Mapping[str, type]]:
        """As in `TOPICS`."""

    def open_tab(self, sound: RecentSound, vowels: Vowels, later: Later) -> TabHook:
        """Called once a connection asks for one of `topics`."""
