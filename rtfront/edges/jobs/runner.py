"""Runs a task over recordings, in order, through any `concurrent.futures.Executor`."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, nullcontext
from typing import TYPE_CHECKING, TypeVar

from rtfront.edges.audio.recordings import Recording
from rtfront.edges.jobs.results import Finished, Result, Task
from rtfront.edges.tables.formats import Row
from rtfront.errors import InputError

if TYPE_CHECKING:  # it is slow to import, and one file needs no executor
    from concurrent.futures import Executor, Future

Outcomes = Generator[Result | InputError, None, None]
OnError = Callable[[InputError], object]
T = TypeVar("T")

# Small files travel together, since sending one to a worker costs as much as analyzing it.
_BATCH_BYTES, _BATCH_FILES = 1 << 20, 16
# Enough to keep a cluster busy, and a bound on the results that wait for a slow one before them.
_BATCHES_AHEAD = 256


def all_rows(
    task: Task, recordings: list[Recording], executor: "Executor | None", on_error: OnError | None
) -> list[Row]:
    """The whole table, for a Python caller. Processes would need its `__main__` to be guarded."""
    from concurrent.futures import ThreadPoolExecutor

    in_threads = executor is None and len(recordings) > 1
    with ThreadPoolExecutor(usable_cores()) if in_threads else nullcontext(executor) as executor:
        task.plan(recordings, executor)
        with closing(ordered_map(task, recordings, executor)) as outcomes:
            results = task.finish(successes(recordings, outcomes, on_error))
            return [row for _, result in results for row in result.rows()]


def successes(
    recordings: list[Recording], outcomes: Iterator[Result | InputError], on_error: OnError | None
) -> Iterator[Finished]:
    """Without `on_error`, a bad file's error is raised."""
    for recording, outcome in zip(recordings, outcomes, strict=True):
        if not isinstance(outcome, InputError):
            yield recording, outcome
        elif on_error is None:
            raise outcome
        else:
            on_error(outcome)


def usable_cores() -> int:
    # A batch scheduler grants a job only some of the machine's cores.
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def ordered_map(
    function: Callable[[Recording], T], recordings: list[Recording], executor: "Executor | None"
) -> Generator[T | InputError, None, None]:
    """What `function` returns or raises for each. With no executor, this thread does the work."""
    if executor is None:
        yield from (_attempt(function, recording) for recording in recordings)
        return
    waiting: deque[Future[list[T | InputError]]] = deque()
    try:
        for batch in _batches(recordings):
            waiting.append(executor.submit(_attempt_each, function, batch))
            if len(waiting) == _BATCHES_AHEAD:
                yield from waiting.popleft().result()
        while waiting:
            yield from waiting.popleft().result()
    finally:
        for future in waiting:
            future.cancel()


def _batches(recordings: list[Recording]) -> Iterator[list[Recording]]:
    most = min(_BATCH_FILES, 1 + len(recordings) // 64)
    batch: list[Recording] = []
    size = 0
    for recording in recordings:
        batch.append(recording)
        size += os.path.getsize(recording.sound) if os.path.isfile(recording.sound) else 0
        if size >= _BATCH_BYTES or len(batch) == most:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _attempt_each(
    function: Callable[[Recording], T], batch: list[Recording]
) -> list[T | InputError]:
    return [_attempt(function, recording) for recording in batch]


def _attempt(function: Callable[[Recording], T], recording: Recording) -> T | InputError:
    try:
        return function(recording)
    except InputError as error:
        return error
    except OSError as error:
        return InputError(f"{recording.sound} can't be used: {error}. Check the file.")
