"""Counts that every worker can read, and their text for Prometheus."""

import multiprocessing
from collections.abc import Iterator

from rtfront.edges.messages.topics import TOPICS
from rtfront.edges.websocket.web_socket import Close

FULL_LOAD = 0.85
_METRICS = {
    "streams": ("gauge", "Streams that are open."),
    "load": ("gauge", "The share of a core that a worker needs to keep up with its streams."),
    "streams_total": ("counter", "Streams that were admitted."),
    "audio_seconds_total": ("counter", "Sound that was analyzed."),
    "worker_restarts_total": ("counter", "Workers that died and were replaced."),
}
_CLOSES = [str(code.value) for code in Close] + ["none"]
_COLUMNS = {name: number for number, name in enumerate([*_METRICS, *_CLOSES])}


class Tally:
    """A row for each worker, which only that worker writes. Processes share it."""

    def __init__(self, workers: int) -> None:
        self.workers = workers
        context = multiprocessing.get_context("spawn")
        self._cells = context.RawArray("d", workers * len(_COLUMNS))
        # Whether a subscriber on ZeroMQ wants each of TOPICS.
        self.wanted = context.RawArray("B", len(TOPICS))

    def set(self, worker: int, name: str, value: float) -> None:
        self._cells[worker * len(_COLUMNS) + _COLUMNS[name]] = value

    def add(self, worker: int, name: str, amount: float = 1) -> None:
        self._cells[worker * len(_COLUMNS) + _COLUMNS[name]] += amount

    def count_close(self, worker: int, code: int | None) -> None:
        self.add(worker, str(int(code)) if code else "none")

    def each(self, name: str) -> list[float]:
        return self._cells[_COLUMNS[name] :: len(_COLUMNS)]

    def is_busier(self, worker: int) -> bool:
        """Than some other worker."""
        ranks = [
            (load > FULL_LOAD, streams)
            for load, streams in zip(self.each("load"), self.each("streams"), strict=True)
        ]
        return ranks[worker] > min(ranks)

    def exposition(self, most_streams: int) -> str:
        return "\n".join(self._lines(most_streams))

    def _lines(self, most_streams: int) -> Iterator[str]:
        for name, (kind, meaning) in _METRICS.items():
            yield from _heading(name, kind, meaning)
            for worker, value in enumerate(self.each(name)):
                yield f'rtfront_{name}{{worker="{worker}"}} {round(value, 3)}'
        yield from _heading("streams_limit", "gauge", "The most streams that may be open.")
        yield f"rtfront_streams_limit {most_streams}"
        yield from _heading("closes_total", "counter", "Connections that ended, by close code.")
        for code in _CLOSES:
            yield f'rtfront_closes_total{{code="{code}"}} {sum(self.each(code))}'


def _heading(name: str, kind: str, meaning: str) -> list[str]:
    return [f"# HELP rtfront_{name} {meaning}", f"# TYPE rtfront_{name} {kind}"]
