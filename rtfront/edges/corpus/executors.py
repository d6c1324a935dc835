"""Where the work on a corpus runs: in threads, in processes or on a Dask cluster."""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import AbstractContextManager, contextmanager, nullcontext

from rtfront.errors import Error


def usable_cores() -> int:
    # A batch scheduler grants a job only some of the machine's cores.
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def open_executor(
    workers: int, scheduler: str | None, warn: Callable[[str], None]
) -> AbstractContextManager[Executor | None]:
    """The executor of a command, or None where one worker is enough and this thread can be it."""
    if scheduler is not None:
        from rtfront.edges.corpus.cluster import open_cluster

        return open_cluster(scheduler, warn)
    return _processes(workers) if workers > 1 else nullcontext()


def given_or_threads(
    executor: Executor | None, files: int
) -> AbstractContextManager[Executor | None]:
    """The executor of a Python call. Processes would need the caller's `__main__` to be guarded."""
    if executor is None and files > 1:
        from concurrent.futures import ThreadPoolExecutor

        return ThreadPoolExecutor(usable_cores())
    return nullcontext(executor)


@contextmanager
def _processes(workers: int) -> Iterator[Executor]:
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    # Forking is not safe once a progress bar or onnxruntime has a thread, and Windows has no fork.
    context = multiprocessing.get_context("spawn")
    if os.name == "nt":
        workers = min(workers, 61)  # the most that Windows can wait for
    with ProcessPoolExecutor(workers, context, initializer=_start_worker) as pool:
        try:
            if hasattr(signal, "pthread_sigmask"):
                # Workers inherit the mask, so Ctrl-C prints no traceback from one that is starting.
                mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
                for _ in range(workers):
                    pool.submit(int)
                signal.pthread_sigmask(signal.SIG_SETMASK, mask)
            yield pool
        except BrokenExecutor:
            raise Error(
                "A worker was killed, perhaps for want of memory. Run again with fewer --jobs."
            ) from None
        except BaseException:
            # First, or Python 3.11's pool prints a traceback for each future that was cancelled.
            pool.shutdown(wait=False, cancel_futures=True)
            for worker in multiprocessing.active_children():
                worker.terminate()
            raise


def _start_worker() -> None:
    """Leaves Ctrl-C to the parent, and makes sure not to outlive it."""
    import multiprocessing

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    assert parent is not None

    def follow_parent() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()
