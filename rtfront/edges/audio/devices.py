"""Finds microphones, and a format that each accepts."""

import re
from dataclasses import dataclass

from rtfront.edges.audio import portaudio
from rtfront.edges.audio.conversion import Format
from rtfront.errors import DeviceError

_LIST_THEM = "`rtfront devices` lists them."
# More inputs than this are a sound server's offer to copy its two.
_MOST_CHANNELS = 8
# The part of a name that depends on where and when it was plugged in: ALSA's, and Windows'.
_SOCKET = re.compile(r"(?<=hw:)\d+|(?<=\()\d+- ")


@dataclass(frozen=True)
class Device:
    number: int
    name: str
    host_api: str
    channels: int
    sample_rate: int
    is_default: bool

    def __str__(self) -> str:
        details = f"{self.host_api}, {self.channels} in, {self.sample_rate} Hz"
        return f"{self.number:3} {'*' if self.is_default else ' '} {self.name} ({details})"


def microphones() -> list[Device]:
    """At least one."""
    sounddevice = portaudio.library()
    found = [
        Device(
            info["index"],
            info["name"],
            sounddevice.query_hostapis(info["hostapi"])["name"],
            info["max_input_channels"],
            round(info["default_samplerate"]),
            info["index"] == sounddevice.default.device[0],
        )
        for info in sounddevice.query_devices()
        if info["max_input_channels"] > 0
    ]
    if not found:
        raise DeviceError(
            "No microphone was found. Plug one in, or try `rtfront demo` or `live --input FILE`."
        )
    return found


def choose(devices: list[Device], wanted: int | str | None) -> Device:
    """By number, by part of the name, or the default."""
    if wanted is None:
        return next((device for device in devices if device.is_default), devices[0])
    text = str(wanted).casefold()
    if text.isdecimal():
        matches = [device for device in devices if device.number == int(text)]
    else:
        matches = [device for device in devices if text == device.name.casefold()]
        matches = matches or [device for device in devices if text in device.name.casefold()]
    if not matches:
        raise DeviceError(f"No microphone matches {wanted!r}. {_LIST_THEM}")
    # Windows lists a microphone once for each host API, and the first API is the default.
    rivals = [device for device in matches if device.host_api == matches[0].host_api]
    if len(rivals) > 1:
        names = ", ".join(f"{device.number} ({device.name})" for device in rivals)
        raise DeviceError(f"Several microphones match {wanted!r}: {names}. Give a number.")
    return matches[0]


def find_again(
    lost: Device, wanted: int | str | None, before: list[Device], now: list[Device]
) -> Device | None:
    """What stands for a device that was chosen from `before`. Its number may have changed."""
    if wanted is None:
        return choose(now, None) if now else None
    # A twin that was there all along is somebody else's microphone.
    others = [each.name for each in before if each.host_api == lost.host_api and each != lost]
    candidates = []
    for device in now:
        if device.host_api == lost.host_api and device.name in others:
            others.remove(device.name)
        elif device.host_api == lost.host_api:
            candidates.append(device)
    same = [each for each in candidates if _SOCKET.sub("", each.name) == _SOCKET.sub("", lost.name)]
    text = str(wanted).casefold()
    named = [each for each in candidates if not text.isdecimal() and text in each.name.casefold()]
    return next(iter(same or named), None)


def negotiate(device: Device, channel: int | None, sample_rate: int | None = None) -> Format:
    """A format that the device accepts: at `sample_rate` if possible, or else its own."""
    if channel is not None and channel >= device.channels:
        raise DeviceError(
            f"{device.name} has only {device.channels} input channels. Choose one of them."
        )
    fewest = 1 if channel is None else channel + 1
    usual = device.channels if device.channels <= _MOST_CHANNELS else 2
    sounddevice, refusal = portaudio.library(), None
    own = min(max(device.sample_rate, 8000), 192000)
    for rate in dict.fromkeys((sample_rate or own, own, 48000, 44100, 16000)):
        for channels in (max(usual, fewest), device.channels, fewest):
            try:
                sounddevice.check_input_settings(device.number, channels, "float32", None, rate)
                return Format(rate, channels)
            except sounddevice.PortAudioError as error:
                refusal = error
    raise cannot_open(device, refusal)


def cannot_open(device: Device, error: Exception | None) -> DeviceError:
    return DeviceError(
        f"Can't record from {device.name} ({error}). Close other programs that use it, "
        f"or choose another microphone: {_LIST_THEM}"
    )
