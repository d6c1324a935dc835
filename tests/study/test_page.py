"""The review page, in a real browser."""

import http.client
import json
import re
import signal
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from rtfront.edges.study.decisions import version
from rtfront.edges.study.review import open_review
from tests.serve.helpers import Refused, connect
from tests.study.helpers import HOSTILE, press, read_csv, serving, write_csv


def corrected(server, ending=signal.SIGTERM):
    server.send_signal(ending)
    assert server.wait() == 0
    return read_csv("vowels.reviewed.csv")


def test_a_review_by_keyboard_survives_a_crash(page):
    measured = Path("vowels.csv").read_bytes()
    with serving("vowels.csv") as server:
        page.goto(server.url)
        expect(page.locator("#word")).to_have_text(HOSTILE)
        assert page.locator("main img").count() == 0
        press(page, "Space 2 a r a f p ArrowUp ArrowUp Enter r u")
        expect(page.locator("#word")).to_have_text("word4")
        expect(page.locator("#progress")).to_have_text("4 of 40 reviewed")
        expect(page.locator("#verdict")).to_contain_text("Doubt")
        page.wait_for_function("() => played.length >= 6")
        assert page.evaluate("played[0]") == pytest.approx(0.2, abs=0.001)
        server.kill()
        expect(page.locator("#trouble")).to_contain_text("has stopped")

    with serving("vowels.csv") as server:
        page.goto(server.url)
        expect(page.locator("#progress")).to_have_text("4 of 40 reviewed")
        rows, before = corrected(server), read_csv("vowels.csv")
    assert Path("vowels.csv").read_bytes() == measured
    assert [row["review"] for row in rows[:15:3]] == [
        *("corrected", "rejected", "accepted", "corrected", "")
    ]
    assert float(rows[1]["f2"]) == pytest.approx(1.15 * 2250, rel=0.06)
    assert rows[3]["f1"] == rows[3]["f2"] == ""
    assert [row["set_by_hand"] for row in rows[9:12]] == ["f3", "", ""]
    assert float(rows[9]["f3"]) == pytest.approx(1.02 * float(before[9]["f3"]), abs=2)


def test_dragging_typing_filtering_and_clicking(page):
    with serving("vowels.csv") as server:
        page.goto(server.url)
        f2 = page.get_by_label("F2", exact=True)
        expect(f2).to_have_value("1100")
        box = page.locator("#spectrogram").bounding_box()
        # The vowel starts with its file, so its middle is a little left of the picture's.
        x, y = box["x"] + 0.38 * box["width"], box["y"] + 0.65 * box["height"]
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x, y - 0.2 * box["height"], steps=3)
        page.mouse.up()
        expect(page.locator("#verdict")).to_contain_text("Corrected")
        dragged = f2.input_value()
        assert 1900 < int(dragged) < 2600

        page.get_by_label("Speaker").select_option("bob")
        page.get_by_label("Vowel", exact=True).select_option("u")
        expect(page.locator("#queue li")).to_have_count(5)
        page.locator("#queue li").last.click()
        expect(page.locator("#word")).to_have_text("word18")
        f2.fill("4000")
        f2.press("Enter")
        expect(page.locator("#trouble")).to_contain_text("must ascend")
        page.keyboard.press("Escape")
        expect(f2).not_to_have_value("4000")
        page.get_by_label("F3", exact=True).fill("")
        page.keyboard.press("Enter")
        expect(page.locator("#verdict")).to_contain_text("Corrected")
        f2.fill("900")
        f2.press("Enter")
        press(page, "ArrowLeft r")  # which wait their turn
        expect(page.locator("#progress")).to_have_text("3 of 40 reviewed")
        rows = [row for row in corrected(server, signal.SIGHUP) if "f2" in row["set_by_hand"]]
    assert [(row["speaker"], row["point"], row["set_by_hand"], row["f2"]) for row in rows] == [
        ("ann", "50", "f2", dragged),
        ("bob", "50", "f2 f3", "900"),
    ]
    assert rows[1]["f3"] == ""


