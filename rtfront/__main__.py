"""The `rtfront` program."""

import atexit
import os
import sys
from contextlib import suppress


def run() -> None:
    """Runs a command, and leaves without taking Python's modules apart, which only costs time."""
    status: list[int] = []

    @atexit.register  # first, so that it runs after the handlers of every library
    def leave() -> None:
        with suppress(OSError):  # Python will then say what could not be written
            sys.stdout.flush()
            sys.stderr.flush()
            if status:
                os._exit(status[0])

    from rtfront.cli import main

    try:
        main()
    except SystemExit as stop:
        if isinstance(stop.code, int | None):
            status.append(stop.code or 0)
        raise


if __name__ == "__main__":
    run()
