"""On the review page, what is saved is what is shown, and only what a person chose changes."""

import random
import re
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from rtfront.edges.study.review import Review
from tests.study.helpers import press, read_csv, serving, write_csv

# What the page shows, once it has done all that it was asked.
SHOWN = """() => document.body.ariaBusy === "false" && {
  word: document.querySelector("#word").textContent,
  where: document.querySelector("#where").textContent,
  verdict: document.querySelector("#verdict").dataset.verdict,
  point: document.querySelector("#point").textContent,
  isTyped: Boolean(document.querySelector("[data-typed=true]")),
  boxes: [...document.querySelectorAll("#formants input")].map((box) => box.value),
  chosen: [...document.querySelectorAll("#formants label")].findIndex((l) => l.dataset.chosen === "true"),
}"""  # noqa: E501
# Notes the canvas's dots that can be dragged: F1 to F3 of each point in turn.
DOTS = """
const arc = CanvasRenderingContext2D.prototype.arc, rect = CanvasRenderingContext2D.prototype.rect;
CanvasRenderingContext2D.prototype.rect = function (x, y, ...rest) {
  if (this.canvas.id === "spectrogram" && !x && !y) window.dots = [];
  rect.call(this, x, y, ...rest);
};
CanvasRenderingContext2D.prototype.arc = function (x, y, radius, ...rest) {
  const {x: left, y: top} = this.canvas.getBoundingClientRect(), unit = this.getTransform().a;
  if (this.canvas.id === "spectrogram" && radius === 6) dots.push([left + x * unit, top + y * unit]);
  arc.call(this, x, y, radius, ...rest);
};
"""  # noqa: E501


def shown(page):
    return page.wait_for_function(SHOWN).json_value()


def visit(page, server):
    page.add_init_script(DOTS)
    page.goto(server.url)
    shown(page)


def saved():
    return Review(Path("vowels.csv"), overwrite=True)


def box(page, formant):
    return page.get_by_label(f"F{formant}", exact=True)


def drag(page, dot, up, *, before_release=lambda: None):
    x, y = page.evaluate("dots")[dot]
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x, y - up, steps=2)
    before_release()
    page.mouse.up()


def changed(page, token=0):
    """(point, formant from 1): its value, for all that was set by hand."""
    shown(page)
    decision = saved().decisions.get(token)
    rows = zip(decision.points, decision.values, decision.changed, strict=True) if decision else ()
    return {(point, n): values[n - 1] for point, values, numbers in rows for n in numbers}


@pytest.fixture
def server(page):
    with serving("vowels.csv") as server:
        visit(page, server)
        yield server


def test_what_is_typed_belongs_to_the_point_at_which_it_was_typed(page, server):
    box(page, 3).fill("3333")
    drag(page, 7, 40)
    found = changed(page)
    assert found.keys() == {(50, 3), (80, 2)} and found[50, 3] == 3333


def test_nothing_is_saved_of_what_is_refused_or_cancelled(page, server):
    for text in ("9000", "200", "1,234", "-5"):
        box(page, 2).fill(text)
        page.click("#accept")
        assert shown(page)["boxes"][1] == text and page.locator("#trouble").is_visible()
    box(page, 2).select_text()
    press(page, "a Enter a")
    assert shown(page)["boxes"][1] == "a"
    box(page, 2).fill("1500")
    press(page, "Escape")
    drag(page, 4, 40, before_release=lambda: press(page, "Escape"))
    assert shown(page)["boxes"][1] == "1100"

    page.evaluate("document.querySelector('#vowels').add(new Option('none', 99))")
    page.get_by_label("Vowel", exact=True).select_option("none")
    press(page, "a r 2 ArrowUp ArrowRight p")
    shown(page)
    assert page.locator("#none").is_visible() and page.locator("#accept").is_hidden()
    assert not Path("vowels.decisions.jsonl").exists()


def test_a_sweep_or_a_double_click_decides_nothing_more(page, server):
    x, y = page.evaluate("dots")[5]
    for start, end in (((x, y - 60), (x + 90, y - 80)), ((x, y + 9), (x + 90, y + 10))):
        page.mouse.move(*start)
        page.mouse.down()
        page.mouse.move(*end, steps=3)
        page.mouse.up()
    assert not changed(page)
    page.dblclick("#accept")
    shown(page)
    assert list(saved().decisions) == [0]


def test_emptying_one_point_leaves_the_others(page, server):
    box(page, 3).fill("")
    press(page, "Enter")
    assert changed(page) == {(50, 3): None}
    press(page, "ArrowUp")
    assert changed(page)[50, 3] is None
    track = [f3 for _, _, f3 in saved().decisions[0].tracks]
    assert track[10] is None and None not in (track[4], track[16])


def test_a_stray_dot_takes_only_its_own_stretch_of_the_track_along(page, server):
    track = [1000, 1010, 1020, 1030, 2900, 3000, 1060, 1070, 1080, 1090]
    reading = {"values": [[500, 3000, 3500]], "tracks": [[500, f2, 3500] for f2 in track]}
    code = "async (r) => (await import('/bending.js')).withValue(r, [50], 0, 1, 1050).tracks"
    bent = [f2 for _, f2, _ in page.evaluate(code, reading)]
    assert bent == [*track[:4], 1015, 1050, *track[6:]]


