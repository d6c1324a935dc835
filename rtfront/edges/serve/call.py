"""One caller: what it chooses, and how its sound and requests become a stream's messages."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from rtfront.analysis.events import Event
from rtfront.analysis.settings import Settings
from rtfront.edges.audio.pcm import Pcm, is_sound_file
from rtfront.edges.audio.recent_sound import RecentSound
from rtfront.edges.audio.source import Audio, Gap, Kind
from rtfront.edges.live.reporter import Reporter
from rtfront.edges.live.stream import LiveStream, SoundSink, Watcher
from rtfront.edges.messages.topics import HEARTBEAT, Message
from rtfront.edges.serve import requests
from rtfront.edges.serve.inbox import Inbox
from rtfront.edges.serve.mirror import Mirror
from rtfront.edges.serve.peer import Peer, Services
from rtfront.edges.serve.requests import CallChoices, Refusal
from rtfront.edges.serve.rounds import Rounds
from rtfront.edges.serve.words import TextToAlign, pronunciations
from rtfront.edges.websocket.web_socket import Close
from rtfront.errors import InputError

# Beyond so many bytes unsent, or jobs waiting for a helper, no more of a caller is heard.
_MOST_UNSENT, _MOST_JOBS = 1 << 20, 4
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
        self._host, self._query = host, query
        self._inbox = inbox = Inbox(self, host.rounds)
        self.on_binary, self.on_text = inbox.add_sound, inbox.add_request  # type: ignore[assignment]
        self._mirror: Mirror | None = None  # once it has sound
        self._stream: LiveStream | None = None
        self._text: TextToAlign | None = None
        self._sound_sinks: list[SoundSink] = []
        self._watchers: list[Watcher] = []
        self._may_start, self._is_ending = True, False
        self._status_at, self._counted = time.monotonic(), 0

    def on_open(self) -> None:
        try:
            self._host.admit(self)
            self._choose(requests.from_query(self._query))
        except Exception as error:
            self.fail(error)

    def on_gone(self) -> None:
        if self._stream:
            self.break_off("The caller left without ending the stream.")
        super().on_gone()
        self._host.dismiss(self)

    def begin(self, sound: bytearray) -> None:
        if is_sound_file(sound):
            reason = "This is a sound file. Send raw samples, with no header."
            raise Refusal(Close.UNSUPPORTED, reason)
        self._check_words()
        self._may_start, self._mirror = False, self._host.mirror
        if self._mirror and (stream := self._stream):
            self.follow_demand()
            stream.tell(stream.health.status())  # from which subscribers can tell what they miss

    def answer(self, json: bytes) -> None:
        kind = requests.type_of(json)
        may_start, self._may_start = self._may_start, False
        if kind == "end":
            self._is_ending, self._inbox.target = True, None
            self.start_job(self._end())
        elif kind == "start" and may_start:
            self._stream, self._inbox.target = None, None
            self._choose(self._fields | requests.from_message(json))
        elif kind == "start":
            raise InputError("`start` may come once, before any sound or other message.")
        else:
            self.obey(kind, json)
            self._go_on()

    def take(self, samples: np.ndarray, arrived_at: float, events: list[Event]) -> None:
        stream = self._stream
        assert stream
        stream.pipeline.set_epoch(arrived_at)
        stream.report(events)
        if self._inbox.is_watched and stream.watch(Audio(samples, arrived_at), events):
            self._status_at = self._inbox.active_at
        self._go_on()

    def count_sound(self) -> float:
        """The seconds that were analyzed since it was last asked."""
        frames, self._counted = self._inbox.frames - self._counted, self._inbox.frames
        return frames and frames / self._choices.rate

    def text_bytes(self) -> int:
        """Of the sound that it keeps to align."""
        return len(self._text.sound) if self._text else 0

    def tick(self, now: float) -> None:
        """Every HEARTBEAT."""
        if self.jobs:
            self._inbox.active_at = now
        idle = self._host.idle_seconds
        if now > self._inbox.active_at + idle:
            lack = "read none of its events" if self.unsent else "sent nothing"
            self.refuse(Close.POLICY, f"The caller {lack} for {idle:g} s.")
        elif self._stream and self._inbox.is_watched and now > self._status_at + HEARTBEAT:
            health = self._stream.health
            self._stream.tell(health.status() if self._inbox.has_sound else health.idle())
        self._go_on()

    def recent_sound(self) -> RecentSound:
        sound = RecentSound(self._choices.rate, self._settings.get("channel"), _SOUND_KEPT)
        sound.add(Gap(self._inbox.frames))
        self._sound_sinks.append(sound.add)
        self._watchers.append(self)
        return sound

    def ask_for(self, topics: Sequence[str]) -> None:
        super().ask_for([*topics, "word"] if self._has_words() else topics)
        if self._inbox.frames:  # until then, `start` may bring them
            self._check_words()

    def follow_demand(self) -> None:
        if stream := self._stream:
            stream.pipeline.check(self.asked - {"word"})
            stream.health.catch_up(self._inbox.frames)
            self._inbox.is_watched = "status" in self.asked or bool(self._sound_sinks)
            stream.ask_for(self.asked | self._mirror.topics if self._mirror else self.asked)
            if not self._is_ending:
                self._inbox.target = stream.pipeline.front_end, stream.pipeline.kinds

    def keep(self, message: Message) -> None:
        super().keep(message)
        if self._mirror:
            self._mirror.offer(message)

    def say_last(self, error: Exception | None) -> None:
        stream, self._stream, self._text = self._stream, None, None
        self._inbox.close()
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

    def _has_words(self) -> bool:
        return bool(self._text or self._settings.get("words"))

    def _check_words(self) -> None:
        if "word" in self.asked and not self._has_words():
            raise InputError("The topic `word` needs `words` to spot, or a `text` to align.")

    def _flush(self, stream: LiveStream) -> None:
        stream.health.catch_up(self._inbox.frames)
        stream.pipeline.set_epoch(time.time())
        stream.flush()

    def _go_on(self) -> None:
        """Sends what it has to say, and asks for another turn if it needs one."""
        self.send_kept()
        self._inbox.is_stopped = self.unsent > _MOST_UNSENT or len(self.jobs) > _MOST_JOBS
        if not self._inbox.is_stopped:
            self._inbox.go_on()

    def _choose(self, fields: dict[str, Any]) -> None:
        self._fields, choices = fields, requests.checked(fields, CallChoices)
        self._choices, self._settings = choices, choices.settings(self._host.defaults)
        if (self._settings.get("channel") or 0) >= choices.channels:
            raise InputError(f"`channel` counts from 0, and `channels` is {choices.channels}.")
        if choices.words and choices.text is not None:
            raise InputError("Give `words` to spot or a `text` to align, not both.")
        self._inbox.set_format(Pcm(choices.encoding, choices.channels), choices.rate)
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
        self.ask_for(choices.topics)
        if "status" in self.asked:
            stream.tell(stream.health.status())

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
