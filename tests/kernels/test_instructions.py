"""Every instruction set gives the same sums and the same events."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from benchmarks.speed.instructions import TARGETS, compiled, run
from rtfront import _kernels
from rtfront._kernels import stream
from rtfront._kernels.instructions import usable
from tests.kernels.every_event import assert_alike

KERNELS = Path(_kernels.__file__).parent


@pytest.mark.parametrize("name", TARGETS)
def test_the_product_of_bytes_is_exact(name, tmp_path):
    target = TARGETS[name]
    if not all(map(shutil.which, [target.compiler, *target.emulator[:1]])):
        pytest.skip(f"it needs {target.compiler} and qemu-user")
    if not target.emulator and "avx512" not in usable():
        pytest.skip("this processor can't run it")
    command, rng = [*target.emulator, str(compiled(target, tmp_path))], np.random.default_rng(0)
    for outputs, inputs in [(32, 4), (96, 116), (1024, 1028)]:
        weights = rng.integers(-63, 64, (outputs, inputs))
        weights[:2] = [[63], [-63]]
        for x in (rng.integers(0, 256, inputs), np.full(inputs, 255)):
            np.testing.assert_array_equal(run(command, weights, x), weights @ x)


def built_sets():
    """Of those that this processor has, the best first."""
    return [name for name in usable() if any(KERNELS.glob(f"{name}/stream.*"))]


def test_the_best_set_is_the_one_in_use():
    assert Path(stream.__file__).parent.name == [*built_sets(), KERNELS.name][0]


def test_each_set_gives_the_same_events():
    if not built_sets() or {path.suffix for path in KERNELS.glob("stream.*")} == {".pyi"}:
        pytest.skip("only one set was built")
    command = [sys.executable, "-m", "tests.kernels.every_event", "--set"]
    baseline, *others = (
        subprocess.check_output([*command, name]).splitlines() for name in ["none", *built_sets()]
    )
    for events in others:
        assert_alike(events, baseline)
