"""The page, in headless Chromium."""

import csv
import io
import re
import shutil
import subprocess

import numpy as np
import pytest
from matplotlib.image import imread
from playwright.sync_api import expect

from rtfront import analyze
from tests.displays.helpers import Served, chromium, first
from tests.live.helpers import pcm
from tests.sounds import silence, vowel
from tests.virtual_mic import VirtualMic, require_pulseaudio
from tests.wire.helpers import PATIENCE

PIPE = ("live", "--input", "-", "--rate", 16000)
HEED, HAD, WHOD = (330, 2320, 3000, 3600), (700, 1700, 2500, 3500), (360, 950, 2300, 3400)
# The middle of a canvas's pixels of one of the theme's colours, as shares of its size.
CENTRE = """async ([id, name]) => {
  const colour = (await import("./shared/theme.js")).theme[name].match(/\\d+/g).map(Number);
  await new Promise(requestAnimationFrame);
  const canvas = document.getElementById(id), { width, height } = canvas;
  const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
  let [x, y, count] = [0, 0, 0];
  for (let i = 0; i < width * height; i++) {
    if (colour.every((value, c) => Math.abs(data[4 * i + c] - value) < 8)) {
      x += i % width; y += i / width; count++;
    }
  }
  return count ? [x / count / width, y / count / height] : null;
}"""


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=1000 * PATIENCE)
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """Any error in the page fails the test, as does anything that its policy blocks."""
    errors = []
    with browser.new_context(viewport={"width": 1000, "height": 700}) as context:
        page = context.new_page()
        page.on("pageerror", errors.append)
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        yield page
    assert [error for error in errors if "WebSocket connection" not in str(error)] == []


