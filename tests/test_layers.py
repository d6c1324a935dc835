"""Imports point inward, and what users load first stays light."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import rtfront

OUTSIDE = ("torch", "scipy", "parselmouth", "models", "benchmarks", "tests")
WORLD = ("time", "threading", "socket", "zmq", "soundfile", "sounddevice")
FORBIDDEN = {
    "analysis": (*OUTSIDE, *WORLD, "rtfront.edges", "rtfront.cli", "click"),
    "edges": (*OUTSIDE, "rtfront.cli", "click"),
    "cli": OUTSIDE,
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module


@pytest.mark.parametrize("layer", FORBIDDEN)
def test_imports_point_inward(layer):
    paths = list((Path(rtfront.__file__).parent / layer).rglob("*.py"))
    banned = tuple(f"{name}." for name in FORBIDDEN[layer])
    assert paths
    assert [(p.name, n) for p in paths for n in imports(p) if f"{n}.".startswith(banned)] == []


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "rtfront", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in loaded
    assert not loaded & {"numpy", "zmq", "onnxruntime", "rich"}


def test_every_public_name_loads():
    assert {"FrontEnd", "Subscriber", "Error"} <= set(rtfront.__all__)
    assert [getattr(rtfront, name).__name__ for name in rtfront.__all__] == rtfront.__all__
