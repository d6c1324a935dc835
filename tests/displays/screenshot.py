"""Takes the README's picture of `rtfront demo --web`: python -m tests.displays.screenshot"""

from pathlib import Path

from PIL import Image

from tests.displays.helpers import Served, chromium

OUTPUT = Path(__file__).parents[2] / "docs/images/web.png"
# Holds the page still in the second round, just after "heed, had, who'd".
HOLD = """async () => {
  const { Scene } = await import("./scene.js");
  const { take } = Scene.prototype;
  Scene.prototype.take = function (message) {
    if (this.now < 15.5) take.call(this, message);
    else document.body.dataset.held = "";
  };
}"""

if __name__ == "__main__":
    with chromium() as browser, Served("demo") as demo:
        page = browser.new_page(viewport={"width": 1200, "height": 720}, device_scale_factor=1.5)
        page.goto(demo.url)
        page.evaluate(HOLD)
        page.wait_for_selector("[data-held]")
        page.screenshot(path=OUTPUT)
    Image.open(OUTPUT).quantize(method=Image.Quantize.MAXCOVERAGE).save(OUTPUT, optimize=True)
