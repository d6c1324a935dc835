import socket
import subprocess
import sys
from typing import Any

from rtfront import Landmark
from rtfront.edges.messages.encoder import Encoder
from rtfront.edges.wire import publisher

ANY_PORT = "tcp://127.0.0.1:*"
PATIENCE = 30  # s; only a failing test waits this long
RTFRONT = [sys.executable, "-m", "rtfront"]


class Publisher(publisher.Publisher):
    """With the one stream that a test publishes."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.encoder = Encoder(self.send)
        self.stream, self.publish = self.encoder.stream, self.encoder.publish

    def end(self, last, give_up):
        self.publish(last)
        self.finish(give_up)


def landmark(time: float = 1.0) -> Landmark:
    return Landmark(120.0, 500.0, 1500.0, 2500.0, None, time=time, decided_at=time, confidence=0.9)


def free_endpoint() -> str:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"tcp://127.0.0.1:{probe.getsockname()[1]}"


def rtfront(*arguments: object, **options: Any) -> subprocess.CompletedProcess:
    options.setdefault("stdin", None if "input" in options else subprocess.DEVNULL)
    command = [*RTFRONT, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, timeout=2 * PATIENCE, **options)


def assert_one_line_error(result: subprocess.CompletedProcess, *phrases: str) -> None:
    lines = result.stderr.decode().splitlines()
    assert (result.returncode != 0, result.stdout, len(lines)) == (True, b"", 1), lines
    for phrase in phrases:
        assert phrase in lines[0]
