"""Maps a task over recordings, in order, through any `concurrent.futures.Executor`."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor, Future
from contextlib import closing
from typing import TypeVar

from rtfront.edges.audio.recordings import Recording
from rtfront.edges.corpus.executors import given_or_threads
from rtfront.edges.corpus.results import Finished, Row, Task
from rtfront.errors import InputError

OnError = Callable[[InputError], object]
T = TypeVar("T")

# Small files travel together, since sending one to a worker costs as much as analyzing it.
_BATCH_BYTES, _BATCH_FILES = 1 << 20, 16
# Enough to keep a cluster busy, and a bound on the results that wait for a slow one before them.
_BATCHES_AHEAD = 256


def all_rows(
    task: Task, recordings: list[Recording], executor: Executor | None, on_error: OnError | None
) -> list[Row]:
    """The whole table, for a Python caller. Without `on_error`, a bad file's error is raised."""

    def good(outcomes: Iterator) -> Iterator[Finished]:
        for recording, outcome in zip(recordings, outcomes, strict=True):
            if not isinstance(outcome, InputError):
                yield recording, outcome
            elif on_error is None:
                raise outcome
            else:
                on_error(outcome)

    with given_or_threads(executor, len(recordings)) as executor:
        task.plan(recordings, executor)
        with closing(ordered_map(task, recordings, executor)) as outcomes:
            return [row for _, result in task.finish(good(outcomes)) for row in result.rows()]


def ordered_map(
    function: Callable[[Recording], T], recordings: list[Recording], executor: Executor | None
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
