import os
import subprocess
import sys

import pytest

RTFRONT = [sys.executable, "-m", "rtfront"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
@pytest.mark.parametrize("closed", ["<&-", ">&-", "2>&-"])
def test_a_closed_standard_stream_is_no_fault(closed):
    live = "live --input - --rate 16000 --bind tcp://127.0.0.1:*"
    command = ["sh", "-c", f'"$@" {closed}', "sh", *RTFRONT, *live.split()]
    done = subprocess.run(command, input=bytes(32000), capture_output=True)
    assert (done.returncode, b"Traceback" in done.stderr) == (0, False)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("listen", "No such command"),
        ("live --sensitivity 2", "--sensitivity"),
        ("subscribe ipc://nobody --timeout nan", "timeout"),
    ],
)
def test_a_mistake_gets_one_line(arguments, cause, tmp_path):
    command = [*RTFRONT, *arguments.split()]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    [line] = done.stderr.splitlines()
    assert cause in line
    assert done.returncode != 0


def test_telemetry_is_turned_off_even_if_onnxruntime_was_imported_first():
    program = (
        "import onnxruntime, rtfront; "
        "onnxruntime.disable_telemetry_events = lambda: print('off'); rtfront.FrontEnd(16000)"
    )
    quiet = os.environ | {"ORT_DISABLE_TELEMETRY": "1"}  # so that this test sends none
    assert subprocess.check_output([sys.executable, "-c", program], env=quiet).split() == [b"off"]
