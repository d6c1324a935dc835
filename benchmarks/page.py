"""What the page costs `rtfront live`.

A virtual microphone plays the demo's speech at 48 kHz. A WebSocket client asks for the page's
topics, so that no browser competes for the machine. The figures are of rtfront's process.
"""

import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from subprocess import DEVNULL

import numpy as np
import psutil
import soundfile

from benchmarks.tables import Rows, table
from rtfront.edges.audio.paced_file import DEMO_SPEECH
from tests.displays.helpers import Served
from tests.serve.helpers import connect
from tests.virtual_mic import VirtualMic
from tests.wire.helpers import ANY_PORT, RTFRONT

SECONDS, WARM_UP = 8, 2
HIDDEN = ["status", "attempt", "assessment", "rate", "clip"]
WATCHING = [*HIDDEN, "frame", "spectrum", "consonant", "sound"]


def share_of_a_core(pid: int, wait: Callable[[], object]) -> float:
    process = psutil.Process(pid)
    for seconds in (WARM_UP, SECONDS):
        started, used = time.monotonic(), sum(process.cpu_times()[:2])
        while time.monotonic() < started + seconds:
            wait()
    return float((sum(process.cpu_times()[:2]) - used) / (time.monotonic() - started))


def _row(name: str, pid: int, wait: Callable[[], object]) -> list[object]:
    share = share_of_a_core(pid, wait)
    return [name, 100 * share, round(psutil.Process(pid).memory_info().rss / 1e6)]


@table("`live` on a microphone | % of a core | MB", timed=True)
def cost() -> Rows:
    speech, rate = soundfile.read(DEMO_SPEECH)
    with tempfile.TemporaryDirectory() as folder, VirtualMic() as mic:
        path = Path(folder) / "speech.wav"
        soundfile.write(path, np.resize(speech, 6 * SECONDS * rate), rate)
        mic.play(path)
        command = [*RTFRONT, "live", "--bind", ANY_PORT]
        with subprocess.Popen(command, env=mic.env, stdout=DEVNULL, stderr=DEVNULL) as plain:
            yield _row("without `--web`", plain.pid, partial(time.sleep, 1))
            plain.terminate()
        with Served("live", env=mic.env) as live:
            address = f"{live.url}v1/watch?topics=status,attempt"
            with connect(address, origin=live.url[:-1]) as tab:
                tab.send({"type": "aim", "target": "i"})
                for name, topics in (("hidden", HIDDEN), ("watching", WATCHING)):
                    tab.send({"type": "topics", "topics": topics})
                    yield _row(f"the page {name}", live.process.pid, tab.recv)
