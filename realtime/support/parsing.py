"""Values as people type them, in options and in shows. `what` is the option's or the key's name."""

import re
from fractions import Fraction

from ..errors import LandscapeError, check_range
from .files import is_url

USUAL_HOLD, HOLDS = 20.0, (1, 86_400)  # seconds for which a piece that suits the mood stays


def size_of(what: str, value: object) -> tuple[int, int]:
    pattern = r"\s*\[?(\d{1,9})\s*[xX\u00d7*,]\s*(\d{1,9})\]?\s*"
    if not (found := re.fullmatch(pattern, str(value))):
        raise LandscapeError(f"{what} cannot be {value!r}. Write it like 1920x1080.")
    return int(found[1]), int(found[2])


def fps_of(what: str, value: object) -> Fraction:
    if not re.fullmatch(r"\s*-?\d{1,9}(\.\d{0,20}|/0*[1-9]\d{0,8})?\s*", str(value)):
        raise LandscapeError(f"{what} cannot be {value!r}. Write it like 30 or 29.97.")
    return Fraction(str(value))


def channels_of(what: str, value: object) -> list[int]:
    channels: list[int] = []
    for part in str(value).strip("[]").split(","):
        found = re.fullmatch(r"\s*(\d{1,3})(?:-(\d{1,3}))?\s*", part)
        span = found and range(int(found[1]), int(found[2] or found[1]) + 1)
        if not span:
            raise LandscapeError(f"{what} cannot be {value!r}. Write it like 1 or 7,8 or 3-6.")
        channels += span
    return channels


def seconds_of(what: str, value: object, limits: tuple[int, int] | None = None) -> float:
    """A number of seconds, minutes:seconds or hours:minutes:seconds."""
    if not re.fullmatch(r"\s*(\d{1,9}(:[0-5]\d){0,2}(\.\d*)?|\.\d+)\s*", str(value)):
        raise LandscapeError(
            f'{what} cannot be {value!r}. Write seconds, like 90, or a time, like "1:30".'
        )
    seconds = sum(float(part) * 60.0**n for n, part in enumerate(reversed(str(value).split(":"))))
    if limits:
        check_range(what, seconds, limits)
    return seconds


def names_a_file(name: str) -> bool:
    """By its ending: true of 'a.mp3', and not of the device 'USB 2.0'."""
    return is_url(name) or re.search(r".\.[^\W\d_][^\W_]{0,3}$", name) is not None


def event_of(what: str, text: str) -> tuple[float, str, str | None]:
    if not (found := re.fullmatch(r"\s*([\d:.]+)[,\s]+([A-Za-z_]+)\s*(?:=(.*))?", text, re.DOTALL)):
        raise LandscapeError(f"{what} cannot be {text!r}. Write it like 1:30,energy=2 or 45,clear.")
    return seconds_of(what, found[1]), found[2].lower(), found[3] and found[3].strip()
