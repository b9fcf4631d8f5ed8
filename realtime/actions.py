"""Each action, once. With the settings, this is all that keys, OSC and MIDI can ask for."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from .errors import LandscapeError, suggestion
from .settings import Settings

# Takes an action's or a setting's name and a value, or None. Raises LandscapeError for a bad one.
Apply = Callable[[str, object], None]


class Control:
    """Something to steer with. A driver polls each of its controls once a frame."""

    @property
    def news(self) -> str:
        """For the panel."""
        return ""

    def poll(self, apply: Apply) -> None:
        """Pass on what has come since the last call. Never waits."""

    def close(self) -> None: ...


@dataclass(frozen=True)
class Action:
    kind: Literal["button", "switch", "piece"]
    keys: tuple[str, ...]
    meaning: str


ACTIONS = {
    "next": Action("button", ("Right", "N", "PageDown"), "The next piece."),
    "previous": Action("button", ("Left", "P", "PageUp"), "The piece before."),
    "piece": Action("piece", tuple("123456789"), "A piece by its number."),
    "blackout": Action("switch", ("B",), "Black, at once. The painting goes on unseen."),
    "freeze": Action("switch", ("Space",), "Hold the painting still, or let it go on."),
    "clear": Action("button", ("C",), "Start again on a blank canvas."),
    "hold_zoom": Action("switch", ("Z",), "Hold the zoom, or give it back to the music."),
    "zoom_in": Action("button", ("I",), "Hold a closer zoom."),
    "zoom_out": Action("button", ("O",), "Hold a wider zoom."),
    "more_energy": Action("button", ("Up",), "Lay a quarter more paint."),
    "less_energy": Action("button", ("Down",), "Lay a fifth less paint."),
    "reset": Action("button", ("Backspace",), "Undo live changes, but for dimmer, flip and delay."),
    "fullscreen": Action("switch", ("F",), "Fill the monitor, or go back to a window."),
    "snapshot": Action("button", ("S",), "Save the canvas as a PNG."),
    "record": Action("switch", ("R",), "Start or stop recording."),
    "help": Action("switch", ("H", "F1"), "List the keys and the pieces in the terminal."),
    "quit": Action("button", ("Escape", "Q"), "Finish any recording, and quit."),
}

WORDS = {"on": True, "true": True, "off": False, "false": False, "bang": None}


def check_name(name: str) -> None:
    if name not in ACTIONS and name not in Settings.model_fields:
        hint = suggestion(name, [*ACTIONS, *Settings.model_fields])
        raise LandscapeError(
            f"There is no setting or action '{name}'."
            f"{hint or ' `inner-landscapes settings` lists them.'}"
        )


def state_of(name: str, value: object) -> bool | None:
    """On or off, or None for a plain press, which turns a switch over.

    A pad sends how hard it was hit, so any number over 0 is on.
    """
    if value is None or (word := str(value).strip().lower()) in WORDS:
        return None if value is None else WORDS[word]
    with suppress(ValueError):
        if (number := float(word)) >= 0:
            return number > 0
    raise LandscapeError(f"{name} cannot be {value!r}. It takes 0, a number over 0, or nothing.")


def table() -> list[tuple[str, str, str, str]]:
    """Each action's name, keys, value and meaning."""
    takes = {"button": "", "switch": "0 or 1", "piece": "a name or number"}
    return [
        (name, "1 to 9" if a.kind == "piece" else ", ".join(a.keys), takes[a.kind], a.meaning)
        for name, a in ACTIONS.items()
    ]
