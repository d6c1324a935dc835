"""No work is lost: what may be replaced, and what a failure leaves."""

import os
from pathlib import Path

import pytest

from tests.files.helpers import json_rows, write_pair


@pytest.mark.parametrize(
    "arguments",
    [
        ["measure", "-o", "v.csv"],
        ["analyze", "-o", "v.TextGrid"],
        ["analyze", "--summary", "v.csv"],
        ["analyze", "--plot", "v.svg"],
        ["track", "-o", "v.csv"],
    ],
    ids=" ".join,
)
def test_only_untouched_output_is_replaced(cli, arguments):
    name, path = arguments[0], Path(arguments[-1])
    write_pair(Path("a.wav"))
    write_pair(Path("b.wav"), scale=1.1)
    assert cli(name, "a.wav", *arguments[1:]).status == 0
    assert cli(name, "b.wav", *arguments[1:]).status == 0
    corrected = path.read_bytes().replace(b"0", b"2", 1)
    path.write_bytes(corrected)
    done = cli(name, "b.wav", *arguments[1:])
    assert done.status == 1 and "--overwrite" in done.err and path.read_bytes() == corrected
    assert cli(name, "b.wav", *arguments[1:], "--overwrite").status == 0
    assert path.read_bytes() != corrected


def test_a_rerun_that_lost_recordings_keeps_the_table(cli):
    for n in range(3):
        write_pair(Path(f"all/{n}.wav"))
    Path("all/2.TextGrid").unlink()
    for points in ("50", "20,80"):  # a file that failed before is no obstacle
        assert cli("measure", "all", "-o", "v.jsonl", "--points", points).status == 1
    table = Path("v.jsonl").read_text()
    assert len(json_rows(table)) == 12
    Path("all/1.TextGrid").unlink()
    assert "v.jsonl is kept" in cli("measure", "all", "-o", "v.jsonl").err
    assert Path("v.jsonl").read_text() == table
    cli("measure", "all", "-o", "v.jsonl", "--overwrite")
    assert len(json_rows(Path("v.jsonl").read_text())) == 3


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a full device")
def test_a_full_disk_is_named(cli):
    write_pair(Path("a.wav"))
    done = cli("measure", "a.wav", "-o", "/dev/full")
    assert done.status == 1 and "/dev/full can't be written: no space" in done.err


def test_a_subfolder_that_may_not_be_read_fails_alone(cli, monkeypatch):
    write_pair(Path("all/ann/1.wav"))
    write_pair(Path("all/bob/1.wav"))
    listdir = os.listdir

    def as_another_user(path):  # the tests may run as root, who can read anything
        if Path(path).name == "ann":
            raise PermissionError(13, "Permission denied")
        return listdir(path)

    monkeypatch.setattr(os, "listdir", as_another_user)
    done = cli("measure", "all")
    assert done.status == 1 and "ann may not be read" in done.err
    assert len(json_rows(done.out)) == 3
