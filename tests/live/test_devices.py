from types import SimpleNamespace

import pytest

from rtfront import DeviceError
from rtfront.edges.audio import portaudio
from rtfront.edges.audio.devices import Device, choose, find_again, negotiate

DEVICES = [
    Device(0, "Webcam Mic", "MME", 1, 16000, False),
    Device(2, "USB Mic", "MME", 2, 48000, True),
    Device(3, "USB Mic 2", "MME", 4, 96000, False),
    Device(7, "Webcam Mic", "WASAPI", 32, 16000, False),
]


@pytest.mark.parametrize(
    ("wanted", "number"), [(None, 2), (0, 0), ("7", 7), ("webcam", 0), ("usb mic", 2), ("c 2", 3)]
)
def test_a_device_is_chosen_by_number_or_part_of_its_name(wanted, number):
    assert choose(DEVICES, wanted).number == number


@pytest.mark.parametrize(("wanted", "complaint"), [("usb", "Several"), (1, "No micro")])
def test_no_device_is_guessed(wanted, complaint):
    with pytest.raises(DeviceError, match=complaint):
        choose(DEVICES, wanted)


def test_a_device_gets_a_format_that_it_accepts(monkeypatch):
    def only_stereo_at_48k(device, channels, dtype, extra, rate):
        if (rate, channels) != (48000, 2):
            raise LookupError("Invalid sample rate")

    fussy = SimpleNamespace(check_input_settings=only_stereo_at_48k, PortAudioError=LookupError)
    monkeypatch.setattr(portaudio, "library", lambda: fussy)
    assert negotiate(DEVICES[1], None) == negotiate(DEVICES[3], 0) == (48000, 2)
    with pytest.raises(DeviceError, match="Invalid sample rate"):
        negotiate(DEVICES[0], None)


def alsa(*names):
    return [Device(n, name, "ALSA", 1, 48000, n == 0) for n, name in enumerate(names)]


@pytest.mark.parametrize("wanted", ["usb", 1])
@pytest.mark.parametrize(
    ("before", "now", "number"),
    [
        (["Built-in (hw:0,0)", "USB (hw:1,0)"], ["Built-in (hw:0,0)"], None),
        (["Built-in (hw:0,0)", "USB (hw:1,0)"], ["A (hw:0,0)", "B (hw:1,0)", "USB (hw:2,0)"], 2),
        (["Array", "Microphone (USB)"], ["Microphone (2- USB)", "Array"], 0),
        (["USB (hw:0,0)", "USB (hw:1,0)"], ["USB (hw:0,0)"], None),
        (["USB (hw:0,0)", "USB (hw:1,0)"], ["USB (hw:0,0)", "USB (hw:3,0)"], 1),
        (["USB", "USB"], ["USB"], None),
    ],
)
def test_a_device_is_found_again_in_another_socket_but_its_twin_is_not_taken(
    wanted, before, now, number
):
    found = find_again(alsa(*before)[1], wanted, alsa(*before), alsa(*now))
    assert (found and found.number) == number


def test_another_device_stands_in_only_if_it_is_what_was_asked_for():
    before, now = alsa("Built-in", "USB headset"), alsa("Built-in", "USB podcast")
    found = [find_again(before[1], wanted, before, now) for wanted in (None, "usb", "head", 1)]
    assert found == [now[0], now[1], None, None]


def test_only_alsa_is_given_a_latency_of_our_own():
    hosts = ("ALSA", "MME", "Core Audio", "Windows WASAPI")
    assert list(map(portaudio.latency, hosts)) == [0.31, "low", "low", "low"]
