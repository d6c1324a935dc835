"""A microphone that loses nothing silently, and never hangs its reader.

PortAudio's thread fills a ring without the GIL. Every call into PortAudio is made by one more
thread, the device's, since on a frozen device any of them may never return.
"""

import atexit
import math
import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from typing import NamedTuple

from rtfront._kernels.ring import Ring
from rtfront.edges.audio import devices, portaudio
from rtfront.edges.audio.conversion import Conversion, Format
from rtfront.edges.audio.source import RING_SECONDS, Audio, Item, Kind, Outage
from rtfront.edges.audio.timekeeper import Timekeeper
from rtfront.errors import DeviceError

_READ_TIMEOUT = 0.25
_EMPTY_READS = 4  # make an outage. Counted, not timed: our own process may have been stopped.
_OPEN_TIMEOUT = 10
_WARM_UP = 3  # s that a device gets to deliver its first block
_RETRY = 0.5


class _Input(NamedTuple):
    ring: Ring
    conversion: Conversion


class Microphone:
    """`device` is a number or part of a name, and `channel` one that must be recorded.

    The sample rate and the channels stay as they began, whatever device comes back.
    With `rescan`, a lost device is searched for by restarting PortAudio. That finds one that
    returns under a new identity, but ends any other PortAudio stream in the process.
    """

    kind: Kind = "microphone"
    can_wait = is_recording = False

    def __init__(
        self, device: int | str | None = None, *, channel: int | None = None, rescan: bool = False
    ) -> None:
        self._wanted, self._channel, self._rescan = device, channel, rescan
        self._closed = threading.Event()
        self._open_device = threading.Event()
        self._reopen_after = math.inf
        self._obstacle: str | None = None
        self._found: Future[None] = Future()
        self._opened: Future[None] = Future()
        self._device_thread = threading.Thread(target=self._run_device, daemon=True)
        self._device_thread.start()
        self._await(self._found)
        atexit.register(self.close)

    def __iter__(self) -> Iterator[Item]:
        self._open_device.set()
        self._await(self._opened)
        timekeeper, empty_reads = Timekeeper(self.sample_rate), 0
        reported = None
        while not self._closed.is_set():
            ring, conversion = self._input
            samples, overwritten, overflowed = ring.read(_READ_TIMEOUT)
            if overflowed:
                timekeeper.expect_gap()
            if len(samples):
                empty_reads, reported = 0, None
                now, audio = time.monotonic(), Audio(conversion.convert(samples), time.time())
                yield from timekeeper.feed(audio, now, conversion.frames(overwritten))
                continue
            empty_reads += 1
            if empty_reads < _EMPTY_READS:
                continue
            if (outage := Outage(self._obstacle)) != reported:
                timekeeper.expect_gap()
                yield (reported := outage)
            if time.monotonic() > self._reopen_after:
                self._open_device.set()

    def close(self) -> None:
        atexit.unregister(self.close)
        self._closed.set()
        self._open_device.set()
        self._device_thread.join(0.15)
        if self._device_thread.is_alive():
            portaudio.abandon()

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

    # The rest runs on the device's thread.

    def _run_device(self) -> None:
        step = self._found
        try:
            portaudio.prepare_thread()
            self._present = devices.microphones()
            self._device = devices.choose(self._present, self._wanted)
            self._format = devices.negotiate(self._device, self._channel)
            self.name, self.sample_rate = self._device.name, self._format.sample_rate
            step.set_result(None)
            step = self._opened
            self._open_device.wait()
            stream = None if self._closed.is_set() else self._open(self._device, self._format)
            step.set_result(None)
        except Exception as error:
            step.set_exception(error)
            return
        while stream:
            self._open_device.clear()
            self._reopen_after = time.monotonic() + _WARM_UP
            if not self._closed.is_set():
                self._open_device.wait()
            self._reopen_after = math.inf
            stream.close()
            stream = self._reopen()

    def _open(self, device: devices.Device, given: Format) -> portaudio.Stream:
        ring = Ring(RING_SECONDS * given.sample_rate, given.channels)
        try:
            stream = portaudio.record(device.number, device.host_api, *given, ring)
        except portaudio.library().PortAudioError as error:
            raise devices.cannot_open(device, error) from error
        conversion = Conversion(given, self._format, keep_apart=self._channel is not None)
        self._input, self._device, self.name = _Input(ring, conversion), device, device.name
        return stream

    def _reopen(self) -> portaudio.Stream | None:
        """A new stream once the device is back, or None once closed."""
        while not self._closed.wait(_RETRY):
            present = self._look_again() if self._rescan else self._present
            device: devices.Device | None = self._device
            if self._rescan:
                device = devices.find_again(self._device, self._wanted, self._present, present)
            if not device:
                self._obstacle = None
                continue
            try:
                given = devices.negotiate(device, self._channel, self.sample_rate)
                stream = self._open(device, given)
            except DeviceError as error:
                # Without a new list, a device that is simply gone fails in the same way.
                self._obstacle = str(error) if self._rescan else None
            else:
                self._present, self._obstacle = present, None
                return stream
        return None

    def _look_again(self) -> list[devices.Device]:
        try:
            portaudio.restart()
            return devices.microphones()
        except (DeviceError, portaudio.library().PortAudioError):
            return []
