"""Imports point inward, and what users load first stays light."""

import shutil
import subprocess
import sys
from pathlib import Path

import grimp
import pytest

import rtfront

CHECKOUT = Path(__file__).parents[1]
LINT = "from importlinter.cli import lint_imports_command; lint_imports_command()"
OUTSIDE = {"torch", "scipy", "parselmouth", "models", "benchmarks", "tests"}
WORLD = {"time", "threading", "asyncio", "subprocess", "socket", "zmq", "soundfile", "sounddevice"}
FORBIDDEN = {"analysis": {*OUTSIDE, *WORLD, "click"}, "edges": {*OUTSIDE, "click"}, "cli": OUTSIDE}


def lint(folder):
    """Checks the `rtfront` in this folder against the .importlinter beside it."""
    command = [sys.executable, "-c", LINT, "--no-cache"]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")


def test_imports_point_inward():
    done = lint(CHECKOUT)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("room", "line"),
    [
        ("analysis", "from ..edges.wire import DEFAULT_ENDPOINT"),
        ("analysis", "from rtfront import Subscriber"),
        ("edges/displays/web", "from rtfront.edges.live.broadcast import Broadcast"),
    ],
)
def test_a_stray_import_is_caught(room, line, tmp_path):
    others = shutil.ignore_patterns("__pycache__", "*.so", "weights", "static")
    shutil.copytree(CHECKOUT / "rtfront", tmp_path / "rtfront", ignore=others)
    shutil.copy(CHECKOUT / ".importlinter", tmp_path)
    (tmp_path / "rtfront" / room / "stray.py").write_text(line)
    done = lint(tmp_path)
    assert done.returncode == 1
    assert ".stray ->" in done.stdout


@pytest.mark.parametrize("layer", FORBIDDEN)
def test_a_layer_uses_no_package_that_it_should_not(layer):
    graph = grimp.build_graph("rtfront", include_external_packages=True, cache_dir=None)
    imports = [
        (module, imported)
        for module in graph.find_descendants(f"rtfront.{layer}")
        for imported in graph.find_modules_directly_imported_by(module)
    ]
    assert imports
    assert [pair for pair in imports if pair[1] in FORBIDDEN[layer]] == []


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "rtfront", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in loaded
    assert not loaded & {"numpy", "zmq", "onnxruntime", "rich"}


def test_every_public_name_loads():
    assert {"FrontEnd", "Subscriber", "Error"} <= set(rtfront.__all__)
    assert [getattr(rtfront, name).__name__ for name in rtfront.__all__] == rtfront.__all__
