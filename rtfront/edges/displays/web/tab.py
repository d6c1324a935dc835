"""One connection's coach, and the sound of what it judges."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from functools import partial
from typing import Any

import msgspec

from rtfront.analysis.events import Event, Landmark
from rtfront.analysis.phones.inventories import Vowels, inventory
from rtfront.analysis.practice.assessment import Assessment
from rtfront.analysis.practice.coach import Aim, Coach
from rtfront.edges.audio.recent_sound import RecentSound
from rtfront.edges.displays.web.answers import answer
from rtfront.edges.displays.web.messages import (
    AimRequest,
    Answer,
    ClearRequest,
    JudgeRequest,
    Request,
)
from rtfront.edges.displays.web.rates import Rates
from rtfront.edges.displays.web.sayings import Sayings, prepare
from rtfront.edges.displays.web.sounds import Sounds
from rtfront.edges.messages.topics import Status

# Runs slow work in another process, and then gives its result to the function.
Later = Callable[[Callable[[], Any], Callable[[Any], Iterable[object]]], None]

_LONGEST_CLIP_SECONDS = 4.5  # of a vowel
_NEEDS = {"attempt": "track", "assessment": "speech", "rate": "speech"}
_DECODER = msgspec.json.Decoder(Request)


class Tab:
    def __init__(self, sound: RecentSound, vowels: Vowels, later: Later) -> None:
        self._sound, self._vowels, self._later = sound, inventory(vowels), later
        self._coach, self._sounds = Coach(self._vowels), Sounds(sound)
        self._rates = Rates()
        self._sayings: Sayings | None = None
        self._asked: Set[str] = frozenset()
        self._request = AimRequest()
        self._status = Status(state="waiting")

    def needs(self, topics: Set[str]) -> Set[str]:
        self._asked = topics
        return {needed for topic, needed in _NEEDS.items() if topic in topics}

    def hear(self, events: Sequence[Event] | Sequence[Status]) -> Iterator[object]:
        for event in events:
            if isinstance(event, Status):
                self._status = event
            # Without its landmark, a vowel's track is passed over.
            elif not (self._request.paused and isinstance(event, Landmark)):
                yield from self._hear(event)
        yield from self._sounds.clips(self._status.state == "ended")
        if "sound" in self._asked and self._status.input == "file":
            yield from self._sounds.latest()

    def obey(self, json: bytes) -> list[object]:
        match request := _DECODER.decode(json):
            case AimRequest():
                if (vowels := inventory(request.vowels or self._vowels)) != self._coach.inventory:
                    self._coach = Coach(vowels)
                self._follow_text(request)
                self._request, self._coach.aim = request, _aim(request)
            case ClearRequest():
                self._coach = Coach(self._coach.inventory, self._coach.aim)
                self._rates = Rates()
            case JudgeRequest():
                coach = Coach(request.aim.vowels or self._vowels, _aim(request.aim))
                return [Answer(attempts=coach.judge(request.readings))]
            case _:
                self._later(partial(answer, request), lambda found: [found])
        return []

    def _follow_text(self, aim: AimRequest) -> None:
        self._sayings = Sayings(self._sound, aim) if aim.text else None
        before = self._request
        if aim.text and (aim.text, aim.language, aim.rivals) != (
            before.text,
            before.language,
            before.rivals,
        ):
            self._later(partial(prepare, aim), lambda _: [])

    def _assessed(self, sayings: Sayings, result: Assessment) -> Iterator[object]:
        sayings.note(result)
        yield result
        if "clip" in self._asked:
            self._sounds.want("assessment", result.time, result.time, result.end)
            yield from self._sounds.clips(self._status.state == "ended")

    def _hear(self, event: Event) -> Iterator[object]:
        if self._sayings and (work := self._sayings.hear(event)):
            self._later(work, partial(self._assessed, self._sayings))
        if rate := self._rates.hear(event):
            yield rate
        if "attempt" in self._asked and (attempt := self._coach.hear(event)):
            yield attempt
            if attempt.phase == "ended" and "clip" in self._asked:
                start = max(attempt.onset, attempt.until - _LONGEST_CLIP_SECONDS)
                self._sounds.want("attempt", attempt.time, start, attempt.until)


def _aim(request: AimRequest) -> Aim:
    return Aim(request.target, request.f0, request.group, request.name)