def test_a_finger_scrolls_unless_it_drags_the_dot_that_it_tapped(browser, study):
    options = {"viewport": {"width": 820, "height": 800}, "has_touch": True}
    with serving("vowels.csv") as server, browser.new_page(**options) as page:
        visit(page, server)
        touch = partial(page.context.new_cdp_session(page).send, "Input.dispatchTouchEvent")

        def swipe(x, y, up):
            for kind, share in (("Start", 0), ("Move", 0.3), ("Move", 0.6), ("Move", 1)):
                points = [{"x": x, "y": y - share * up}]
                touch({"type": f"touch{kind}", "touchPoints": points})
            touch({"type": "touchEnd", "touchPoints": []})

        page.touchscreen.tap(*page.evaluate("dots")[4])
        shown(page)
        swipe(*page.evaluate("dots")[4], 30)
        shown(page)
        [(token, decision)] = saved().decisions.items()
        assert decision.changed == [[], [2], []] and page.evaluate("scrollY") == 0
        swipe(*page.evaluate("dots")[0], 100)
        page.wait_for_function("() => scrollY > 0")
        shown(page)
        assert saved().decisions == {token: decision}


def test_two_windows_and_two_programs_see_each_others_decisions(browser, page, server):
    with serving("vowels.csv") as second, browser.new_page() as other:
        visit(other, second)
        box(other, 2).fill("1500")
        box(page, 1).fill("400")
        press(page, "Enter")
        expect(box(other, 1)).to_have_value("400")
        expect(other.locator("#trouble")).to_contain_text("another window")
        press(other, "Escape")
        other.click("#reject")
        expect(page.locator("#verdict")).to_contain_text("Rejected")
        press(page, "u")
        expect(page.locator("#trouble")).to_contain_text("changed in another window")
        press(page, "ArrowRight a")
        shown(page)
        press(other, "u")
        expect(other.locator("#verdict")).to_contain_text("Corrected")
    assert list(map(saved().verdict, (0, 1))) == ["corrected", "accepted"]


def test_an_open_page_follows_a_table_that_is_measured_again(page, server, cli):
    press(page, "r")
    shown(page)
    assert cli("measure", "corpus", "--points=40", "-o", "vowels.csv", "--overwrite").status == 0
    expect(page.locator("#point")).to_have_text("Hz at 40%")
    expect(page.locator("#trouble")).to_contain_text("vowels.csv has changed")
    server.terminate()
    assert server.wait() == 0
    rows = read_csv("vowels.reviewed.csv")
    assert (len(rows), rows[0]["review"]) == (40, "rejected")


@pytest.mark.parametrize("seed", range(2))
def test_a_random_run(page, seed):
    write_csv("vowels.csv", read_csv("vowels.csv")[3:21])
    rng, review = random.Random(seed), saved()
    words = review.tokens.text("word")

    def everything():
        return np.array([review.current().values(token) for token in range(6)], float)

    with ExitStack() as running:
        visit(page, running.enter_context(serving("vowels.csv")))
        typed = np.zeros((6, 3, 3), bool)
        for step in range(70):
            before, state = everything(), shown(page)
            token = words.index(state["word"])
            point = ["20", "50", "80"].index(re.search(r"\d+", state["point"])[0])
            is_typing = page.evaluate("document.activeElement.matches('input')")
            allowed = typed.copy()
            kind = rng.choices(["key", "type", "drag", "click", "reload"], [9, 4, 3, 3, 0.5])[0]
            if step == 35:
                running.close()
                page.goto(running.enter_context(serving("vowels.csv")).url)
            elif kind == "reload":
                page.reload()
            elif kind == "type":
                formant = rng.randrange(3)
                near = str(rng.randint(300, 1100) + 1000 * formant)
                box(page, formant + 1).fill(rng.choice([near, near, near, "", "a", "9999"]))
                typed[token, point, formant] = True
            elif kind == "drag":
                if dots := np.argwhere(np.isfinite(before[token])).tolist():
                    drag(page, dot := rng.randrange(len(dots)), rng.choice([-90, -20, 0, 30]))
                    allowed[token, dots[dot][0]] = True
            elif kind == "click":
                target = rng.choice(["#accept", "#reject", "#undo", "#queue li >> nth=2", "#label"])
                page.click(target)
                allowed |= target == "#undo"
                allowed[token] |= target == "#reject"
            else:
                keys = "Enter Enter Escape" if is_typing else (
                    "a Enter r u 1 2 f p p Escape ArrowUp Shift+ArrowDown ArrowLeft ArrowRight"
                )  # fmt: skip
                press(page, key := rng.choice(keys.split()))
                allowed |= key == "u"
                allowed[token] |= key in ("r", "1", "2")
                allowed[token, :, state["chosen"]] |= key.endswith(("Up", "Down"))
                allowed &= key != "Escape"

            state, after = shown(page), everything()
            moved = ~np.isclose(before, after, equal_nan=True)
            assert not (moved & ~allowed).any(), (step, kind)
            token = words.index(state["word"])
            point = ["20", "50", "80"].index(re.search(r"\d+", state["point"])[0])
            assert state["verdict"] == review.verdict(token)
            if not state["isTyped"]:
                typed[:] = False
                boxes = [float(text or "nan") for text in state["boxes"]]
                assert boxes == pytest.approx(after[token, point], abs=0.51, nan_ok=True), step
    tracks = [hertz for d in review.decisions.values() for frame in d.tracks for hertz in frame]
    assert tracks and all(hertz is None or hertz >= 100 for hertz in tracks)
