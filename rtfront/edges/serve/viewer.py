"""A connection that watches the stream of `rtfront live`, instead of sending one."""

from collections.abc import Sequence
from typing import Protocol

from rtfront.analysis.events import Event
from rtfront.edges.audio.recent_sound import RecentSound
from rtfront.edges.live.reporter import Reporter
from rtfront.edges.messages.topics import Message, Status
from rtfront.edges.serve import requests
from rtfront.edges.serve.peer import Peer, Services
from rtfront.edges.serve.requests import PeerChoices
from rtfront.edges.websocket.web_socket import Close

# What is only drawn or played is of no use late, so a viewer who is behind misses it.
_PASSING = frozenset({"frame", "spectrum", "sound"})
_MOST_UNSENT = 32 << 20  # bytes of the rest


class Stage(Protocol):
    sound: RecentSound

    def join(self, viewer: "Viewer") -> None: ...

    def leave(self, viewer: "Viewer") -> None: ...

    def follow_demand(self) -> None: ...


class Viewer(Peer):
    def __init__(self, services: Services, stage: Stage, query: str) -> None:
        super().__init__(services)
        self._stage, self._query = stage, query

    def on_open(self) -> None:
        try:
            choices = requests.checked(requests.from_query(self._query), PeerChoices)
            self.vowels, self._reporter = choices.vowels, Reporter(self.encoder, choices.vowels)
            self.ask_for(choices.topics)
            self._stage.join(self)
        except Exception as error:
            self.fail(error)

    def on_text(self, data: bytes) -> None:
        try:
            self.obey(requests.type_of(data), data)
            self.send_kept()
        except Exception as error:
            self.fail(error)

    def on_gone(self) -> None:
        super().on_gone()
        self._stage.leave(self)

    def show(self, events: Sequence[Event] | Sequence[Status], epoch: float) -> None:
        if self.unsent > _MOST_UNSENT:
            self.refuse(Close.POLICY, "The viewer has stopped reading.")
        if self.is_closing:
            return
        try:
            if isinstance(status := events[0], Status):
                self.see(events, epoch)
                self.encoder.publish(status)
            else:
                self._reporter.report(events, epoch)  # type: ignore[arg-type]
                self.see(events, epoch)
        except Exception as error:
            self.fail(error)

    def recent_sound(self) -> RecentSound:
        return self._stage.sound

    def follow_demand(self) -> None:
        self._reporter.topics = {"vowel", *self.asked}  # so that statuses count them
        self._stage.follow_demand()

    def keep(self, message: Message) -> None:
        if not (message.topic in _PASSING and self.unsent):
            super().keep(message)
