"""Debian's Firefox, driven over WebDriver BiDi. Playwright needs a build of its own."""

import json
import re
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.serve.helpers import TEXT, connect, frame, program
from tests.wire.helpers import PATIENCE

# Resolves to the element's text once that matches, or else to what it is when patience runs out.
_AWAIT = """new Promise((resolve) => {
  const text = () => document.querySelector(%s)?.textContent ?? "";
  const check = () => new RegExp(%s).test(text()) && resolve(text());
  new MutationObserver(check).observe(document, { subtree: true, childList: true });
  setTimeout(() => resolve(text()), %d);
  check();
})"""


class Tab:
    def __init__(self, socket):
        self._socket = socket
        self.command("session.new", capabilities={})
        self.context = self.command("browsingContext.getTree")["contexts"][0]["context"]

    def command(self, method, **params):
        text = json.dumps({"id": 1, "method": method, "params": params}).encode()
        head = frame(TEXT, text)[: -4 - len(text)]  # without its mask of zeros, which is refused
        self._socket.socket.sendall(head + b"\1" * 4 + bytes(byte ^ 1 for byte in text))
        answer = json.loads(self._socket.recv(3 * PATIENCE))
        assert answer["type"] == "success", answer
        return answer["result"]

    def goto(self, url):
        self.command("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def evaluate(self, expression):
        options = {
            "target": {"context": self.context},
            "awaitPromise": True,
            "userActivation": True,
        }
        outcome = self.command("script.evaluate", expression=expression, **options)
        assert outcome["type"] == "success", outcome
        return outcome["result"].get("value")

    def click(self, selector):
        self.evaluate(f"document.querySelector({json.dumps(selector)}).click()")

    def expect(self, selector, pattern):
        text = self.evaluate(_AWAIT % (json.dumps(selector), json.dumps(pattern), 1000 * PATIENCE))
        assert re.search(pattern, text), text


@contextmanager
def firefox(env):
    """Its one tab may use the microphone without asking."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        Path(profile, "user.js").write_text(
            'user_pref("media.navigator.permission.disabled", true);'
        )
        command = [program("firefox-esr"), "--headless", "--profile", profile]
        command += ["--remote-debugging-port", "0", "about:blank"]
        options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen(command, env=env | {"HOME": profile}, **options) as process:
            try:
                found = (re.search(r"ws://\S+", line) for line in process.stderr)
                with connect(f"{next(filter(None, found))[0]}/session") as socket:
                    yield Tab(socket)
            finally:
                process.terminate()
