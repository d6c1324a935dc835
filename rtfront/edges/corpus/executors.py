"""Where the work on a corpus runs: in threads, in processes or on a Dask cluster."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext

from rtfront.errors import Error, WireError

_CONNECT_SECONDS = 10


def usable_cores() -> int:
    # A batch scheduler grants a job only some of the machine's cores.
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def open_executor(workers: int, scheduler: str | None) -> AbstractContextManager[Executor | None]:
    """The executor of a command, or None where one worker is enough and this thread can be it."""
    if scheduler is not None:
        return _cluster(scheduler)
    return _processes(workers) if workers > 1 else nullcontext()


def given_or_threads(
    executor: Executor | None, files: int
) -> AbstractContextManager[Executor | None]:
    """The executor of a Python call. Processes would need the caller's `__main__` to be guarded."""
    if executor is None and files > 1:
        return ThreadPoolExecutor(usable_cores())
    return nullcontext(executor)


@contextmanager
def _processes(workers: int) -> Iterator[Executor]:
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
        except BaseException:
            for worker in multiprocessing.active_children():
                worker.terminate()
            raise


def _start_worker() -> None:
    """Leaves Ctrl-C to the parent, and makes sure not to outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = multiprocessing.parent_process()
    assert parent is not None

    def follow_parent() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client, KilledWorker
        from distributed.comm import get_address_host_port
    except ImportError:
        raise Error("--scheduler needs Dask. Run: pip install 'rtfront[dask]'") from None
    try:
        get_address_host_port(address)  # Client is slow and loud about a malformed address
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise WireError(
            f"No Dask scheduler answers at {address}. Give the one that `dask scheduler` prints."
        ) from None
    with client:
        try:
            # Not pure: a file may have changed since the cluster last saw its name.
            yield client.get_executor(pure=False)
        except (KilledWorker, CancelledError, ImportError) as error:
            raise WireError(
                f"The cluster at {address} failed ({type(error).__name__}). "
                "Check that it is up and that each machine has this rtfront, then run again."
            ) from None
