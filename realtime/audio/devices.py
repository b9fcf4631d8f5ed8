"""Sound devices, found by name."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Literal

from ..errors import LandscapeError

Direction = Literal["input", "output"]


@dataclass(frozen=True)
class Device:
    index: int
    name: str
    channels: int
    rate: int
    is_default: bool
    host: str = ""  # PortAudio's name for the system's sound interface


@dataclass(frozen=True)
class Wanted:
    """A device to open."""

    direction: Direction
    name: str | None  # or part of it; None is the system's default
    channels: tuple[int, ...] = ()  # that it must have, counted from 1
    was: str | None = None  # its whole name, once it has been open

    def among(self, offered: list[Device]) -> Device:
        """Once a device has been open no other will do, though it fit the name or be default."""
        if self.was is None:
            return choose(offered, self.name, self.direction)
        same = [device for device in offered if _lasting(device.name) == _lasting(self.was)]
        if not same:
            raise LandscapeError(f"'{self.was}' is not connected.")
        return next((device for device in same if device.name == self.was), same[0])


def choose(offered: list[Device], name: str | None, direction: Direction) -> Device:
    """The device whose name is or contains `name`, or with no name the system's default."""
    names = [device.name for device in offered]
    if name is None:
        matches = [device for device in offered if device.is_default]
    else:
        found = matching(names, name)
        matches = [device for device in offered if device.name in found] or [
            device for device in offered if _lasting(device.name) == _lasting(name)
        ]
    if len({device.name for device in matches}) == 1:
        return matches[0]
    wanted = f"default sound {direction}" if name is None else f"sound {direction} named '{name}'"
    if not offered:
        raise LandscapeError(f"There is no {wanted}. Connect one, or start the sound server.")
    raise not_one(name, wanted, [device.name for device in matches], names)


def matching(names: list[str], part: str) -> list[str]:
    """The names that are `part`, in any case, or failing that those that contain it."""
    partly = [name for name in names if part.casefold() in name.casefold()]
    return [name for name in partly if len(name) == len(part)] or partly


def not_one(part: str | None, wanted: str, matches: list[str], names: list[str]) -> LandscapeError:
    """The error for a name that fits several devices, or none."""
    listed = ", ".join(dict.fromkeys(f"'{name}'" for name in matches or names))
    if matches:
        return LandscapeError(f"'{part}' could be {listed}. Give more of the name.")
    remedy = f"Choose from {listed}." if names else "None is connected."
    return LandscapeError(f"There is no {wanted}. {remedy}")


def check_channels(channels: Sequence[int], available: int, source: str) -> None:
    if not (isinstance(channels, Collection) and all(isinstance(c, Integral) for c in channels)):
        raise LandscapeError(f"The channels cannot be {channels!r}. Give them like [7, 8].")
    for channel in channels:
        if not 1 <= channel <= available:
            raise LandscapeError(
                f"{source} has no channel {channel}. Choose from 1 to {available}."
            )


def _lasting(name: str) -> str:
    """Without the number that ALSA, '(hw:2,0)', or Windows, '(2- USB', gives it when plugged in."""
    return re.sub(r"(?<=\(hw:)\d+|(?<=\()\d+- ", "", name)
