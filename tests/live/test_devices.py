from types import SimpleNamespace

import pytest

from rtfront import DeviceError
from rtfront.edges.audio import devices
from rtfront.edges.audio.devices import Device, choose, negotiate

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
    monkeypatch.setattr(devices, "portaudio", lambda: fussy)
    assert negotiate(DEVICES[1], None) == negotiate(DEVICES[3], 0) == (48000, 2)
    with pytest.raises(DeviceError, match="Invalid sample rate"):
        negotiate(DEVICES[0], None)
