"""Routes: signals from the music or the clock that move settings."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ..analysis.listener import AudioFeatures
from ..analysis.signals import SIGNALS
from ..errors import LandscapeError, suggestion
from ..support.arrays import Floats
from ..support.state import Stateful

MOST_ROUTES = 64
EXAMPLE = '{signal = "kick", setting = "width", amount = 0.5}'


class Route(BaseModel):
    """At the signal's fullest, `amount` is added to the setting."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    signal: str
    setting: str
    amount: float = Field(ge=-100_000, le=100_000)
    attack: float = Field(0.0, ge=0, le=60)  # seconds, as is the next
    release: float = Field(0.25, ge=0, le=60)
    beats: float = Field(4.0, ge=0.25, le=256)  # in an oscillator's cycle


def routes_of(given: object, movable: Sequence[str]) -> tuple[Route, ...]:
    """From tables, or from text such as 'kick width 0.5; sine curl 1 0 0 8' or 'none'."""
    if isinstance(given, str):
        rows = [row.split() for row in given.split(";") if row.strip().lower() not in ("", "none")]
        keys = [*Route.model_fields, "a seventh word"]
        given = [dict(zip(keys, row, strict=False)) for row in rows]
    if not isinstance(given, list | tuple) or len(given) > MOST_ROUTES:
        raise LandscapeError(f"routes takes a list of up to {MOST_ROUTES}, such as [{EXAMPLE}].")
    return tuple(_checked(number, each, movable) for number, each in enumerate(given, 1))


def _checked(number: int, given: object, movable: Sequence[str]) -> Route:
    def fault(cause: str) -> LandscapeError:
        return LandscapeError(f"Route {number} {cause}")

    if not isinstance(given, Mapping | Route):
        raise fault(f"cannot be {given!r}. Write it like {EXAMPLE}.")
    values, fields = dict(given), Route.model_fields
    if key := next((key for key in values if key not in fields), None):
        raise fault(f"cannot have {key!r}. It takes {', '.join(fields)}.")
    if key := next(
        (k for k, field in fields.items() if field.is_required() and k not in values), None
    ):
        raise fault(f"has no {key}. Write it like {EXAMPLE}.")
    for key, known in {"signal": [*SIGNALS], "setting": movable}.items():
        name = values[key] = str(values[key]).strip().lower()
        if name not in known:
            hint = suggestion(name[:80], known) or f" Choose from {', '.join(known)}."
            raise fault(f"cannot have the {key} '{name}'.{hint}")
    try:
        return Route.model_validate(values)
    except ValidationError as error:
        key = str(error.errors()[0]["loc"][0])
        least, most = fields[key].metadata
        raise fault(
            f"cannot have the {key} {values[key]!r}. It takes {least.ge:g} to {most.le:g}."
        ) from None


class Envelopes(Stateful):
    """Each route's signal falls by its release, and the route's level rises to that by its attack.

    So a hit that lasts for one frame still comes through a slow attack.
    """

    state_keys: ClassVar = {"peaks": "peaks", "levels": "levels", "wiring": "wiring"}

    def __init__(self) -> None:
        self.peaks: Floats = np.zeros(0)
        self.levels: Floats = np.zeros(0)
        self.wiring = ""  # of the routes that those belong to

    def follow(self, routes: Sequence[Route], heard: AudioFeatures, seconds: float) -> None:
        if (wiring := _wiring(routes)) != self.wiring:
            self.peaks, self.levels, self.wiring = (
                np.zeros(len(routes)),
                np.zeros(len(routes)),
                wiring,
            )
        if routes:
            count = heard.music.beat.count
            now = np.array(
                [SIGNALS[r.signal].read(heard, count / r.beats % 1) for r in routes], float
            )
            attack, release = np.exp(
                -seconds / (np.array([(r.attack, r.release) for r in routes]).T + 1e-6)
            )
            self.peaks = np.maximum(now, now + (self.peaks - now) * release)
            self.levels = np.minimum(self.peaks, self.peaks + (self.levels - self.peaks) * attack)

    def offsets(self, routes: Sequence[Route]) -> dict[str, float]:
        """What is now added to each setting."""
        offsets: dict[str, float] = {}
        levels = self.levels.tolist() if _wiring(routes) == self.wiring else []
        for route, level in zip(routes, levels, strict=False):
            offsets[route.setting] = offsets.get(route.setting, 0) + route.amount * level
        return offsets


def _wiring(routes: Sequence[Route]) -> str:
    return ";".join(f"{route.signal} {route.setting}" for route in routes)
