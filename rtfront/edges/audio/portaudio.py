"""PortAudio, through sounddevice. Only this module uses that package's private names."""

import atexit
import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Protocol

from rtfront._kernels.ring import Ring
from rtfront.edges.audio.source import BLOCK_SECONDS
from rtfront.errors import DeviceError

# A sound card drops what its buffer has no room for while the callback waits for the processor.
# PortAudio gives ALSA a longer buffer by longer blocks, unless it is told to use more of them.
_ALSA_BLOCKS, _USUAL_ALSA_BLOCKS = 32, 4
_COINIT_MULTITHREADED = 0


class Stream(Protocol):
    def close(self) -> None: ...


def library() -> ModuleType:
    """Imports sounddevice, which only microphones need."""
    try:
        import sounddevice
    except OSError as error:
        raise DeviceError(
            "Microphones need the PortAudio library. Install it (`sudo apt install libportaudio2`)."
        ) from error
    except Exception as error:  # its own PortAudioError, which a failed import leaves unnamed
        raise DeviceError(f"{error}. Restart the sound server, and try again.") from error
    return sounddevice


def prepare_thread() -> None:
    """WASAPI needs COM on each thread that calls it, and PortAudio starts COM only on its first.

    What is made in the multithreaded apartment outlives its thread, so it is never left.
    """
    if sys.platform == "win32":
        ctypes.windll.ole32.CoInitializeEx(None, _COINIT_MULTITHREADED)


def latency(host_api: str) -> float | str:
    """Elsewhere than ALSA, the low latency that PortAudio recommends for the device.

    MME drops buffers with less than that, and Core Audio turns any more into longer blocks.
    """
    return (_ALSA_BLOCKS - 1) * BLOCK_SECONDS if host_api == "ALSA" else "low"


def record(device: int, host_api: str, sample_rate: int, channels: int, ring: Ring) -> Stream:
    """Starts filling the ring, which must outlive the stream. Raises `PortAudioError`."""
    sounddevice = library()
    callback, state = (sounddevice._ffi.cast("void*", address) for address in ring.callback)
    with _long_buffer(host_api):
        # The base class is sounddevice's way to take a callback that is compiled.
        stream = sounddevice._StreamBase(
            "input",
            device=device,
            samplerate=sample_rate,
            channels=channels,
            dtype="float32",
            blocksize=round(BLOCK_SECONDS * sample_rate),
            latency=latency(host_api),
            callback=callback,
            userdata=state,
        )
    try:
        stream.start()
    except sounddevice.PortAudioError:
        stream.close()
        raise
    return stream


@contextmanager
def _long_buffer(host_api: str) -> Iterator[None]:
    """The setting is the whole process's, so it is put back for any other stream."""
    if host_api != "ALSA":
        yield
        return
    set_blocks = ctypes.CDLL(library()._libname).PaAlsa_SetNumPeriods
    set_blocks(_ALSA_BLOCKS)
    try:
        yield
    finally:
        set_blocks(_USUAL_ALSA_BLOCKS)


def restart() -> None:
    """Makes PortAudio list the devices anew. It ends every stream in the process."""
    sounddevice = library()
    if sounddevice._initialized:
        sounddevice._terminate()
    sounddevice._initialize()


def abandon() -> None:
    """Lets Python exit without waiting for a device that is frozen."""
    if handler := getattr(sys.modules.get("sounddevice"), "_exit_handler", None):
        atexit.unregister(handler)


def hide_library_chatter() -> None:
    """Keeps Python's stderr, and drops what ALSA and PortAudio print there on every probe."""
    sys.stderr = os.fdopen(os.dup(2), "w", buffering=1, errors="backslashreplace")
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
