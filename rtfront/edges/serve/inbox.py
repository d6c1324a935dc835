"""What a caller has sent, which waits here to be taken a little at a time, in order."""

import time
from collections import deque
from typing import Protocol

import numpy as np

from rtfront.analysis.events import Event
from rtfront.analysis.front_end import FrontEnd
from rtfront.analysis.kinds import Kinds
from rtfront.edges.audio.pcm import Pcm

Push = tuple[FrontEnd, np.ndarray, Kinds]

_TURN_SECONDS = 0.1  # of sound at most. A request counts as that much.
_PROMPT_PACE, _PROMPT_BURST = 1.25, 1  # times real time, and s, that are served at once
_MOST_WAITING = 1 << 18  # bytes, beyond which no more is read
_MOST_REQUESTS = 8  # likewise


class Owner(Protocol):
    def hold(self, reason: str) -> None: ...

    def release(self, reason: str) -> None: ...

    def begin(self, sound: bytearray) -> None:
        """Called before the first sound is analyzed."""

    def answer(self, json: bytes) -> None: ...

    def take(self, samples: np.ndarray, arrived_at: float, events: list[Event]) -> None: ...

    def fail(self, error: BaseException) -> None: ...


class Waker(Protocol):
    def wake(self, inbox: "Inbox") -> None: ...


class Inbox:
    """All that a packet needs is in this one small object, since its turn finds the caches cold."""

    __slots__ = (
        *("owner", "_rounds", "target", "is_stopped", "is_watched", "has_more", "due", "active_at"),
        *("_sound", "_taken", "_requests", "_is_held"),
        *("_decode", "_frame_bytes", "_turn_bytes", "_pace"),
    )

    def __init__(self, owner: Owner, rounds: Waker) -> None:
        self.owner, self._rounds = owner, rounds
        # Where the sound goes. It has no turn without one, or while it `is_stopped`.
        self.target: tuple[FrontEnd, Kinds] | None = None
        self.is_stopped = False
        # Whether the owner must `take` even sound without events: at every turn, and at this one.
        self.is_watched = self.has_more = False
        # When its next turn is due. One who is faster than real time has only spare time till then.
        self.due = 0.0
        self.active_at = time.monotonic()
        self._sound = bytearray()
        self._taken = 0  # bytes of sound
        self._requests: deque[tuple[int, bytes]] = deque()  # each after so many bytes of sound
        self._is_held = False
        self._frame_bytes = 1

    def set_format(self, pcm: Pcm, rate: int) -> None:
        self._decode, self._frame_bytes = pcm.decode, pcm.frame_bytes
        self._turn_bytes = round(_TURN_SECONDS * rate) * pcm.frame_bytes
        self._pace = _PROMPT_PACE * rate * pcm.frame_bytes  # bytes a second

    @property
    def frames(self) -> int:
        """That have been taken."""
        return self._taken // self._frame_bytes

    @property
    def has_sound(self) -> bool:
        return len(self._sound) >= self._frame_bytes

    def add_sound(self, data: bytes) -> None:
        self._sound += data
        if len(self._sound) > _MOST_WAITING:
            self._hold()
        self._rounds.wake(self)

    def add_request(self, json: bytes) -> None:
        self._requests.append((self._taken + len(self._sound), json))
        if len(self._requests) > _MOST_REQUESTS or len(json) > _MOST_WAITING:
            self._hold()
        self._rounds.wake(self)

    def turn(self, now: float) -> Push | None:
        """Has a request answered, or gives a little sound to analyze."""
        if not self.target or self.is_stopped:
            return None
        sound, requests = self._sound, self._requests
        size = requests[0][0] - self._taken if requests else len(sound)
        size = self._turn_bytes if size > self._turn_bytes else size - size % self._frame_bytes
        if not (size or requests):
            return None
        if size and not self._taken:
            self.due = now - _TURN_SECONDS  # or a crowd with files would all have a burst at once
            self.owner.begin(sound)
        self.active_at, earliest = now, now - _PROMPT_BURST
        due = self.due if self.due > earliest else earliest
        self.due = due + (size or self._turn_bytes) / self._pace
        if not size:
            self.owner.answer(requests.popleft()[1])
            return None
        if size == len(sound):
            self._sound = bytearray()
        else:
            sound = sound[:size]
            del self._sound[:size]
        self._taken += size
        self.has_more = bool(self.is_watched or self._sound or requests or self._is_held)
        front_end, kinds = self.target
        return front_end, self._decode(sound), kinds

    def go_on(self) -> None:
        """Reads on once there is room, and asks for another turn if it needs one."""
        if self._is_held and len(self._sound) < _MOST_WAITING // 2 and not self._requests:
            self._is_held = False
            self.owner.release("backlog")
        if len(self._sound) >= self._frame_bytes or self._requests:
            self._rounds.wake(self)

    def close(self) -> None:
        self.target = None
        self._sound.clear()
        self._requests.clear()

    def _hold(self) -> None:
        self._is_held = True
        self.owner.hold("backlog")
