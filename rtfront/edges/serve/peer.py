"""What a caller and a viewer have in common: topics, messages out, requests in, and an end."""

import asyncio
import logging
import traceback
from collections.abc import Awaitable, Callable, Sequence, Set
from typing import Any, NamedTuple

import msgspec

from rtfront.analysis.events import Event
from rtfront.analysis.phones.inventories import Vowels
from rtfront.edges.audio.recent_sound import RecentSound
from rtfront.edges.live.reporter import heard_at
from rtfront.edges.messages.encoder import Encoder
from rtfront.edges.messages.topics import TOPICS, Message, Route, Status
from rtfront.edges.serve import requests
from rtfront.edges.serve.helpers import Helpers
from rtfront.edges.serve.page import PageHook, Records, TabHook
from rtfront.edges.serve.requests import NewTopics, Refusal
from rtfront.edges.websocket.web_socket import Close, WebSocket
from rtfront.errors import InputError

_LINES_A_MESSAGE = 100  # since clients limit the size of a message
_MOST_JOBS = 8  # that a connection may have waiting for a helper


class Services(NamedTuple):
    page: PageHook | None
    helpers: Helpers


class Peer(WebSocket):
    """It is also the `Watcher` through which its tab, if it has one, hears the stream."""

    def __init__(self, services: Services, server: str | None = None) -> None:
        super().__init__()
        self.asked: Set[str] = frozenset()
        self.topics: Set[str] = frozenset()  # that the tab needs
        self.encoder = Encoder(self.keep, server)
        self.vowels: Vowels = None
        self.jobs: set[asyncio.Task[None]] = set()
        self.services = services
        self.tab: TabHook | None = None
        self._page_topics = services.page.topics if services.page else {}
        self._page_routes = {
            record: Route(topic, name)
            for topic, records in self._page_topics.items()
            for name, record in records.items()
        }
        self._lines: list[bytes] = []
        self._epoch = 0.0
        self._last_work: asyncio.Task[None] | None = None  # for its tab

    def recent_sound(self) -> RecentSound:
        """For its tab."""
        raise NotImplementedError

    def follow_demand(self) -> None:
        """Called when `asked` or `topics` has changed."""
        raise NotImplementedError

    def after_job(self) -> None:
        self.send_kept()

    def say_last(self, error: Exception) -> None:
        self.encoder.publish(Status(state="ended").ended(error))

    def ask_for(self, topics: Sequence[str]) -> None:
        requests.check_topics(topics, {**TOPICS, **self._page_topics})
        self.asked = frozenset(topics)
        page = self.services.page
        if page and not self.tab and not self.asked.isdisjoint(self._page_topics):
            self.tab = page.open_tab(self.recent_sound(), self.vowels, self._later)
        self.topics = self.tab.needs(self.asked) if self.tab else frozenset()
        self.follow_demand()

    def obey(self, kind: str, json: bytes) -> None:
        if kind == "topics":
            self.ask_for(requests.checked(requests.from_message(json), NewTopics).topics)
        elif self.tab:
            self._tell(self.tab.obey(json))
            self.ask_for(list(self.asked))
        else:
            raise InputError(f"No topic that was asked for takes a message of type `{kind[:40]}`.")

    def see(self, events: Sequence[Event] | Sequence[Status], epoch: float) -> None:
        if self.tab:
            self._epoch = epoch
            self._tell(self.tab.hear(events))

    def keep(self, message: Message) -> None:
        """Until `send_kept`. The last status comes unasked."""
        event = message.event
        if message.topic in self.asked or (type(event) is Status and event.state == "ended"):
            self._lines.append(message.json)

    def send_kept(self) -> None:
        if lines := self._lines:
            self._lines = []
            for at in range(0, len(lines), _LINES_A_MESSAGE):
                self.send(b"\n".join(lines[at : at + _LINES_A_MESSAGE]))

    def start_job(self, job: Awaitable[None]) -> asyncio.Task[None]:
        task = asyncio.ensure_future(job)
        self.jobs.add(task)
        task.add_done_callback(self._job_done)
        return task

    def refuse(self, code: Close, reason: str) -> None:
        """The last status has the whole reason, and the close as much of it as fits."""
        if not self.is_closing:
            self.break_off(reason)
            self.send_kept()
            self.close(code, reason)
            for job in self.jobs:
                job.cancel()

    def break_off(self, reason: str) -> None:
        """It never raises, since it may be the answer to a failure."""
        try:
            self.say_last(InputError(reason))
        except Exception as error:
            _log(error)

    def fail(self, error: BaseException) -> None:
        if isinstance(error, InputError | msgspec.DecodeError):
            self.refuse(error.code if isinstance(error, Refusal) else Close.POLICY, str(error))
            return
        _log(error)
        self.tab = None
        self.refuse(Close.INTERNAL_ERROR, "The server failed on this stream. Call again.")

    def on_gone(self) -> None:
        self.tab = None
        self._lines.clear()
        for job in self.jobs:
            job.cancel()

    def _tell(self, records: Records) -> None:
        for record in records:
            route = self._page_routes[type(record)]
            if route.topic in self.asked:
                self.encoder.publish(record, heard_at=heard_at(record, self._epoch), route=route)

    def _later(self, work: Callable[[], Any], then: Callable[[Any], Records]) -> None:
        async def in_turn(earlier: asyncio.Task[None] | None) -> None:
            if earlier:  # so that results keep their order, and one caller holds one helper
                await asyncio.wait([earlier])
            self._tell(then(await self.services.helpers.run(work)))

        if len(self.jobs) >= _MOST_JOBS:
            raise Refusal(Close.TRY_LATER, "Requests came faster than they could be answered.")
        self._last_work = self.start_job(in_turn(self._last_work))

    def _job_done(self, job: asyncio.Task[None]) -> None:
        self.jobs.remove(job)
        if not job.cancelled() and (error := job.exception()):
            self.fail(error)
        self.after_job()


def _log(error: BaseException) -> None:
    """Without the error's own words, which may quote what was said."""
    where = "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger("rtfront").error("A stream failed: %s\n%s", type(error).__name__, where)
