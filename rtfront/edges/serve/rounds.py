"""Gives each caller who has something waiting a turn, and analyzes their sound together."""

import asyncio
import time
from typing import Protocol

from rtfront.analysis.events import Event
from rtfront.edges.audio.source import Audio
from rtfront.edges.live.pipeline import Pipeline, feed_together
from rtfront.errors import InputError

# Waking for each packet costs more than its analysis. So with many callers, rounds begin this far
# apart, and each takes all that has come meanwhile.
_PERIOD_A_CALLER, _LONGEST_PERIOD, _SHORTEST_SLEEP = 0.0001, 0.007, 0.0005
_LEAST_SPARE = 0.001  # s of each round, for those who are ahead of the clock


class Player(Protocol):
    # When its next turn is due. One who sends faster than real time has only spare time till then.
    due: float

    def turn(self, now: float, unix_time: float) -> tuple[Pipeline, Audio] | None:
        """Does a little work, or gives a little sound to analyze."""

    def take(self, audio: Audio, events: list[Event]) -> None: ...

    def fail(self, error: BaseException) -> None: ...


class Rounds:
    def __init__(self) -> None:
        self.callers = 0
        # Processor time that only went to those who are ahead of the clock.
        self.spare_seconds = 0.0
        self._waiting: dict[Player, None] = {}  # in order
        self._is_planned = False

    def wake(self, player: Player) -> None:
        """Gives it one turn."""
        self._waiting[player] = None
        if not self._is_planned:
            self._is_planned = True
            asyncio.get_running_loop().call_soon(self._round)

    def _round(self) -> None:
        began = time.monotonic()
        ends = began + min(self.callers * _PERIOD_A_CALLER, _LONGEST_PERIOD)
        self._serve([player for player in self._waiting if player.due <= began], began)
        if self._waiting:
            self._use_spare_time(max(ends, time.monotonic() + _LEAST_SPARE))
        if (rest := ends - time.monotonic()) > _SHORTEST_SLEEP:
            time.sleep(rest)  # not the loop's sleep, from which each packet would wake it
        self._is_planned = bool(self._waiting)
        if self._is_planned:
            asyncio.get_running_loop().call_soon(self._round)

    def _use_spare_time(self, until: float) -> None:
        before = time.thread_time()
        while self._waiting and (now := time.monotonic()) < until:
            self._serve([next(iter(self._waiting))], now)
        self.spare_seconds += time.thread_time() - before

    def _serve(self, players: list[Player], now: float) -> None:
        unix_time, heard, feeds = time.time(), [], []
        for player in players:
            del self._waiting[player]
            try:
                if feed := player.turn(now, unix_time):
                    heard.append(player)
                    feeds.append(feed)
            except Exception as error:
                player.fail(error)
        try:
            results = feed_together(feeds)
        except Exception as error:
            for player in heard:
                player.fail(error)
            return
        for player, (_, audio), events in zip(heard, feeds, results, strict=True):
            try:
                if isinstance(events, InputError):
                    raise events
                player.take(audio, events)
            except Exception as error:
                player.fail(error)
