"""The docs' snippets run, and their links lead somewhere.

A `python` block must run to its end. A `py` block waits for a microphone or a publisher.
"""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest

from rtfront import cli
from tests.wire.helpers import free_endpoint

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("models/*/*.md"))]


def blocks(language):
    return [
        pytest.param(code, id=f"{page.relative_to(ROOT)}-{number}")
        for page in PAGES
        for number, code in enumerate(
            re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)
        )
    ]


def with_a_free_port(code):
    endpoint = free_endpoint()
    return re.sub(r"tcp://127\.0\.0\.1:\d+", endpoint, code), endpoint


@pytest.mark.parametrize("code", blocks("python"))
def test_a_snippet_runs_and_prints(code, speech_file, tmp_path):
    shutil.copy(speech_file, tmp_path)
    command = [sys.executable, "-c", with_a_free_port(code)[0]]
    assert subprocess.run(command, cwd=tmp_path, stdout=subprocess.PIPE, check=True).stdout


@pytest.mark.parametrize("code", [block for block in blocks("py") if "zmq.SUB" in block.values[0]])
def test_a_plain_subscriber_prints_what_the_demo_publishes(code):
    code, endpoint = with_a_free_port(code)
    demo = f"-m rtfront demo --bind {endpoint} --wait-for-subscribers 1".split()
    with (
        subprocess.Popen([sys.executable, *demo], stdout=subprocess.PIPE) as publisher,
        subprocess.Popen([sys.executable, "-u", "-c", code], stdout=subprocess.PIPE) as subscriber,
    ):
        try:
            printed, vowel = subscriber.stdout.readline(), json.loads(publisher.stdout.readline())
        finally:
            publisher.kill()
            subscriber.kill()
    assert list(map(float, printed.split())) == [vowel["time"], vowel["f1"], vowel["f2"]]


def test_every_command_line_names_a_real_command_and_real_options():
    script = "".join(block.values[0] for block in blocks("sh"))
    lines = re.findall(r"\brtfront (\w+)([^|>&#\n]*)", script)
    assert len(lines) > 10
    for name, rest in lines:
        command = cli.rtfront.get_command(click.Context(cli.rtfront), name)
        known = {option for parameter in command.params for option in parameter.opts}
        assert {
            word for word in shlex.split(rest.rstrip("\\")) if re.match(r"--?\w", word)
        } <= known


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
