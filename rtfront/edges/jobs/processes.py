"""A pool of processes that leaves Ctrl-C to its parent, and never outlives it."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager

from rtfront.errors import Error


@contextmanager
def open_processes(workers: int) -> Iterator[Executor]:
    # Forking is not safe once a progress bar or onnxruntime has a thread, and Windows has no fork.
    context = multiprocessing.get_context("spawn")
    if os.name == "nt":
        workers = min(workers, 61)  # the most that Windows can wait for
    with ProcessPoolExecutor(workers, context, initializer=follow_parent) as pool:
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


def follow_parent() -> None:
    """For a pool's process: leaves Ctrl-C to its parent, and ends when that does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    assert parent is not None

    def await_parent() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=await_parent, daemon=True).start()
