import json
import os
import subprocess
import time
from contextlib import contextmanager, suppress

import numpy as np
import zmq

from tests.wire.helpers import PATIENCE, RTFRONT, free_endpoint


class Live:
    """`rtfront live` in a process of its own, and a plain pyzmq subscriber to it."""

    def __init__(self, *arguments, topics=("vowel", "status"), wait=True, **options):
        self.endpoint = free_endpoint()
        self.messages = []
        self._socket = zmq.Context.instance().socket(zmq.SUB)
        for topic in topics:
            self._socket.subscribe(topic)
        self._socket.connect(self.endpoint)
        arguments = [*map(str, arguments), "--bind", self.endpoint]
        arguments += ["--wait-for-subscribers", "1"] if wait else []
        options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE} | options
        self.process = subprocess.Popen([*RTFRONT, "live", *arguments], **options)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._socket.close(linger=0)
        with self.process:
            self.process.kill()

    def until(self, condition=lambda status: True, **fields):
        """Receives up to the first status that has these fields and meets the condition."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline and self._socket.poll(1000 * PATIENCE):
            topic, body = self._socket.recv_multipart()
            message = json.loads(body)
            self.messages.append((topic.decode(), message))
            if topic == b"status" and message.items() >= fields.items() and condition(message):
                return message
        raise AssertionError(f"no such status; the last messages: {self.messages[-2:]}")

    def until_after(self, player):
        """Receives until what `player` plays has gone through the analysis."""
        self.until(lambda status: player.poll() is not None)
        finished = time.time()
        return self.until(lambda status: status["sent_at"] > finished + 0.3)

    def on(self, topic):
        return [message for name, message in self.messages if name == topic]

    def stop(self):
        """Returns what it wrote to stderr."""
        self.process.terminate()
        return self.process.communicate(timeout=PATIENCE)[1].decode()


@contextmanager
def full_pipe():
    """The writing end of a pipe that has no room and that nobody reads."""
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    with suppress(BlockingIOError):
        while True:
            os.write(writer, bytes(4096))
    os.set_blocking(writer, True)
    try:
        yield writer
    finally:
        os.close(reader)
        os.close(writer)


def pcm(samples):
    return np.round(np.clip(samples, -1, 1) * 32767).astype("<i2")


def assert_same_vowels(heard, expected):
    """For sound that went through the sound server: resampled, and with an unknown start.

    Frames then fall elsewhere, so a doubtful vowel may go either way. Returns the start.
    """
    times = np.array([vowel["time"] for vowel in heard])
    offsets = times[:, None] - [landmark.time for landmark in expected]
    start = max(offsets.flat, key=lambda offset: np.sum(np.abs(offsets - offset) < 0.01))
    pairs = np.argwhere(np.abs(offsets - start) < 0.03)
    assert len(expected) >= 8
    assert len(pairs) >= 0.85 * max(len(heard), len(expected))
    for formant in ("f1", "f2"):
        ratios = [heard[i][formant] / getattr(expected[j], formant) for i, j in pairs]
        assert np.median(np.abs(np.log(ratios))) < 0.03
    return start
