"""The page, in headless Chromium."""

import csv
import io
import re
import shutil
import signal
import subprocess

import numpy as np
import pytest
import soundfile
from matplotlib.image import imread
from playwright.sync_api import expect

from rtfront import align, analyze
from tests.displays.helpers import Served, chromium, first
from tests.live.helpers import pcm
from tests.sounds import RATE, silence, vowel
from tests.virtual_mic import VirtualMic, require_pulseaudio
from tests.wire.helpers import PATIENCE

HEED, HOD, HOED = (330, 2320, 3000, 3600), (750, 1250, 2550, 3500), (490, 920, 2450, 3400)
UNSTARTED = re.compile("Waiting|Check input")  # as a pipe that never starts is soon pointed out
KEEN = ("live", "--sensitivity", 0.75)  # since these vowels are synthetic
# The middle of a canvas's pixels of one of the theme's colours, as shares of its size.
CENTRE = """async ([id, name]) => {
  const colour = (await import("./shared/theme.js")).theme[name].match(/\\d+/g).map(Number);
  await new Promise(requestAnimationFrame);
  const canvas = document.getElementById(id), { width, height } = canvas;
  const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
  let [x, y, count] = [0, 0, 0];
  for (let i = 0; i < width * height; i++) {
    if (colour.slice(0, 3).every((value, c) => Math.abs(data[4 * i + c] - value) < 8)) {
      x += i % width; y += i / width; count++;
    }
  }
  return count ? [x / count / width, y / count / height] : null;
}"""
# Notes the seconds and the peak of each piece of sound that the page plays.
OVERHEAR = """
  window.played = [];
  const { start } = AudioBufferSourceNode.prototype;
  AudioBufferSourceNode.prototype.start = function (...times) {
    const peak = this.buffer.getChannelData(0).reduce((a, b) => Math.max(a, b));
    played.push([this.buffer.duration, peak]);
    start.apply(this, times);
  };
"""


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=1000 * PATIENCE)
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """Any error in the page fails the test, as does anything that its policy blocks."""
    errors = []
    with browser.new_context(viewport={"width": 1100, "height": 720}) as context:
        page = context.new_page()
        page.add_init_script(OVERHEAR)
        page.on("pageerror", errors.append)
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        yield page
    assert [
        error for error in errors if not re.search("WebSocket|ERR_CONNECTION", str(error))
    ] == []


def piped(**options):
    return Served(*KEEN, "--input", "-", "--rate", RATE, stdin=subprocess.PIPE, **options)


@pytest.fixture
def live(page):
    with piped() as live:
        page.goto(live.url)
        expect(page.locator("#state")).to_have_text(UNSTARTED)
        yield live


def press(page, name):
    page.get_by_role("button", name=name, exact=True).press("Enter")


def saved(page, button):
    with page.expect_download() as download:
        press(page, button)
    return download.value.path()


