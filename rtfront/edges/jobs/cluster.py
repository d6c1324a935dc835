"""A Dask cluster as an executor."""

from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager
from pkgutil import resolve_name

from rtfront.edges.extras import missing_package
from rtfront.edges.jobs.report import warn
from rtfront.errors import WireError

CONNECT_SECONDS, WORKER_SECONDS = 10, 30


@contextmanager
def open_cluster(address: str) -> Iterator[Executor]:
    try:
        from distributed import Client, KilledWorker
        from distributed.comm import get_address_host_port
    except ImportError:
        raise missing_package("--scheduler", "distributed") from None
    try:
        get_address_host_port(address)  # Client is slow and loud about a malformed address
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise WireError(
            f"No Dask scheduler answers at {address}. Give the one that `dask scheduler` prints."
        ) from None
    with client:
        try:
            # The scheduler unpickles the work too, and says why it can't only in a traceback.
            client.run_on_scheduler(resolve_name, f"{__name__}:__name__")
            if not client.nthreads():
                warn(
                    f"The cluster at {address} has no workers. Waiting {WORKER_SECONDS} s for one."
                )
                client.wait_for_workers(1, timeout=WORKER_SECONDS)
            client.run(resolve_name, f"{__name__}:__name__")
            # Not pure: a file may have changed since the cluster last saw its name.
            yield client.get_executor(pure=False)
        except TimeoutError:
            raise WireError(
                f"The cluster at {address} has no workers. Start some: dask worker {address}"
            ) from None
        except (KilledWorker, CancelledError, ImportError) as error:
            raise WireError(
                f"The cluster at {address} failed ({type(error).__name__}). Check that it is up, "
                "and that the scheduler and each worker have this rtfront, then run again."
            ) from None
