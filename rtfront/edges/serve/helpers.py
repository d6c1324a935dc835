"""Processes for work that is too slow for the thread that all callers share.

Not threads: at every call into the system, the callers' thread would wait for the GIL.
"""

import asyncio
import multiprocessing
import os
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import TypeVar

from rtfront.edges.jobs.processes import follow_parent

_MOST_AT_ONCE = 4  # so that one long job keeps no short one waiting. They start when needed.
_T = TypeVar("_T")


class Helpers:
    def __init__(self) -> None:
        self._pool: ProcessPoolExecutor | None = None

    async def run(self, work: Callable[[], _T]) -> _T:
        if self._pool is None:
            context = multiprocessing.get_context("spawn")
            self._pool = ProcessPoolExecutor(_MOST_AT_ONCE, context, initializer=_begin)
        pool = self._pool
        try:
            job = await asyncio.to_thread(pool.submit, work)  # which may start a process
            return await asyncio.wrap_future(job)
        except BrokenExecutor:
            if self._pool is pool:
                self._pool = None
            raise

    def close(self) -> None:
        if pool := self._pool:
            self._pool = None
            for helper in multiprocessing.active_children():
                helper.kill()
            pool.shutdown()


def _begin() -> None:
    follow_parent()
    if hasattr(os, "nice"):
        os.nice(10)