@pytest.mark.parametrize("width", [1180, 820])
def test_no_label_is_cut_and_no_message_moves_the_spectrogram(page, width):
    page.set_viewport_size({"width": width, "height": 760})
    cut = """[...document.querySelectorAll("h2, h2 *, #where, .name, #saved, #progress")]
        .filter((label) => label.scrollWidth > label.clientWidth + 1).map((l) => l.textContent)"""
    with serving("vowels.csv") as server:
        page.goto(server.url)
        expect(page.locator("#word")).to_have_text(HOSTILE)
        place = page.locator("#spectrogram").bounding_box()
        press(page, "ArrowRight ArrowUp")
        expect(page.locator("#verdict")).to_contain_text("Corrected")
        page.get_by_label("F1", exact=True).fill("9000")
        press(page, "Enter")
        expect(page.locator("#trouble")).to_be_visible()
        assert page.evaluate(cut) == []
        assert page.locator("#spectrogram").bounding_box() == place


def test_a_token_whose_decision_no_longer_holds_comes_first(page):
    with open_review(Path("vowels.csv"), None, False) as review:
        review.reject(9)
    write_csv("vowels.csv", [row | {"label": "o"} for row in read_csv("vowels.csv")])
    with serving("vowels.csv") as server:
        page.goto(server.url)
        expect(page.locator("#word")).to_have_text("word9")


def test_a_moved_recording_is_named_with_the_cure(page):
    Path("corpus").rename("elsewhere")
    with serving("vowels.csv") as server:
        page.goto(server.url)
        expect(page.locator("#missing")).to_contain_text("corpus/ann/list.wav has been moved")
        expect(page.locator("#missing")).to_contain_text("--sounds")
    with serving("vowels.csv", "--sounds", "elsewhere") as server:
        page.goto(server.url)
        expect(page.locator("#analyses button").first).to_be_visible()


def test_only_its_own_page_gets_anything_and_only_by_token(study):
    with serving("vowels.csv") as server:
        address = urlsplit(server.url).netloc

        def status(path, host=address):
            connection = http.client.HTTPConnection(address)
            connection.request("GET", path, headers={"Host": host})
            return connection.getresponse().status

        assert status("/") == 200 and status("/", "example.org") == 403
        for path in ("/vowels.csv", "/corpus/ann/list.wav", "/../server.py"):
            assert status(path) == 404
        with pytest.raises(Refused, match="403"):
            connect(f"ws://{address}/stream")
        with connect(f"ws://{address}/stream", origin=f"http://{address}") as socket:
            socket.recv()
            upside_down = {"values": [[2000, 500, 3000]] * 3}
            for request in (
                {"type": "examine", "token": -1},
                {"type": "reject", "token": 40},
                {"type": "keep", "token": 0, "reading": upside_down},
            ):
                socket.send(
                    json.dumps({"id": 1, "edition": 0, "version": version(None), **request})
                )
                assert json.loads(socket.recv()).keys() == {"id", "trouble"}
    assert not Path("vowels.decisions.jsonl").exists()


def test_the_study_in_the_docs_runs_from_start_to_end(browser, cli):
    for path in Path().glob("vowels.*"):
        path.unlink()
    text = (Path(__file__).parents[2] / "docs/files.md").read_text("utf-8")
    for line in re.findall(r"^```sh\nrtfront (.*)\n```", text, re.M):
        name, *arguments = line.split()
        if name != "review":
            assert cli(name, *arguments).status == 0
            continue
        with serving(*arguments) as server, browser.new_page() as page:
            page.goto(server.url)
            expect(page.locator("#verdict")).to_contain_text("Doubt")
            press(page, "a ArrowUp a r")
            expect(page.locator("#progress")).to_have_text("3 of 40 reviewed")
            corrected(server)
    (code,) = re.findall(r"^```py\n(.*?)^```", text, re.M | re.S)
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)

    assert re.search(r"40 vowels.* cosine.* 1 corrected and 1 excluded.*Nearey", printed)
    assert {"word", "f3_dct2", "f2_nearey", "set_by_hand"} < read_csv("normalized.csv")[0].keys()
    for name in ("vowels.pdf", "stressed.svg", "tracks/ann/list.Formant"):
        assert Path(name).stat().st_size > 1000
