import shutil
import sys
from types import SimpleNamespace

import numpy as np
import pytest
import soundfile
from playwright.sync_api import expect

from rtfront.cli import main
from tests import sounds
from tests.displays.helpers import chromium
from tests.files.helpers import in_a_row, rtfront_run, write_textgrid
from tests.study.helpers import HOSTILE, VOWELS, read_csv, write_csv

expect.set_options(timeout=30_000)
# Notes the seconds of each sound that the page plays.
LISTEN = """
window.played = [];
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function () {
  played.push(this.buffer.duration);
  start.call(this);
};
"""


@pytest.fixture(scope="session")
def measured_once(tmp_path_factory):
    folder, rng = tmp_path_factory.mktemp("study"), np.random.default_rng(0)
    for speaker, scale, f0 in (("ann", 1.15, 200), ("bob", 1, 110)):
        labels = [*VOWELS] * 5
        formants = (scale * rng.normal(1, 0.015, 4) * VOWELS[label] for label in labels)
        path = folder / "corpus" / speaker / "list.wav"
        path.parent.mkdir(parents=True)
        soundfile.write(path, np.concatenate([sounds.vowel(0.2, f, f0) for f in formants]), 16000)
        words = [HOSTILE] + [f"word{n}" for n in range(1, len(labels))]
        tiers = [("words", in_a_row(*words)), ("phones", in_a_row(*labels))]
        tiers.append(("style", [(0, 2.4, "casual"), (2.4, 4, "reading")]))
        write_textgrid(path.with_suffix(".TextGrid"), tiers, 4)
    run = rtfront_run("measure", "corpus", "--points=20,50,80", "-o", "vowels.csv", cwd=folder)
    assert run.returncode == 0, run.stderr
    return folder


@pytest.fixture
def study(measured_once, tmp_path, monkeypatch):
    """The working folder, with corpus/ and vowels.csv: 2 speakers, 20 vowels each, 3 points."""
    shutil.copytree(measured_once, tmp_path / "study")
    monkeypatch.chdir(tmp_path / "study")
    return tmp_path / "study"


@pytest.fixture
def cli(study, monkeypatch, capfd):
    """Runs the command line in this process, which saves a start-up."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["rtfront", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capfd.readouterr()
        return SimpleNamespace(status=stop.value.code or 0, out=out, err=err)

    return run


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser, study):
    """The first vowel has a wrong F2, and the queue has the tokens in the table's order."""
    rows = read_csv("vowels.csv")
    for n, row in enumerate(rows):
        row |= {"doubt": 1 - n / 200} | ({"f2": 1100} if n < 3 else {})
    write_csv("vowels.csv", rows)
    page, errors = browser.new_page(viewport={"width": 1400, "height": 840}), []
    page.on("pageerror", lambda error: errors.append(error))
    page.add_init_script(LISTEN)
    yield page
    page.close()
    assert not errors