def saved(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    return download.value.path()


def saved_rows(page):
    with open(saved(page, "Save CSV"), encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def say(live, formants):
    samples = np.concatenate([silence(0.2), vowel(0.25, formants), silence(0.9)])
    live.process.stdin.write(pcm(samples).tobytes())
    live.process.stdin.flush()


def test_speech_into_the_microphone_reaches_every_part_of_the_page(page, words_file):
    require_pulseaudio()
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    with VirtualMic() as mic, Served("live", env=mic.env) as live:
        with live.subscriber("status") as statuses:
            page.goto(live.url)
            expect(page.locator("#source")).to_have_text("default")
            first(statuses, lambda status: status.sent["spectrum"])
        mic.play(words_file).wait()
        expect(page.locator("#count")).to_have_text(re.compile("[3-6]"))
        mic.unplug()  # which also stops the spectrogram from scrolling
        expect(page.locator("#latency")).to_have_text(re.compile(r"^\d+ ms"))
        expect(page.locator("#features [data-value='+']").first).to_be_visible()
        expect(page.locator("#state")).to_have_text("No microphone")
        assert page.evaluate(CENTRE, ["spectrogram", "trail"])  # formant tracks
        picture = imread(io.BytesIO(page.locator("#spectrogram").screenshot()))
        dark = picture[30:-60, 45:, :3].max(axis=2) < 0.6  # within the axes, and not blue or orange
        assert 0.003 < dark.mean() < 0.3
        rows = saved_rows(page)
    assert {"i", "æ"} <= {row["ipa"] for row in rows}
    assert page.locator("#f2").inner_text() == f"{float(rows[-1]['f2']) + 0.01:.0f}"
    assert imread(saved(page, "Save image"), "png").std() > 0.02
    assert all(url.removeprefix("blob:").startswith(live.url) for url in requested)


def test_a_file_waits_for_the_page_and_its_name_stays_text(page, words_file, tmp_path):
    name = "<img src=x onerror=alert(1)> " + "long " * 30 + ".wav"
    path = shutil.copy(words_file, tmp_path / name)
    page.set_viewport_size({"width": 340, "height": 700})
    with Served("live", "--input", path) as live:
        page.goto(live.url)
        expect(page.locator("#state")).to_have_text("Ended")
    assert page.locator("#source").text_content() == name
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    assert [(float(row["time"]), float(row["f1"])) for row in saved_rows(page)] == [
        (landmark.time, landmark.f1) for landmark in analyze(path)
    ]


def test_vowels_land_where_the_books_put_them_and_the_keyboard_does_everything(page):
    def hear(formants):
        page.get_by_role("button", name="Clear").press("Enter")
        expect(page.locator("#count")).to_have_text("0")
        say(live, formants)
        expect(page.locator("#count")).to_have_text("1")
        return page.evaluate(CENTRE, ["chart", "accent"])

    with Served(*PIPE, stdin=subprocess.PIPE) as live:
        page.goto(live.url)
        expect(page.locator("#state")).to_have_text("Waiting")
        say(live, HEED)
        expect(page.locator("#headline")).to_have_text("Say “heed, had, who’d”")
        expect(page.locator("#credit")).to_contain_text("of men, from Hillenbrand, Getty")
        heed, had, whod = map(hear, (HEED, HAD, WHOD))
        assert heed[0] + 0.1 < had[0] < whod[0] - 0.1
        assert max(heed[1], whod[1]) + 0.3 < had[1]

        page.get_by_label("Off").press("ArrowRight")
        expect(page.locator("#advice")).to_contain_text(re.compile("“heed”.*tongue forward", re.S))
        hear(HEED)
        expect(page.locator("#explanation")).to_contain_text("On target")
        page.get_by_label("Auto").press("ArrowLeft")
        expect(page.locator("#credit")).to_contain_text("of children")

        light = page.evaluate(CENTRE, ["chart", "card"])
        page.get_by_label("light and dark").press("Space")
        expect(page.locator("body")).to_have_css("background-color", "rgb(13, 17, 23)")
        assert page.evaluate(CENTRE, ["chart", "card"]) == pytest.approx(light, abs=0.05)

        page.keyboard.press("p")
        expect(page.locator("#state")).to_have_text("Paused")
        say(live, HAD)
        live.process.stdin.close()
        expect(page.locator("#state")).to_have_text("Ended")
        assert page.locator("#count").inner_text() == "1"


def test_the_page_reconnects_keeps_its_vowels_and_shows_warnings(page):
    with Served(*PIPE, stdin=subprocess.PIPE) as live:
        page.goto(live.url)
        expect(page.locator("#state")).to_have_text("Waiting")
        say(live, HEED)
        expect(page.locator("#count")).to_have_text("1")
    expect(page.locator("#state")).to_have_text("Disconnected")
    with Served(*PIPE, port=live.port, stdin=subprocess.PIPE) as live:
        expect(page.locator("#state")).to_have_text("Waiting")
        say(live, HAD)
        expect(page.locator("#count")).to_have_text("2")
        assert page.locator("#missed").inner_text() == ""
        live.process.stdin.write(pcm(silence(6)).tobytes())
        live.process.stdin.flush()
        expect(page.locator("#explanation")).to_contain_text("completely silent")


def test_hours_of_speech_do_not_grow_the_page(page):
    hour = """async (hour) => {
      const { Scene } = await import("./scene.js");
      window.scene ??= new Scene([]);
      const bins = btoa("x".repeat(129)), stream = "s";
      for (let seq = 14400 * hour; seq < 14400 * (hour + 1); seq++) {
        scene.take({ type: "landmark", stream, seq, time: seq / 4, f1: 500, f2: 1500 });
        scene.take({ type: "features", stream, landmark_time: seq / 4, ipa: "ʌ", values: {} });
        scene.take({ type: "spectrum", stream, time: seq / 100, bins });
        scene.take({ type: "track_point", stream, time: seq / 100, f1: 500, f2: 1500 });
      }
    }"""
    with Served(*PIPE, stdin=subprocess.PIPE) as live:
        page.goto(live.url)
        tools, sizes = page.context.new_cdp_session(page), []

        def heap():
            tools.send("HeapProfiler.collectGarbage")
            return tools.send("Runtime.getHeapUsage")["usedSize"]

        for number in range(3):
            page.evaluate(hour, number)
            # The page goes on drawing, so any one reading may hold new garbage.
            sizes.append(min(heap() for _ in range(8)))
    assert sizes[2] - sizes[0] < 200_000
    times = [
        float(row["time"])
        for row in csv.DictReader(page.evaluate("scene.table.toCsv()").splitlines())
    ]
    assert times == [seq / 4 for seq in range(3 * 14400 - 30000, 3 * 14400)]
