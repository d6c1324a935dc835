"""Takes the README's picture of `rtfront demo --web`: python -m tests.displays.screenshot"""

from pathlib import Path

from PIL import Image

from tests.displays.helpers import Served, chromium

OUTPUT = Path(__file__).parents[2] / "docs/images/web.png"
# Holds the page still in the second round, just after "heed, had, who'd".
HOLD = """async () => {
  const { state, act } = await import("./main.js");
  const { hear } = act;
  act.hear = (...news) => {
    if (state.timeline.now < 15.6) hear(...news);
    else document.body.dataset.held = "";
  };
}"""

if __name__ == "__main__":
    with chromium() as browser, Served("demo") as demo:
        page = browser.new_page(viewport={"width": 1280, "height": 760}, device_scale_factor=1.5)
        page.goto(demo.url)
        page.evaluate(HOLD)
        page.wait_for_selector("[data-held]", timeout=60_000)
        page.screenshot(path=OUTPUT)
    Image.open(OUTPUT).quantize(method=Image.Quantize.MAXCOVERAGE).save(OUTPUT, optimize=True)
