"""PortAudio's devices, found by name."""

import atexit
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal

from ..errors import LandscapeError

Direction = Literal["input", "output"]
CLOSE_SECONDS = 1.0


@dataclass(frozen=True)
class Device:
    index: int
    name: str
    channels: int
    rate: int
    is_default: bool


def portaudio() -> Any:
    """The sounddevice module, whose import fails where PortAudio is not installed."""
    try:
        import sounddevice
    except OSError as error:
        raise LandscapeError(
            f"Sound devices are out of reach ({error}). On Debian or Ubuntu, install libportaudio2."
        ) from None
    return sounddevice


def devices(direction: Direction) -> list[Device]:
    sounddevice = portaudio()
    return [
        Device(
            index=info["index"],
            name=info["name"],
            channels=info[f"max_{direction}_channels"],
            rate=round(info["default_samplerate"]),
            is_default=info["index"] == sounddevice.default.device[direction],
        )
        for info in sounddevice.query_devices()
        if info[f"max_{direction}_channels"] > 0
    ]


def choose(offered: list[Device], name: str | None, direction: Direction) -> Device:
    """The device whose name is or contains `name`, or with no name the system's default."""
    names = [device.name for device in offered]
    if name is None:
        matches = [device for device in offered if device.is_default]
    else:
        matches = [device for device in offered if device.name in matching(names, name)]
    # Windows lists one device under several host APIs, and cuts its name short under MME.
    if matches and all(device.name.startswith(matches[0].name) for device in matches):
        return matches[0]
    wanted = f"default sound {direction}" if name is None else f"sound {direction} named '{name}'"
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


@contextmanager
def opening(device: str, option: str) -> Iterator[None]:
    try:
        yield
    except portaudio().PortAudioError as error:
        raise LandscapeError(
            f"{device} would not open ({error.args[0]}). "
            f"Close whatever else has the device, or choose another with {option}."
        ) from None


def close_stream(stream: Any, writer: threading.Thread | None = None) -> None:
    """Close once `writer` has stopped. Gives up on a frozen sound server, which never answers."""

    def close() -> None:
        if writer is not None and writer.is_alive():
            writer.join()
        stream.close()

    closer = threading.Thread(target=close, daemon=True)
    closer.start()
    closer.join(CLOSE_SECONDS)
    if closer.is_alive():  # or sounddevice would wait for the same server when the program exits
        atexit.unregister(portaudio()._exit_handler)
