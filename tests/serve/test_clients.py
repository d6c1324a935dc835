"""The clients that docs/serving.md shows."""

import http.server
import re
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import pytest
import soundfile
from playwright.sync_api import sync_playwright

import rtfront
from tests.serve.helpers import TOKEN, Serving, program

ROOT = Path(__file__).parents[2]


def test_the_python_example_prints_a_files_vowels(server, speech_file):
    command = [sys.executable, ROOT / "examples/stream_file.py", speech_file]
    done = subprocess.run([*command, server.url.replace("http", "ws")[:-1]], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    printed = [float(line.split()[0]) for line in done.stdout.splitlines()]
    assert printed == [vowel.time for vowel in rtfront.analyze(speech_file)]


def test_the_python_example_says_why_it_was_refused(tmp_path):
    soundfile.write(path := tmp_path / "long.wav", np.zeros(16000 * 300, "i2"), 16000)
    with Serving(token=TOKEN) as server:
        command = [sys.executable, ROOT / "examples/stream_file.py", path]
        url = server.url.replace("http", "ws")[:-1]
        done = subprocess.run([*command, url], capture_output=True, text=True)
    [line] = done.stderr.splitlines()
    assert (done.returncode, "needs a token" in line) == (1, True)


@contextmanager
def another_site(folder):
    files = partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), files) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{site.server_port}"
        site.shutdown()


CALL = """async ([module, options]) => {
  const { listen } = await import(module);
  const ask = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
  let track;
  navigator.mediaDevices.getUserMedia = async (wish) => {
    const stream = await ask(wish);
    [track] = stream.getTracks();
    return stream;
  };
  const events = [];
  let closed;
  const closing = new Promise((resolve) => (closed = resolve));
  const onEvent = (event) => events.push(event) === 8 && call.end();
  const call = await listen({ ...options, onEvent, onClose: closed });
  const settings = track.getSettings();
  return { ...(await closing), events, settings, state: track.readyState };
}"""


def test_a_page_of_an_allowed_site_hears_its_microphone(tmp_path, speech):
    soundfile.write(voice := tmp_path / "voice.wav", speech, 16000)
    flags = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
    flags += [f"--use-file-for-fake-audio-capture={voice}", "--disable-gpu"]
    shown = re.search(r"```html\n(.*?)```", (ROOT / "docs/serving.md").read_text(), re.S)[1]
    with (
        another_site(tmp_path) as site,
        Serving("--allow-origin", site, token=TOKEN) as server,
        sync_playwright() as playwright,
    ):
        page = shown.replace("http://127.0.0.1:8592/", server.url)
        (tmp_path / "index.html").write_text(
            page.replace("listen({", f'listen({{token: "{TOKEN}",')
        )
        browser = playwright.chromium.launch(executable_path=program("chromium"), args=flags)
        tab = browser.new_page()
        tab.goto(site)
        with tab.expect_console_message(lambda message: message.type == "log") as logged:
            tab.click("button")
        assert len([float(number) for number in logged.value.text.split()]) == 3
        tab.reload()
        tab.click("html", position={"x": 300, "y": 5})
        module = f"{server.url}v1/rtfront.js"
        heard = tab.evaluate(CALL, [module, {"token": TOKEN, "topics": ["vowel"]}])
        statuses = tab.evaluate(CALL, [module, {"token": TOKEN, "topics": "speech,status"}])
        refused = tab.evaluate(CALL, [module, {"token": "wrong"}])
    assert (heard["code"], heard["reason"], heard["state"]) == (1000, "", "ended")
    assert {event["type"] for event in heard["events"]} == {"landmark"}
    assert (statuses["events"][0]["state"], statuses["events"][-1]["state"]) == ("waiting", "ended")
    known = [vowel.f2 for vowel in rtfront.analyze(speech, 16000)]
    near = [any(e["f2"] == pytest.approx(f2, rel=0.03) for f2 in known) for e in heard["events"]]
    assert sum(near) >= 6
    for processing in ("echoCancellation", "noiseSuppression", "autoGainControl"):
        assert heard["settings"][processing] is False
    assert (refused["code"], "token" in refused["reason"], refused["state"]) == (
        1008,
        True,
        "ended",
    )
