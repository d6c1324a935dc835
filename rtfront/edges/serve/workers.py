"""The first process of `rtfront serve`: keeps the workers running, and publishes their streams."""

import logging
import multiprocessing
import signal
import socket
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import wait

from rtfront.edges.live.supervisor import catching_signals
from rtfront.edges.messages.encoder import Encoder
from rtfront.edges.messages.topics import HEARTBEAT, TOPICS, Status
from rtfront.edges.serve.metrics import Tally
from rtfront.edges.serve.worker import Plan, work
from rtfront.edges.wire.publisher import Publisher
from rtfront.errors import Error

_LOOK_FOR_SUBSCRIBERS, _LOOK_FOR_SIGNALS = 0.02, 0.2  # s between
_DESCRIPTORS = 10_000
_LAST_SECONDS = 5  # for a worker that was told to stop


class _Worker:
    def __init__(self, number: int, process: multiprocessing.process.BaseProcess) -> None:
        self.number, self.process = number, process
        self.is_ready = False
        self.unfinished_line = b""


class Workers:
    def __init__(
        self, plan: Plan, listener: socket.socket, count: int, publisher: Publisher | None
    ) -> None:
        self._plan, self._listener, self._publisher = plan, listener, publisher
        self._tally = Tally(count)
        self._workers: dict[socket.socket, _Worker] = {}
        # The server's own stream has only a heartbeat and an end.
        self._encoder = Encoder(publisher.send) if publisher else None
        self._beat_at = 0.0
        self._signals: list[int] = []

    def run(self, grace: float, on_ready: Callable[[], None]) -> None:
        """Until a signal. Only a first SIGTERM gives the calls `grace` seconds to finish."""
        allow_many_descriptors()
        with catching_signals(self._signals.append):
            try:
                for number in range(self._tally.workers):
                    self._start(number)
                self._attend(lambda: self._signals or self._are_ready())
                if not self._signals:
                    on_ready()
                self._attend(lambda: self._signals)
                self._listener.close()
                if self._signals == [signal.SIGTERM]:
                    self._tell_all(lambda worker: worker.send(b"."))
                    self._attend_for(grace, lambda: len(self._signals) > 1)
                self._tell_all(lambda worker: worker.shutdown(socket.SHUT_WR))
                self._attend_for(_LAST_SECONDS, lambda: False)
            finally:
                for worker in self._workers.values():
                    worker.process.kill()
            if self._publisher and self._encoder:
                signals = len(self._signals)
                self._encoder.publish(Status(state="ended", source="rtfront serve"))
                self._publisher.finish(lambda: len(self._signals) > signals)

    def _are_ready(self) -> bool:
        return all(worker.is_ready for worker in self._workers.values())

    def _start(self, number: int) -> None:
        ours, theirs = socket.socketpair()
        server = self._encoder.stream if self._encoder else None
        # Forking is not safe once ZeroMQ has a thread, and Windows has no fork.
        process = multiprocessing.get_context("spawn").Process(
            target=work, args=(self._plan, self._listener, theirs, self._tally, number, server)
        )
        # It inherits this, so that Ctrl-C prints no traceback from one that is starting.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        with theirs:
            process.start()
        signal.signal(signal.SIGINT, handler)
        self._workers[ours] = _Worker(number, process)

    def _tell_all(self, tell: Callable[[socket.socket], object]) -> None:
        for connection in self._workers:
            with suppress(OSError):
                tell(connection)

    def _attend_for(self, seconds: float, until: Callable[[], object]) -> None:
        deadline = time.monotonic() + seconds
        self._attend(lambda: until() or time.monotonic() > deadline)

    def _attend(self, until: Callable[[], object]) -> None:
        while self._workers and not until():
            patience = _LOOK_FOR_SUBSCRIBERS if self._publisher else _LOOK_FOR_SIGNALS
            for connection in wait(list(self._workers), patience):
                assert isinstance(connection, socket.socket)
                self._read(connection)
            if self._publisher and self._encoder:
                wanted = self._publisher.wanted()
                self._tally.wanted[:] = [topic in wanted for topic in TOPICS]
                if time.monotonic() >= self._beat_at:
                    self._beat_at = time.monotonic() + HEARTBEAT
                    self._encoder.publish(Status(state="running", source="rtfront serve"))

    def _read(self, connection: socket.socket) -> None:
        worker, data = self._workers[connection], b""
        with suppress(ConnectionError):
            data = connection.recv(1 << 18)
        if not data:
            self._replace(connection)
        *lines, worker.unfinished_line = (worker.unfinished_line + data).split(b"\n")
        for line in lines:
            word, _, rest = line.partition(b" ")
            if word == b"ready":
                worker.is_ready = True
            elif word == b"failed":
                raise Error(rest.decode())
            elif self._publisher:
                self._publisher.pass_on(word.decode(), rest)

    def _replace(self, connection: socket.socket) -> None:
        worker = self._workers.pop(connection)
        connection.close()
        worker.process.kill()
        worker.process.join()
        for gauge in ("streams", "load"):
            self._tally.set(worker.number, gauge, 0)
        if self._signals:
            return
        if not worker.is_ready:
            raise Error("A worker died as it started, perhaps for want of memory. Use --workers.")
        logging.getLogger("rtfront").warning("A worker died with its calls, and is being replaced.")
        self._tally.add(worker.number, "worker_restarts_total")
        self._start(worker.number)


def allow_many_descriptors() -> None:
    """Each caller takes one, and systems often begin with a limit of 256 or 1,024."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            wanted = _DESCRIPTORS if hard == resource.RLIM_INFINITY else min(hard, _DESCRIPTORS)
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
