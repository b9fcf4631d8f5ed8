"""The device lists here stand in for hardware; test_play.py opens real streams."""

import pytest

from inner_landscapes import LandscapeError
from inner_landscapes.audio.devices import Device, choose

NAMES = ["Built-in Mic", "Scarlett 18i20 US", "USB Camera", "Scarlett 18i20 USB (WASAPI)", "USB"]
OFFERED = [Device(index, name, 2, 48_000, index == 0) for index, name in enumerate(NAMES)]


@pytest.mark.parametrize(("name", "index"), [(None, 0), ("scarlett", 1), ("CAMERA", 2), ("usb", 4)])
def test_a_device_is_found_by_part_of_its_name(name, index):
    assert choose(OFFERED, name, "input").index == index


def test_an_unknown_name_lists_the_devices_and_opens_none():
    with pytest.raises(LandscapeError, match=r"no sound input named 'Zoom'.*'USB Camera'"):
        choose(OFFERED, "Zoom", "input")


def test_an_ambiguous_name_is_refused():
    with pytest.raises(LandscapeError, match="could be"):
        choose(OFFERED, "ca", "input")
