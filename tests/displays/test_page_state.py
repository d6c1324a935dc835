"""The page's state and what follows from it, under Node: see page_state.test.js."""

import os
import shutil
import subprocess
from pathlib import Path

import msgspec
import pytest

from rtfront.analysis.phones.inventories import inventory
from rtfront.analysis.practice.coach import Aim, Coach
from rtfront.analysis.practice.targets import Target
from rtfront.edges.displays.web.page import LivePage
from rtfront.edges.displays.web.reference import reference_json


def test_the_pages_state(tmp_path):
    if not shutil.which("node"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("this needs node")
    (tmp_path / "shared").mkdir()
    for path, content in LivePage(None, host=True).files.items():
        if path.endswith((".js", ".json")):
            (tmp_path / path.lstrip("/")).write_bytes(content)
    (tmp_path / "listed.json").write_bytes(reference_json(inventory("i,y,u"), host=True))
    targets = "ɝ", "i", Target("own", 400, 1400, 2500), Target("own", 300, 1800, 2200, "y")
    goals = [(each, Coach(aim=Aim(each, 261.6, "men")).goal()) for each in targets]
    (tmp_path / "goals.json").write_bytes(msgspec.json.encode(goals))
    (tmp_path / "package.json").write_text('{"type": "module"}')
    script = shutil.copy(Path(__file__).with_name("page_state.test.js"), tmp_path)
    result = subprocess.run(["node", script], cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
