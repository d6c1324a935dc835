import os
import re
import shutil
import subprocess
import time
from contextlib import contextmanager

import pytest

from rtfront import Subscriber
from tests.wire.helpers import PATIENCE, RTFRONT, free_endpoint


def free_port():
    return int(free_endpoint().rpartition(":")[2])


class Served:
    """`rtfront` with its page on a port of its own."""

    def __init__(self, *arguments, port=None, **options):
        self.endpoint, self.port = free_endpoint(), port or free_port()
        command = [*RTFRONT, *arguments, "--bind", self.endpoint, "--web", "--port", self.port]
        options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE} | options
        self.process = subprocess.Popen(list(map(str, command)), **options)
        self.url = re.search(r"http://\S+", self.process.stderr.readline().decode())[0]

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        with self.process:
            self.process.kill()

    def subscriber(self, *topics):
        return Subscriber(self.endpoint, topics=topics, timeout=PATIENCE)


def first(events, condition):
    deadline = time.monotonic() + PATIENCE
    for event in events:
        if condition(event):
            return event
        assert time.monotonic() < deadline, event
    raise AssertionError("the stream ended first")


@contextmanager
def chromium(env=None):
    if not (path := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("the page's tests need chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu"], env=env)
