"""Where every control meets: it applies actions and settings, and gives each frame its request."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from ..actions import ACTIONS, check_name, place_of, state_of
from ..analysis.listener import AudioFeatures
from ..errors import LandscapeError
from ..paint.styles import STYLES
from ..pieces.looks import NOT_IN_A_LOOK, OWN, Looks
from ..pieces.piece import Look, Piece
from ..pieces.selector import PieceSelector
from ..settings import Settings, allowed, span
from .request import FrameRequest
from .tempo import Taps

ENERGY_STEP = 1.25
LEAST_ENERGY = 0.1
VENUE_SETTINGS = ("flip", "delay_seconds")  # they belong to the room, so they outlast the preset
KEPT_AT_RESET = (*VENUE_SETTINGS, "dimmer")
KEPT_BY_A_LOOK = ("framing", "view", "zoom", "change_on")  # unless it sets them
PATIENCE_SECONDS = {"now": 0, "beat": 2, "bar": 5, "section": 30}  # of a change of piece

Changes = Mapping[str, object]  # to the settings


@dataclass(frozen=True)
class Switch:
    is_on: Callable[[], bool]
    turn: Callable[[bool], None]


class Controller:
    """The look lies over whichever preset is playing, and live changes lie over both.

    An edit of the preset undoes those that it sets, and choosing a look undoes them all.
    """

    settings: Settings

    def __init__(
        self,
        pieces: PieceSelector,
        changes: Changes,
        looks: Looks | None = None,
        waits_for: str = "now",
    ) -> None:
        """A change of piece `waits_for` the bar, say, unless `change_on` says otherwise."""
        self.pieces, self._piece, self.looks = pieces, pieces.current, looks or Looks()
        self._look, self._waits_for = self.looks.first, waits_for
        self._heard: AudioFeatures | None = None
        self._seconds = self._waiting_since = 0.0  # of sound
        self._taps, self._is_stepping = Taps(), False
        self._beat: int | None = None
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
            "next_look": lambda: self._choose_look(self.looks.after(self.look)),
            "tap": self._tap,
            "clear": lambda: self._states.update(clear=True),
            "zoom_in": lambda: self._step_zoom(1),
            "zoom_out": lambda: self._step_zoom(-1),
            "more_energy": lambda: self._scale_energy(ENERGY_STEP),
            "less_energy": lambda: self._scale_energy(1 / ENERGY_STEP),
            "reset": self._reset,
        }

    @property
    def look(self) -> Look:
        return self._look or self._piece.look or OWN

    def apply(self, name: str, value: object = None) -> None:
        check_name(name)
        if name not in ACTIONS:
            self._set(name, value)
        elif ACTIONS[name].kind == "piece":
            self.pieces.choose(value)
        elif ACTIONS[name].kind == "look":
            self._choose_look(self.looks.choose(value))
        elif ACTIONS[name].kind == "beat":
            self._beat = self._beat if (place := place_of(value)) is None else place
        elif name not in self.switches and name not in self.buttons:
            raise LandscapeError(f"{name} needs a window. It works in `play` and `show`.")
        elif ACTIONS[name].kind == "switch":
            state, switch = state_of(name, value), self.switches[name]
            if state is None or state != switch.is_on():
                switch.turn(not switch.is_on())
        elif state_of(name, value) is not False:  # a button sends 0 as it is let go
            self.buttons[name]()
        self._is_stepping |= name in ("piece", "next", "previous")
        self._follow_piece()

    def hear(self, heard: AudioFeatures, seconds: float) -> None:
        """The frame that has just been painted."""
        self._heard, self._seconds = heard, self._seconds + seconds

    def dialled(self) -> Changes:
        """The look and the live changes, as far as a look can hold them."""
        names = {**self.look.changes, **self._changes}
        values = dict(self.settings)
        values["routes"] = [r for r in self.settings.routes if r.setting not in NOT_IN_A_LOOK]
        return {name: values[name] for name in names if name not in NOT_IN_A_LOOK}

    def request(self) -> FrameRequest:
        """All that has been asked for, up to this frame."""
        self._follow_piece()
        piece, states = replace(self._piece, settings=self.settings), self._states
        clear, states["clear"] = states["clear"], False
        beat, self._beat = self._beat, None
        return FrameRequest(piece, states["blackout"], states["freeze"], clear, beat=beat)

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
        self.settings = self._piece.settings.changed({**self.look.changes, **self._changes})

    def _choose_look(self, look: Look) -> None:
        kept = {*NOT_IN_A_LOOK, *KEPT_BY_A_LOOK} - look.changes.keys()
        self._look, self._changes = look, {k: v for k, v in self._changes.items() if k in kept}
        self._settle()

    def _tap(self) -> None:
        self._beat = 0
        if tempo := self._taps.add(self._seconds):
            self._set("tempo", tempo)

    def _may_change_to(self, piece: Piece) -> bool:
        """A picture that has just been dropped does not wait, nor does music with no beat."""
        wanted, heard = str(self.settings.change_on), self._heard
        if wanted == "auto":
            is_dropped = piece.checkpoint.header.is_draft and not self._is_stepping
            wanted = "now" if is_dropped else self._waits_for
        if (
            not heard
            or heard.resting
            or self._seconds - self._waiting_since >= PATIENCE_SECONDS[wanted]
        ):
            return True
        beat = heard.music.beat
        if wanted == "section":
            return heard.music.form.is_section
        return not beat.has_grid or (beat.starts_bar if wanted == "bar" else beat.due is not None)

    def _follow_piece(self) -> None:
        if (piece := self.pieces.current) is self._piece:
            self._waiting_since = self._seconds
            return
        if piece.identity is not self._piece.identity and not self._may_change_to(piece):
            return
        self._is_stepping = False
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
        self._look, self._changes = self.looks.first, self._first_changes | kept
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