def saved_rows(page, button="Save CSV"):
    with open(saved(page, button), encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def send(live, *sounds):
    live.process.stdin.write(pcm(np.concatenate(sounds)).tobytes())
    live.process.stdin.flush()


def say(page, live, formants, f0=120):
    """Returns once the page has the whole vowel and its sound."""
    count = int(page.locator("#count").inner_text())
    send(live, silence(0.6), vowel(0.25, formants, f0), silence(0.7))
    expect(page.locator("#count")).to_have_text(str(count + 1))
    expect(page.locator("#hear")).to_be_enabled()


def picture_of(page, canvas):
    return imread(io.BytesIO(page.locator(canvas).screenshot()))[..., :3]


def test_words_and_a_sliding_vowel_through_the_microphone(page, tmp_path):
    require_pulseaudio()
    requested, headline = [], page.locator("#headline")
    page.on("request", lambda request: requested.append(request.url))

    def play(sound):
        soundfile.write(tmp_path / "sound.wav", np.concatenate([silence(0.5), sound]), RATE)
        return mic.play(tmp_path / "sound.wav")

    with VirtualMic() as mic, Served(*KEEN, env=mic.env) as live:
        page.goto(live.url)
        page.get_by_label("“heed”").check()
        expect(page.locator("#source")).to_have_text("default")
        play(vowel(0.25, HOED)).wait()
        expect(page.locator("#progress")).to_have_text("0 of 1 on target")
        expect(page.locator("#explanation")).to_contain_text(
            re.compile("tongue forward|unround", re.I)
        )
        playing = play(vowel(3, (HOD, HEED)))
        expect(headline).to_contain_text("On target")
        playing.wait()
        expect(page.locator("#progress")).to_have_text(re.compile(r"1 of \d on target"))
        mic.unplug()  # which also stops the spectrogram from scrolling
        page.keyboard.press("p")
        expect(page.locator("#pause")).to_have_text("Resume")
        expect(page.locator("#state")).to_have_text("No microphone")
        expect(page.locator("#notice")).to_contain_text("unplugged")
        expect(headline).to_contain_text("On target")
        expect(page.locator("#latency")).to_have_text(re.compile(r"^\d+ ms"))
        expect(page.locator("#features [data-name=high]")).to_have_attribute("data-value", "+")
        assert page.evaluate(CENTRE, ["spectrogram", "trail"])  # formant tracks
        dark = picture_of(page, "#spectrogram")[30:-50, 50:].max(axis=2) < 0.6  # nor blue or orange
        assert 0.003 < dark.mean() < 0.3
        last = saved_rows(page)[-1]
    assert (last["ipa"], last["target"], last["on_target"]) == ("i", "/i/", "true")
    assert float(page.locator("#f2").inner_text()) == pytest.approx(float(last["f2"]), abs=0.5)
    assert imread(saved(page, "Save image"), "png").std() > 0.02
    assert all(url.removeprefix("blob:").startswith(live.url) for url in requested)


def test_a_file_waits_for_the_page_and_its_name_stays_text(page, words_file, tmp_path):
    name = '=<img src=x onerror=alert(1)>, "a" ' + "long " * 30 + ".wav"
    path = shutil.copy(words_file, tmp_path / name)
    page.set_viewport_size({"width": 320, "height": 700})
    with Served("live", "--input", path) as live:
        page.goto(live.url)
        expect(page.locator("#state")).to_have_text("Ended")
        page.get_by_label("“heed”").check()  # too late for the stream, but not for a verdict
        expect(page.locator("#progress")).to_have_text(re.compile(r"^[12] of [3-5] on target"))
        page.get_by_label("F3 for r").check()
        page.locator("#spectrogram").scroll_into_view_if_needed()
        for part in ("#headline", "#spectrogram"):
            expect(page.locator(part)).to_be_in_viewport(ratio=1)
    assert page.locator("#source").text_content() == name
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    for control in page.locator("button:visible, select:visible, .choices label:visible").all():
        assert min(control.bounding_box()[side] for side in ("width", "height")) >= 44
    assert [(float(row["time"]), row["source"]) for row in saved_rows(page)] == [
        (landmark.time, f"'{name}") for landmark in analyze(path)
    ]
    press(page, "Hear this vowel")  # though rtfront has gone
    assert page.evaluate("played")[0][1] > 0.02
    press(page, "Play again")
    page.wait_for_function("() => played.slice(1).some(([, peak]) => peak > 0.02)")
    expect(page.locator("#sound")).to_have_text("Play again")


def test_a_recording_is_played_only_if_asked(page):
    with Served("demo") as demo:
        page.goto(demo.url)
        expect(page.locator("#count")).not_to_have_text(re.compile("^0?$"))
        assert page.evaluate("played") == []
        press(page, "Play sound")
        page.wait_for_function("() => played.length > 10 && played.some(([, peak]) => peak > 0.05)")
        expect(page.locator("#sound")).to_have_text("Mute")


def test_dots_land_where_the_books_put_them_and_each_can_be_read_and_heard(page, live):
    places = []
    for formants in (HEED, HOD, HOED):
        if places:
            press(page, "Clear")
            expect(page.locator("#count")).to_have_text("0")
            expect(page.locator("#clear")).to_be_focused()
        say(page, live, formants)
        places.append(page.evaluate(CENTRE, ["chart", "accent"]))
    heed, hod, hoed = places
    assert heed[0] + 0.1 < hod[0] < hoed[0] - 0.1
    assert max(heed[1], hoed[1]) + 0.2 < hod[1]
    press(page, "Undo clear")
    press(page, "Undo clear")
    expect(page.locator("#count")).to_have_text("3")
    expect(page.locator("#auto")).to_have_text("Auto: men")

    chart = page.locator("#chart")
    chart.press("ArrowLeft")
    expect(page.locator("#which")).to_have_text("Vowel 2 of 3")
    assert int(page.locator("#f1").inner_text()) == pytest.approx(HOD[0], abs=50)
    chart.press("Enter")
    box = chart.bounding_box()
    chart.click(position={"x": heed[0] * box["width"], "y": heed[1] * box["height"]})
    expect(page.locator("#pointed")).to_contain_text(re.compile(r"Vowel 1 .*F2 2[234]\d\d", re.S))
    assert page.evaluate("played") == [pytest.approx([0.75, 0.25], abs=0.1)] * 2
    chart.press("Escape")
    expect(page.locator("#which")).to_have_text("Latest vowel")


def test_own_targets_and_all_else_outlast_a_reload(page, live, tmp_path):
    page.locator("#language").select_option("fr")
    page.get_by_label("Children").check()
    page.get_by_label("light and dark").press("Space")
    say(page, live, HOED)
    press(page, "Keep as target")
    say(page, live, HEED)
    send(live, silence(0.6), vowel(0.3, HOED), silence(0.1), vowel(0.12, HOD) / 3, silence(0.7))
    expect(page.locator("#count")).to_have_text("4")
    expect(page.locator("#headline")).to_contain_text("On target")  # the weak vowel is no attempt
    expect(page.locator("#progress")).to_have_text("1 of 2 on target")
    page.get_by_label("Pitch").check()
    page.locator("#pitch").fill("G3")
    page.locator("#pitch").press("Enter")
    say(page, live, HOED)
    expect(page.locator("#headline")).to_have_text("The pitch is too low")
    rows = saved_rows(page)
    other = page.context.new_page()
    other.goto(live.url)
    expect(other.locator("#note")).to_have_text("Hz, G3")
    other.get_by_label("Men", exact=True).check()
    other.close()

    page.reload()
    expect(page.locator("#headline")).to_have_text("The pitch is too low")
    expect(page.locator("#credit")).to_contain_text("of children")
    expect(page.locator("body")).to_have_css("background-color", "rgb(13, 17, 23)")
    expect(page.locator("#source")).to_have_text("standard input")
    assert (page.locator("#language").input_value(), saved_rows(page)) == ("fr", rows)
    assert page.locator("#missed").inner_text() == ""
    expect(page.locator("#key-vowel")).to_have_text("Vowel")
    page.get_by_label("Spectrogram").check()
    expect(page.locator("#progress")).to_have_text("1 of 2 on target")  # with no pitch in view

    page.locator("#table").set_input_files(saved(page, "Save CSV"))
    expect(page.locator("#loaded")).to_have_text(re.compile("^Loaded 4 targets"))
    table = tmp_path / "class.csv"
    table.write_text("label,f1\n")
    page.locator("#table").set_input_files(table)
    expect(page.locator("#loaded")).to_contain_text("class.csv has no column named f2")
    table.write_text("label,f1,f2\n<b>ee</b>,300,2300")
    page.locator("#table").set_input_files(table)
    expect(page.locator("#targets label:has(:checked)")).to_have_text("★ <b>ee</b>")
    page.locator("#name").fill("si")
    page.locator("#name").press("Enter")
    expect(page.locator("#demand")).to_have_text("It must be heard as /i/.")
    count = page.get_by_label("Your target").count()
    press(page, "Remove target")
    expect(page.get_by_label("Your target")).to_have_count(count - 1)


def test_a_pause_freezes_the_page_through_a_restart_and_missed_vowels_are_counted(page, live):
    say(page, live, HEED)
    page.dispatch_event("body", "keydown", {"key": "з", "code": "KeyP"})
    expect(page.locator("#state")).to_have_text("Paused")
    frozen = [picture_of(page, canvas) for canvas in ("#chart", "#spectrogram")]
    send(live, *[vowel(0.25, (450, 3100, 3700, 4600), 280), silence(0.6)] * 4)
    live.process.stdin.close()
    expect(page.locator("#state")).to_have_text("Ended")
    live.process.wait(PATIENCE)
    with piped(port=live.port) as live:
        expect(page.locator("#state")).to_have_text("Paused")
        assert np.array_equal(picture_of(page, "#chart"), frozen[0])
        assert np.array_equal(picture_of(page, "#spectrogram"), frozen[1])
        press(page, "Resume")
        expect(page.locator("#state")).to_have_text(UNSTARTED)
        say(page, live, HOD)
        assert page.locator("#missed").inner_text() == ""

        page.goto("about:blank")
        with live.subscriber("status") as statuses:
            send(live, *[silence(0.6), vowel(0.25, HEED)] * 2, silence(0.7))
            first(statuses, lambda status: status.sent["vowel"] == 3)
        page.goto(live.url)
        expect(page.locator("#missed")).to_have_text(re.compile("missed.*: 2"))


def test_trouble_shows_within_seconds_and_never_moves_the_chart(page, live):
    page.emulate_media(forced_colors="active")
    say(page, live, HEED)
    box = page.locator("#chart").bounding_box()
    assert min(picture_of(page, canvas).std() for canvas in ("#chart", "#spectrogram")) > 0.03
    expect(page.locator("#explanation")).to_contain_text("No sound is coming")
    expect(page.locator("#level")).to_have_attribute("aria-valuenow", "-60")
    assert page.locator("#chart").bounding_box() == box
    live.process.send_signal(signal.SIGSTOP)
    expect(page.locator("#headline")).to_have_text("rtfront is not answering")
    live.process.send_signal(signal.SIGCONT)
    expect(page.locator("#state")).to_have_text("Check input")


def test_a_teachers_minimal_pair_is_said_heard_and_saved(page, live, speech, tmp_path):
    heed = align(speech[48000:78000], RATE, text="Say heed, had, who'd")[1]
    heed = speech[48000:][round(heed.start * RATE) : round(heed.end * RATE)]
    headline, sounds = page.locator("#headline"), page.locator("#words button")
    (tmp_path / "pairs.txt").write_text("hid / heed\nthe <b> sheep")
    press(page, "Say this…")
    page.locator("#text").fill("?")
    page.locator("#text").press("Enter")
    expect(page.locator("#explanation")).to_contain_text("no words")
    page.locator("#list-file").set_input_files(tmp_path / "pairs.txt")
    expect(sounds).to_have_text(["h", "ɪ", "d"])
    send(live, silence(0.6), heed, silence(0.7))
    expect(headline).to_have_text("Sounds like “heed”")
    expect(page.locator("#hear-all")).to_be_visible()
    sounds.nth(1).click()
    expect(headline).to_have_text("Sounds like /i/, not /ɪ/")
    expect(page.locator("#symbol")).to_have_text("i")
    [(seconds, peak)] = page.evaluate("played")
    assert 0.1 < seconds < 0.4 and peak > 0.02
    press(page, "Next")
    expect(sounds).to_have_text(["h", "i", "d"])
    send(live, silence(0.6), heed, silence(0.7))
    expect(sounds.nth(1)).to_have_attribute("data-outcome", "good")
    rows = [row for row in saved_rows(page, "Save results") if row["ipa"] in "ɪi"]
    assert [(row["text"], row["verdict"]) for row in rows] == [("hid", "wrong"), ("heed", "good")]
    press(page, "Next")
    expect(page.locator("#list option:checked")).to_have_text("the <b> sheep")
    press(page, "Drop list")
    expect(page.locator("#list option").nth(1)).to_have_text("heed")  # the language's own again
    expect(page.locator("#load-list")).to_be_focused()


def test_an_old_browser_is_told_so(page, live):
    page.add_init_script("CSS.supports = () => false")
    page.reload()
    expect(page.locator("body")).to_contain_text("Firefox 121")
