"""The last stage before any frame leaves: the dimmer, the blackout and the flash limit.

Each output has a `Finish` of its own, since each has its own clock, and a window its own flip.
"""

from dataclasses import dataclass
from typing import ClassVar, NewType

import numpy as np

from ..support.arrays import Pixels
from ..support.state import Stateful
from .flashes import FlashCounter, light_of
from .metering import Meter, meter_of

SEARCH_STEPS = 7  # of bisection, for a brightness to within two levels
RECOVERY_SECONDS = 0.4  # from black, once the limit lets go

# What the writers of videos and frames take, so that the type checker allows no way round.
Finished = NewType("Finished", Pixels)


@dataclass(frozen=True)
class Light:
    """What is asked of the last stage."""

    brightness: float = 1.0
    flash_limit: bool = True


class Finish(Stateful):
    """A flash needs a rise, so the limit only ever dims. Going dark is never held up."""

    state_keys: ClassVar = {"counter": "counter", "ceiling": "ceiling"}

    def __init__(self) -> None:
        self.counter = FlashCounter()
        self.ceiling = 1.0  # on the brightness

    def __call__(self, pixels: Pixels, light: Light, seconds: float) -> Finished:
        """An RGBA frame as it goes out, `seconds` after the last."""
        return Finished(_dimmed(pixels, self.brightness(meter_of(pixels), light, seconds)))

    def brightness(self, meter: Meter, light: Light, seconds: float) -> float:
        """What to multiply a frame by."""
        self.counter.now += seconds
        self.ceiling = min(self.ceiling + seconds / RECOVERY_SECONDS, 1) if light.flash_limit else 1
        chosen = min(light.brightness, self.ceiling)
        lit = light_of(meter(chosen))
        if light.flash_limit and not self.counter.allows(lit):
            chosen, too_bright = 0.0, chosen  # black is always allowed
            for _ in range(SEARCH_STEPS):
                if self.counter.allows(light_of(meter(tried := (chosen + too_bright) / 2))):
                    chosen = tried
                else:
                    too_bright = tried
            self.ceiling, lit = chosen, light_of(meter(chosen))
        self.counter.count(lit)
        return chosen


def _dimmed(pixels: Pixels, brightness: float) -> Pixels:
    if brightness == 1:
        return pixels
    return ((pixels * np.uint16(round(brightness * 256)) + 128) >> 8).astype(np.uint8)
