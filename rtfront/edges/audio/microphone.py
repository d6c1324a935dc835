"""A microphone that loses nothing silently, and never hangs its reader.

PortAudio's thread fills a ring without the GIL. Every call into PortAudio is made by one more
thread, the keeper, since on a frozen device any of them may never return.
"""

import atexit
import math
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from rtfront._kernels.ring import Ring
from rtfront.edges.audio import devices
from rtfront.edges.audio.source import BLOCK_SECONDS, RING_SECONDS, Audio, Item, Kind, Outage
from rtfront.edges.audio.timekeeper import Timekeeper
from rtfront.errors import DeviceError

_READ_TIMEOUT = 0.25
_EMPTY_READS = 4  # make an outage. Counted, not timed: our own process may have been stopped.
_OPEN_TIMEOUT = 10
_WARM_UP = 3  # s that a device gets to deliver its first block
_RETRY = 0.5
_DEVICE_BUFFER = 0.03  # s of room for a late callback. With more, ALSA sends blocks in pairs.


class Microphone:
    """`device` is a number or part of a name, and `channel` one that must be recorded.

    With `rescan`, a lost device is searched for by restarting PortAudio. That finds one that
    returns under a new identity, but ends any other PortAudio stream in the process.
    """

    kind: Kind = "microphone"

    def __init__(
        self, device: int | str | None = None, *, channel: int | None = None, rescan: bool = False
    ) -> None:
        self._follows_default = device is None
        self._rescan = rescan
        self._closed = threading.Event()
        self._wake_keeper = threading.Event()
        self._reopen_after = math.inf
        self._sounddevice: Any = None
        found: Future[None] = Future()
        self._opened: Future[None] = Future()
        self._keeper = threading.Thread(
            target=self._keep, args=(device, channel, found), daemon=True
        )
        self._keeper.start()
        self._await(found)
        self.name = self._device.name
        atexit.register(self.close)

    def __iter__(self) -> Iterator[Item]:
        self._wake_keeper.set()
        self._await(self._opened)
        timekeeper, empty_reads = Timekeeper(self.sample_rate), 0
        while not self._closed.is_set():
            samples, overwritten, overflowed = self._ring.read(_READ_TIMEOUT)
            if overflowed:
                timekeeper.expect_gap()
            if len(samples):
                empty_reads = 0
                now = time.monotonic()
                yield from timekeeper.feed(Audio(samples, time.time()), now, overwritten)
                continue
            empty_reads += 1
            if empty_reads == _EMPTY_READS:
                timekeeper.expect_gap()
                yield Outage()
            if empty_reads >= _EMPTY_READS and time.monotonic() > self._reopen_after:
                self._wake_keeper.set()

    def close(self) -> None:
        atexit.unregister(self.close)
        self._closed.set()
        self._wake_keeper.set()
        self._keeper.join(0.15)
        if self._keeper.is_alive() and self._sounddevice:
            # It would wait for the same frozen device, and keep Python from exiting.
            atexit.unregister(self._sounddevice._exit_handler)

    def _await(self, step: Future[None]) -> None:
        try:
            step.result(_OPEN_TIMEOUT)
        except BaseException as error:
            self.close()
            if isinstance(error, TimeoutError):
                raise DeviceError(
                    "The sound system does not answer. Replug the microphone, or restart the "
                    "sound server."
                ) from None
            raise

    # The rest runs on the keeper's thread.

    def _keep(self, wanted: int | str | None, channel: int | None, found: Future[None]) -> None:
        step = found
        try:
            self._sounddevice = devices.portaudio()
            self._device = devices.choose(devices.microphones(), wanted)
            self.sample_rate, self._channels = devices.negotiate(self._device, channel)
            self._ring = Ring(RING_SECONDS * self.sample_rate, self._channels)
            found.set_result(None)
            step = self._opened
            self._wake_keeper.wait()
            stream = None if self._closed.is_set() else self._open()
            step.set_result(None)
        except Exception as error:
            step.set_exception(error)
            return
        while stream:
            self._wake_keeper.clear()
            self._reopen_after = time.monotonic() + _WARM_UP
            if not self._closed.is_set():
                self._wake_keeper.wait()
            self._reopen_after = math.inf
            stream.close()
            stream = self._reopen()

    def _open(self) -> Any:
        sounddevice, stream = self._sounddevice, None
        callback, ring = (sounddevice._ffi.cast("void*", at) for at in self._ring.callback)
        try:
            # The base class is sounddevice's way to take a callback that is compiled.
            stream = sounddevice._StreamBase(
                "input",
                device=self._device.number,
                samplerate=self.sample_rate,
                channels=self._channels,
                dtype="float32",
                blocksize=round(BLOCK_SECONDS * self.sample_rate),
                latency=_DEVICE_BUFFER,
                callback=callback,
                userdata=ring,
            )
            stream.start()
        except sounddevice.PortAudioError as error:
            if stream:
                stream.close()
            raise devices.cannot_open(self._device, error) from error
        return stream

    def _reopen(self) -> Any:
        """A new stream once the device is back, or None once closed."""
        while not self._closed.wait(_RETRY):
            with suppress(DeviceError, self._sounddevice.PortAudioError):
                if self._rescan:
                    self._find_again()
                return self._open()
        return None

    def _find_again(self) -> None:
        if self._sounddevice._initialized:
            self._sounddevice._terminate()
        self._sounddevice._initialize()
        present = devices.microphones()
        if self._follows_default:
            self._device = devices.choose(present, None)
        else:  # by name, since its number may now be another microphone's
            identity = self._device.name, self._device.host_api
            same = [device for device in present if (device.name, device.host_api) == identity]
            self._device = devices.choose(same, self._device.name)
        self.name = self._device.name
