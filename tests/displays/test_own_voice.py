"""The page hears the browser's own microphone, in front of which a sound file is played."""

import re
import subprocess

import pytest
from playwright.sync_api import expect

from tests.displays.firefox import firefox
from tests.displays.helpers import Served, chromium
from tests.serve.helpers import TOKEN, Serving
from tests.virtual_mic import VirtualMic, require_pulseaudio
from tests.wire.helpers import PATIENCE

SPY = """
  const { getUserMedia } = MediaDevices.prototype;
  MediaDevices.prototype.getUserMedia = async function (wish) {
    if (window.refusal) throw new DOMException("", refusal);
    const stream = await getUserMedia.call(this, wish);
    [window.track] = stream.getTracks();
    return stream;
  };
"""
IS_UNTOUCHED = """["echoCancellation", "noiseSuppression", "autoGainControl"]
  .every((name) => track.getSettings()[name] === false)"""


@pytest.fixture(scope="module")
def mic():
    require_pulseaudio()
    with VirtualMic() as mic:
        # Chromium takes no monitor of a sink for a microphone.
        remap = "load-module module-remap-source master=room.monitor source_name=mic"
        for command in (remap, "set-default-source mic"):
            subprocess.run(["pactl", *command.split()], env=mic.env, check=True)
        yield mic


@pytest.fixture(scope="module")
def server():
    with Serving(token=TOKEN) as server:
        yield server


def start(page):
    page.get_by_role("button", name="Use my microphone").click()


def test_chromium(mic, server, words_file):
    expect.set_options(timeout=1000 * PATIENCE)
    with chromium(mic.env) as browser:
        context = browser.new_context(permissions=["microphone"])
        context.add_init_script(SPY)
        page, other = context.new_page(), context.new_page()
        headline = page.locator("#headline")

        page.goto(server.url)
        start(page)
        expect(page.locator("#explanation")).to_contain_text("token")
        assert page.evaluate("track.readyState") == "ended"
        for each in (page, other):
            each.goto(f"{server.url}#token={TOKEN}")
        for refusal, words in (("NotAllowedError", "blocked"), ("NotFoundError", "no microphone")):
            page.evaluate("(name) => { window.refusal = name }", refusal)
            start(page)
            expect(headline).to_contain_text(words)
        page.evaluate("window.refusal = null")
        page.get_by_label("“heed”").check()
        start(page)
        expect(page.locator("#state")).to_have_text(re.compile("Listening|Check input"))
        assert page.evaluate(IS_UNTOUCHED)
        mic.play(words_file).wait()
        expect(page.locator("#progress")).to_have_text(re.compile(r"^[12] of [3-5] on target"))
        expect(page.locator("#hear")).to_be_enabled()
        expect(other.locator("#count")).to_have_text("0")
        page.evaluate("track.dispatchEvent(new Event('ended'))")
        expect(page.locator("#notice")).to_contain_text("The microphone has gone")

        other.evaluate("Object.defineProperty(window, 'isSecureContext', { value: false })")
        start(other)
        expect(other.locator("#explanation")).to_contain_text("https://")

        with Served("demo") as demo:
            page.goto(demo.url)
            expect(page.locator("#count")).not_to_have_text(re.compile("^0?$"))
            start(page)
            expect(page.locator("#state")).to_have_text(re.compile("Listening|Check input"))
            expect(page.locator("#count")).to_have_text("0")
            mic.play(words_file).wait()
            expect(page.locator("#count")).to_have_text(re.compile("^[3-5]$"))
            page.get_by_role("button", name="Back", exact=True).click()
            expect(page.locator("#state")).to_have_text("Playing")
            assert page.evaluate("track.readyState") == "ended"


def test_firefox(mic, server, words_file):
    with firefox(mic.env) as tab:
        tab.goto(f"{server.url}#token={TOKEN}")
        tab.expect("#microphone", "Use my microphone")
        tab.evaluate(SPY)
        tab.click("#targets [value=i]")
        tab.click("#microphone")
        tab.expect("#state", "Listening|Check input")
        assert tab.evaluate(IS_UNTOUCHED)
        mic.play(words_file).wait()
        tab.expect("#progress", "^[12] of [3-5] on target")
        tab.click("#microphone")
        tab.expect("#state", "Off")
        assert tab.evaluate("track.readyState") == "ended"
