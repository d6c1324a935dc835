"""One caller: its sound and requests wait here for their turn, and become a stream's messages."""

import asyncio
import time
from collections import deque
from dataclasses import dataclass
from typing import Any, Protocol

from rtfront.analysis.events import Event
from rtfront.analysis.settings import Settings
from rtfront.edges.audio.pcm import Pcm, is_sound_file
from rtfront.edges.audio.recent_sound import RecentSound
from rtfront.edges.audio.source import Audio, Gap, Kind
from rtfront.edges.live.reporter import Reporter
from rtfront.edges.live.stream import LiveStream, SoundSink, Watcher
from rtfront.edges.messages.topics import HEARTBEAT, Message
from rtfront.edges.serve import requests
from rtfront.edges.serve.mirror import Mirror
from rtfront.edges.serve.peer import Peer, Services
from rtfront.edges.serve.requests import CallChoices, Refusal
from rtfront.edges.serve.rounds import Push, Rounds
from rtfront.edges.serve.words import TextToAlign, pronunciations
from rtfront.edges.websocket.web_socket import Close
from rtfront.errors import InputError

_TURN_SECONDS = 0.1  # of sound at most. A request counts as that much.
_PROMPT_PACE, _PROMPT_BURST = 1.25, 1  # times real time, and s, that are served at once
_MOST_WAITING = 1 << 18  # bytes, beyond which no more is read
_MOST_REQUESTS = 8  # likewise
_MOST_UNSENT = 1 << 20  # bytes, beyond which no more is analyzed
_SOUND_KEPT = 30  # s, for a tab


class Host(Protocol):
    services: Services
    defaults: Settings
    idle_seconds: float
    rounds: Rounds
    mirror: Mirror | None

    def admit(self, call: "Call") -> None:
        """Raises if there is no place for it."""

    def dismiss(self, call: "Call") -> None: ...


@dataclass
class _Caller:
    sample_rate: int
    name: str = "caller"
    kind: Kind = "caller"


