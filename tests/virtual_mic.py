"""A microphone for tests and benchmarks: a private PulseAudio daemon, reached through PortAudio.

    with VirtualMic(channels=2) as mic:
        process = subprocess.Popen(["rtfront", "live"], env=mic.env)
        ...  # until the process is recording
        mic.play("speech.wav").wait()

Debian packages: pulseaudio pulseaudio-utils libasound2-plugins libportaudio2
"""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Self

_ALSA_DEVICES = """
pcm.default { type pulse }
ctl.default { type pulse }
pcm.studio { type pulse }
"""


def require_pulseaudio() -> None:
    """Skips the running test without PulseAudio. Where CI is set, that is a failure."""
    import pytest  # benchmarks use this module without it

    if not all(map(shutil.which, ("pulseaudio", "pactl", "paplay"))):
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("the virtual microphone needs pulseaudio, pulseaudio-utils and libasound2-plugins")


class VirtualMic:
    """Programs started with `env` see it as `default` and `studio`, and see no real device."""

    def __init__(self, *, rate: int = 48000, channels: int = 1) -> None:
        self._format = f"rate={rate} channels={channels} format=s16le"
        self._folder = Path(tempfile.mkdtemp(prefix="mic"))  # short: it holds a socket
        self._processes: list[subprocess.Popen[bytes]] = []
        self.alsa_config = self._folder / "asound.conf"
        self.alsa_config.write_text(_ALSA_DEVICES)
        self.env = {
            **os.environ,
            "ALSA_CONFIG_PATH": str(self.alsa_config),
            "PULSE_SERVER": f"unix:{self._folder}/native",
            "PULSE_COOKIE": f"{self._folder}/cookie",
        }

    def __enter__(self) -> Self:
        try:
            self.plug_in()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        self.unplug()
        shutil.rmtree(self._folder)

    def plug_in(self) -> None:
        script = self._folder / "mic.pa"
        script.write_text(
            f"load-module module-null-sink sink_name=room norewinds=1 {self._format}\n"
            "set-default-source room.monitor\n"
            f"load-module module-native-protocol-unix auth-anonymous=1 socket={self._folder}/native"
        )
        options = "--daemonize=no --use-pid-file=no --exit-idle-time=-1 --disable-shm=yes"
        private = dict.fromkeys(("HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"), str(self._folder))
        self._daemon = self._start(["pulseaudio", "-nF", str(script), *options.split()], **private)
        deadline = time.monotonic() + 30
        while self._start(["pactl", "info"]).wait():  # the daemon gives no sign of being ready
            if self._daemon.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError("PulseAudio did not start")
            time.sleep(0.02)

    def unplug(self) -> None:
        while self._processes:
            process = self._processes.pop()
            process.kill()
            process.wait()

    def freeze(self) -> None:
        self._daemon.send_signal(signal.SIGSTOP)

    def thaw(self) -> None:
        self._daemon.send_signal(signal.SIGCONT)

    def play(self, path: str | os.PathLike[str]) -> subprocess.Popen[bytes]:
        """Starts a sound file in front of the microphone. The process ends when the sound does."""
        # A long buffer, so that a busy machine puts no pauses into the sound.
        return self._start(["paplay", "--device=room", "--latency-msec=2000", os.fspath(path)])

    def _start(self, command: list[str], **env: str) -> subprocess.Popen[bytes]:
        quiet = subprocess.DEVNULL
        self._processes.append(
            subprocess.Popen(command, env=self.env | env, stdout=quiet, stderr=quiet)
        )
        return self._processes[-1]
