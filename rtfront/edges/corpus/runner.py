"""Runs a task on many recordings, through any `concurrent.futures.Executor`."""

import os
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, wait
from contextlib import closing
from itertools import islice

from rtfront.edges.audio.recordings import Recording
from rtfront.edges.corpus.executors import given_or_threads
from rtfront.edges.corpus.journal import Journal
from rtfront.edges.corpus.results import Finished, Result, Row, Task
from rtfront.errors import Error, InputError

OnError = Callable[[InputError], object]
_Outcome = Result | InputError

# Small files travel together, since sending one to a worker costs as much as analyzing it.
_BATCH_BYTES = 1 << 20
_BATCH_FILES = 16
# Enough to keep a cluster busy, and a bound on the results that wait for a slow one before them.
_BATCHES_AHEAD = 512


def all_rows(
    task: Task, recordings: list[Recording], executor: Executor | None, on_error: OnError | None
) -> list[Row]:
    """The whole table, for a Python caller."""
    with (
        given_or_threads(executor, len(recordings)) as executor,
        closing(run(task, recordings, executor, on_error, cancel_rest=True)) as results,
    ):
        return [row for _, result in task.finish(results) for row in result.rows()]


def run(
    task: Task,
    recordings: list[Recording],
    executor: Executor | None,
    on_error: OnError | None = None,
    journal: Journal | None = None,
    *,
    cancel_rest: bool = False,
) -> Generator[Finished, None, None]:
    """Each recording's result, in the order given. With no executor, this thread does the work.

    A bad file's error goes to `on_error` and the rest go on; without `on_error` it is raised.
    `cancel_rest` withdraws the waiting work if the run ends early. It is not for a process pool
    that is about to be killed, which prints a traceback when it finds a future cancelled.
    """
    to_do = [recording for recording in recordings if not (journal and recording in journal)]
    batches = _batches(to_do)
    running: dict[Future[list[_Outcome]], list[Recording]] = {}
    ready: dict[Recording, _Outcome] = {}

    def next_done() -> Iterator[tuple[Recording, _Outcome]]:
        if executor is None:
            batch = next(batches)
            yield from zip(batch, _work(task, batch), strict=True)
            return
        room = _BATCHES_AHEAD - len(running) - len(ready) // _BATCH_FILES
        for batch in islice(batches, max(room, 0 if running else 1)):
            running[executor.submit(_work, task, batch)] = batch
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            yield from zip(running.pop(future), future.result(), strict=True)

    try:
        for recording in recordings:
            if journal and recording in journal:
                yield recording, journal.read(recording)
                continue
            while recording not in ready:
                for done, outcome in next_done():
                    ready[done] = outcome
                    if journal and isinstance(outcome, Result):
                        journal.write(done, outcome)
            outcome = ready.pop(recording)
            if isinstance(outcome, Result):
                yield recording, outcome
            elif on_error is None:
                raise outcome
            else:
                on_error(outcome)
    except BrokenExecutor:
        raise Error(
            "A worker was killed, perhaps for want of memory. Run again with fewer --jobs."
        ) from None
    finally:
        for future in running if cancel_rest else ():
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


def _work(task: Task, batch: list[Recording]) -> list[_Outcome]:
    outcomes: list[_Outcome] = []
    for recording in batch:
        try:
            outcomes.append(task(recording))
        except InputError as error:
            outcomes.append(error)
        except OSError as error:
            outcomes.append(
                InputError(f"{recording.sound} can't be used: {error}. Check the file.")
            )
    return outcomes