class Call(Peer):
    def __init__(self, host: Host, query: str, *, has_token: bool) -> None:
        super().__init__(host.services, host.mirror.server if host.mirror else None)
        self.has_token = has_token
        self.due, self.has_more = 0.0, False
        self._host, self._query, self._wake = host, query, host.rounds.wake
        self._mirror: Mirror | None = None  # once it has a stream
        self._stream: LiveStream | None = None
        self._text: TextToAlign | None = None
        self._sound = bytearray()
        self._taken = self._counted = 0  # bytes of sound
        self._requests: deque[tuple[int, bytes]] = deque()  # each after so many bytes of sound
        self._may_start = True
        self._is_watched = False  # whether anyone wants its health, or its sound
        self._is_unread = self._is_ending = False
        self._sound_sinks: list[SoundSink] = []
        self._watchers: list[Watcher] = []
        self._active_at = self._status_at = time.monotonic()

    def on_open(self) -> None:
        try:
            self._host.admit(self)
            self._choose(requests.from_query(self._query))
        except Exception as error:
            self.fail(error)

    def on_binary(self, data: bytes) -> None:
        self._sound += data
        if len(self._sound) > _MOST_WAITING:
            self.hold("backlog")
        self._wake(self)

    def on_text(self, data: bytes) -> None:
        self._requests.append((self._taken + len(self._sound), data))
        if len(self._requests) > _MOST_REQUESTS or len(data) > _MOST_WAITING:
            self.hold("backlog")
        self._wake(self)

    def on_gone(self) -> None:
        if self._stream:
            self.break_off("The caller left without ending the stream.")
        super().on_gone()
        self._host.dismiss(self)

    def turn(self, now: float) -> Push | None:
        stream, sound = self._stream, self._sound
        if not stream or self._is_unread or self._is_ending:
            return None
        size = self._requests[0][0] - self._taken if self._requests else len(sound)
        size = self._turn_bytes if size > self._turn_bytes else size - size % self._frame_bytes
        if not (size or self._requests):
            self.release("backlog")
            return None
        self._active_at = now
        self.due = max(self.due, now - _PROMPT_BURST) + (size or self._turn_bytes) / self._pace
        if not size:
            self._obey_next()
            return None
        if not self._taken:
            self._begin(stream, now)
        samples = self._decode(sound[:size])
        del sound[:size]
        self._taken += size
        self.has_more = bool(self._is_watched or sound or self._requests or self.holds)
        return stream.pipeline.front_end, samples, stream.pipeline.kinds

    def take(self, sound: Audio, events: list[Event]) -> None:
        stream = self._stream
        assert stream
        stream.pipeline.set_epoch(sound.arrived_at)
        stream.report(events)
        if self._is_watched and stream.watch(sound, events):
            self._status_at = self._active_at
        self._go_on()

    def count_sound(self) -> float:
        """The seconds that were analyzed since it was last asked."""
        size, self._counted = self._taken - self._counted, self._taken
        return size and size / self._frame_bytes / self._choices.rate

    def tick(self, now: float) -> None:
        """Every HEARTBEAT."""
        if self.jobs:
            self._active_at = now
        idle = self._host.idle_seconds
        if now > self._active_at + idle:
            lack = "read none of its events" if self.unsent else "sent nothing"
            self.refuse(Close.POLICY, f"The caller {lack} for {idle:g} s.")
        elif self._stream and self._is_watched and now > self._status_at + HEARTBEAT:
            health = self._stream.health
            self._stream.tell(health.status() if self._sound else health.idle())
        self._go_on()

    def recent_sound(self) -> RecentSound:
        sound = RecentSound(self._choices.rate, self._settings.get("channel"), _SOUND_KEPT)
        sound.add(Gap(self._taken // self._frame_bytes))
        self._sound_sinks.append(sound.add)
        self._watchers.append(self)
        return sound

    def follow_demand(self) -> None:
        if stream := self._stream:
            stream.pipeline.check(self.asked - {"word"})
            stream.health.catch_up(self._taken // self._frame_bytes)
            self._is_watched = "status" in self.asked or bool(self._sound_sinks)
            stream.ask_for(self.asked | self._mirror.topics if self._mirror else self.asked)

    def keep(self, message: Message) -> None:
        super().keep(message)
        if self._mirror:
            self._mirror.offer(message)

    def say_last(self, error: Exception | None) -> None:
        stream, self._stream, self._text = self._stream, None, None
        self._sound.clear()
        self._requests.clear()
        if stream:
            try:
                self._flush(stream)
            finally:
                stream.end(error)
        elif error:
            super().say_last(error)
        self._sound_sinks.clear()

    def after_job(self) -> None:
        self._go_on()

    def _flush(self, stream: LiveStream) -> None:
        stream.health.catch_up(self._taken // self._frame_bytes)
        stream.pipeline.set_epoch(time.time())
        stream.flush()

    def _go_on(self) -> None:
        """Sends what it has to say, and asks for another turn if it needs one."""
        self.send_kept()
        self._is_unread = self.unsent > _MOST_UNSENT
        if self._stream and not self._is_unread:
            if len(self._sound) < _MOST_WAITING // 2 and not self._requests:
                self.release("backlog")
            if self._sound or self._requests:
                self._wake(self)

    def _choose(self, fields: dict[str, Any]) -> None:
        self._fields, choices = fields, requests.checked(fields, CallChoices)
        self._choices, self._settings = choices, choices.settings(self._host.defaults)
        if (self._settings.get("channel") or 0) >= choices.channels:
            raise InputError(f"`channel` counts from 0, and `channels` is {choices.channels}.")
        if choices.words and choices.text is not None:
            raise InputError("Give `words` to spot or a `text` to align, not both.")
        pcm = Pcm(choices.encoding, choices.channels)
        self._decode, self._frame_bytes = pcm.decode, pcm.frame_bytes
        self._pace = _PROMPT_PACE * choices.rate * pcm.frame_bytes  # bytes a second
        self._turn_bytes = round(_TURN_SECONDS * choices.rate) * self._frame_bytes
        self.start_job(self._open_stream(choices))

    async def _open_stream(self, choices: CallChoices) -> None:
        self.tab, self.vowels, self._text = None, choices.vowels, None
        self._sound_sinks.clear()
        self._watchers.clear()
        if choices.words:
            self._settings["words"] = await pronunciations(choices, self.services.helpers)
        if choices.text is not None:
            self._settings["words"] = None
            self._text = TextToAlign(choices, self._settings.get("channel"), self.services.helpers)
            self._sound_sinks.append(self._text.add)
            await self._text.check()
        # An odd rate's filter and the tree of many words take milliseconds to make.
        stream = await asyncio.to_thread(
            LiveStream,
            _Caller(choices.rate),
            self._settings,
            Reporter(self.encoder, choices.vowels),
            sound_sinks=self._sound_sinks,
            watchers=self._watchers,
        )
        if self.is_closing:
            return
        self._stream = stream
        self.ask_for([*choices.topics, *(["word"] if choices.words or self._text else [])])
        if "status" in self.asked:
            stream.tell(stream.health.status())

    def _begin(self, stream: LiveStream, now: float) -> None:
        if is_sound_file(self._sound):
            raise Refusal(
                Close.UNSUPPORTED, "This is a sound file. Send raw samples, with no header."
            )
        if "word" in self.asked and not (self._text or self._settings.get("words")):
            raise InputError("The topic `word` needs `words` to spot, or a `text` to align.")
        self._may_start, self.due = False, now - _TURN_SECONDS
        if mirror := self._host.mirror:
            self._mirror = mirror
            self.follow_demand()
            stream.tell(stream.health.status())  # from which subscribers can tell what they miss

    def _obey_next(self) -> None:
        _, json = self._requests.popleft()
        kind = requests.type_of(json)
        if kind == "end":
            self._is_ending = True
            self.start_job(self._end())
        elif kind == "start" and self._may_start:
            self._may_start, self._stream = False, None
            self._choose(self._fields | requests.from_message(json))
        elif kind == "start":
            raise InputError("`start` may come once, before any sound.")
        else:
            self.obey(kind, json)
            self._go_on()

    async def _end(self) -> None:
        if not (stream := self._stream):
            return
        self._flush(stream)
        self.send_kept()
        if self._text:
            async for words in self._text.words():
                stream.report(words)
                self.send_kept()
        if others := self.jobs - {asyncio.current_task()}:
            await asyncio.wait(others)
        self.say_last(None)
        self.send_kept()
        self.close(patience=self._host.idle_seconds)
