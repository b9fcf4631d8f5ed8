"""Where every control meets: it applies actions and settings, and gives each frame its request."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from ..actions import ACTIONS, check_name, state_of
from ..errors import LandscapeError
from ..paint.styles import STYLES
from ..pieces.selector import PieceSelector
from ..settings import Settings, allowed, span
from .request import FrameRequest

ENERGY_STEP = 1.25
LEAST_ENERGY = 0.1
VENUE_SETTINGS = ("flip", "delay_seconds")  # they belong to the room, so they outlast the preset
KEPT_AT_RESET = (*VENUE_SETTINGS, "dimmer")

Changes = Mapping[str, object]  # to the settings


@dataclass(frozen=True)
class Switch:
    is_on: Callable[[], bool]
    turn: Callable[[bool], None]


class Controller:
    """Live changes lie over whichever preset is playing, until an edit of it sets the same one."""

    settings: Settings

    def __init__(self, pieces: PieceSelector, changes: Changes) -> None:
        self.pieces, self._piece = pieces, pieces.current
        self._first_changes, self._changes = dict(changes), dict(changes)
        self._settle()
        self._states = {"blackout": False, "freeze": False, "clear": False}
        self.zoom_level = 1  # the one on screen, from 1 to 3
        # A live session adds those that reach its window, its recorder and its terminal.
        self.switches = {name: self.new_switch(name) for name in ("blackout", "freeze")}
        self.switches["hold_zoom"] = Switch(
            lambda: self.settings.zoom != "auto",
            lambda on: self._set("zoom", self.zoom_level if on else "auto"),
        )
        self.buttons: dict[str, Callable[[], object]] = {
            "next": lambda: pieces.step(1),
            "previous": lambda: pieces.step(-1),
            "clear": lambda: self._states.update(clear=True),
            "zoom_in": lambda: self._step_zoom(1),
            "zoom_out": lambda: self._step_zoom(-1),
            "more_energy": lambda: self._scale_energy(ENERGY_STEP),
            "less_energy": lambda: self._scale_energy(1 / ENERGY_STEP),
            "reset": self._reset,
        }

    def apply(self, name: str, value: object = None) -> None:
        check_name(name)
        if name not in ACTIONS:
            self._set(name, value)
        elif ACTIONS[name].kind == "piece":
            self.pieces.choose(value)
        elif name not in self.switches and name not in self.buttons:
            raise LandscapeError(f"{name} needs a window. It works in `play` and `show`.")
        elif ACTIONS[name].kind == "switch":
            state, switch = state_of(name, value), self.switches[name]
            if state is None or state != switch.is_on():
                switch.turn(not switch.is_on())
        elif state_of(name, value) is not False:  # a button sends 0 as it is let go
            self.buttons[name]()
        self._follow_piece()

    def request(self) -> FrameRequest:
        """All that has been asked for, up to this frame."""
        self._follow_piece()
        piece, states = replace(self._piece, settings=self.settings), self._states
        clear, states["clear"] = states["clear"], False
        return FrameRequest(piece, states["blackout"], states["freeze"], clear)

    def new_switch(self, name: str) -> Switch:
        """One that only holds its state."""
        self._states[name] = False
        return Switch(lambda: self._states[name], lambda on: self._states.update({name: on}))

    def _set(self, name: str, value: object) -> None:
        if value is None:
            raise LandscapeError(f"{name} needs a value. It takes {allowed(name)}.")
        self.settings = self.settings.changed({name: value})
        self._changes[name] = value

    def _settle(self) -> None:
        self.settings = self._piece.settings.changed(self._changes)

    def _follow_piece(self) -> None:
        if (piece := self.pieces.current) is self._piece:
            return
        old, new = self._piece.settings, piece.settings
        if piece.identity is self._piece.identity:
            for name in [name for name, value in new if value != getattr(old, name)]:
                self._changes.pop(name, None)
                self._first_changes.pop(name, None)
        else:
            usual = Settings()
            kept = [name for name in VENUE_SETTINGS if getattr(old, name) != getattr(usual, name)]
            self._changes = {name: getattr(old, name) for name in kept} | self._changes
        self._piece = piece
        self._settle()

    def _reset(self) -> None:
        kept = {name: value for name, value in self._changes.items() if name in KEPT_AT_RESET}
        self._changes = self._first_changes | kept
        self._settle()

    def _step_zoom(self, by: int) -> None:
        level = self.zoom_level if self.settings.zoom == "auto" else self.settings.zoom
        self._set("zoom", min(max(level + by, 1), 3))

    def _scale_energy(self, factor: float) -> None:
        name = STYLES[self.settings.style].amount
        _, most = span(name) or (0, 0)
        now = getattr(self.settings, name)
        if factor > 1 or now > LEAST_ENERGY:
            self._set(name, min(max(round(now * factor, 4), LEAST_ENERGY), most))
