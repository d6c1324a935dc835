"""Gives each caller who has something waiting a turn, and analyzes their sound together."""

import asyncio
import time

from rtfront.analysis.front_end import push_together
from rtfront.edges.serve.inbox import Inbox

# Waking for each packet costs more than its analysis. So with many callers, rounds begin this far
# apart, and each takes all that has come meanwhile.
_PERIOD_A_CALLER, _LONGEST_PERIOD, _SHORTEST_SLEEP = 0.00012, 0.009, 0.0005
_LEAST_SPARE = 0.001  # s of each round, for those who are ahead of the clock


class Rounds:
    def __init__(self) -> None:
        self.callers = 0
        # Processor time that only went to those who are ahead of the clock.
        self.spare_seconds = 0.0
        # Time that it took to serve the others.
        self.prompt_seconds = 0.0
        self._waiting: dict[Inbox, None] = {}  # in order
        self._is_planned = False

    def wake(self, inbox: Inbox) -> None:
        """Gives it one turn."""
        self._waiting[inbox] = None
        if not self._is_planned:
            self._is_planned = True
            asyncio.get_running_loop().call_soon(self._round)

    def _round(self) -> None:
        began = time.monotonic()
        ends = began + min(self.callers * _PERIOD_A_CALLER, _LONGEST_PERIOD)
        self._serve([inbox for inbox in self._waiting if inbox.due <= began], began)
        self.prompt_seconds += time.monotonic() - began
        if self._waiting:
            self._use_spare_time(max(ends, time.monotonic() + _LEAST_SPARE))
        if self._waiting:  # as for an `end` that came with the last sound
            ends = began
        # Only after the loop has had a turn, in which it sends what this round wrote.
        asyncio.get_running_loop().call_soon(self._rest, ends)

    def _rest(self, until: float) -> None:
        if (rest := until - time.monotonic()) > _SHORTEST_SLEEP:
            time.sleep(rest)  # not the loop's sleep, from which each packet would wake it
        self._is_planned = bool(self._waiting)
        if self._is_planned:
            asyncio.get_running_loop().call_soon(self._round)

    def _use_spare_time(self, until: float) -> None:
        before = time.thread_time()
        while self._waiting and (now := time.monotonic()) < until:
            if not (ahead := next((each for each in self._waiting if each.due > now), None)):
                break
            self._serve([ahead], now)
        self.spare_seconds += time.thread_time() - before

    def _serve(self, inboxes: list[Inbox], now: float) -> None:
        unix_time, heard, pushes = time.time(), [], []
        for inbox in inboxes:
            del self._waiting[inbox]
            try:
                if push := inbox.turn(now):
                    heard.append(inbox)
                    pushes.append(push)
            except Exception as error:
                inbox.owner.fail(error)
        try:
            results = push_together(pushes)
        except Exception as error:
            for inbox in heard:
                inbox.owner.fail(error)
            return
        for inbox, push, events in zip(heard, pushes, results, strict=True):
            try:
                if isinstance(events, Exception):
                    inbox.owner.fail(events)
                elif events or inbox.has_more:
                    inbox.owner.take(push[1], unix_time, events)
            except Exception as error:
                inbox.owner.fail(error)
