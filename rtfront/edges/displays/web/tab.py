"""One open page, and the messages that wait for it.

A page asks for each batch, so nothing piles up in a browser that is slow or asleep, and what waits
here is bounded. It asks with "all" while it draws, and with "vowels" while hidden or paused.
"""

import asyncio
import math
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from websockets import ConnectionClosed
from websockets.asyncio.server import ServerConnection

VOWELS_KEPT = 4000  # messages, two a vowel
DETAIL_KEPT = 1000  # about as much as the spectrogram shows
_FRAME_SECONDS = 1 / 30
_ASLEEP_SECONDS = 2


class Tab:
    def __init__(self, connection: ServerConnection, collect_detail: Callable[[], None]) -> None:
        self._collect_detail = collect_detail
        self._connection = connection
        self._latest: dict[str, bytes] = {}
        self._vowels: deque[bytes] = deque(maxlen=VOWELS_KEPT)
        self._detail: deque[bytes] = deque(maxlen=DETAIL_KEPT)
        self._urgent = asyncio.Event()
        self._drew_at = -math.inf

    @property
    def watching(self) -> bool:
        return time.monotonic() < self._drew_at + _ASLEEP_SECONDS

    def offer(self, topic: str, json: bytes) -> None:
        if topic in ("track", "spectrum"):
            if self.watching:
                self._detail.append(json)
            return
        if topic in ("vowel", "features"):
            self._vowels.append(json)
        else:
            self._latest[topic] = json
        self._urgent.set()

    async def serve(self) -> None:
        with suppress(ConnectionClosed):
            async for request in self._connection:
                self._drew_at = time.monotonic() if request == "all" else -math.inf
                with suppress(TimeoutError):
                    async with asyncio.timeout(_FRAME_SECONDS if request == "all" else 1):
                        await self._urgent.wait()
                await self.send_batch()

    async def send_batch(self) -> None:
        self._collect_detail()
        batch = b"[%b]" % b",".join([*self._latest.values(), *self._vowels, *self._detail])
        for waiting in (self._latest, self._vowels, self._detail, self._urgent):
            waiting.clear()
        with suppress(ConnectionClosed):
            await self._connection.send(batch, text=True)
