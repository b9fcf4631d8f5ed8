"""How the view moves, as in a film of a painting: from the whole to its details, and back."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..analysis.music import Music
from ..picture.framing import ALIKE, Framing, eased, overlaps
from ..support.arrays import Floats
from ..support.state import Stateful

HOLD_SECONDS = (8.0, 13.0)
FIRST_HOLD_SECONDS = 14.0
LEAST_HOLD_SECONDS = 5.0  # before a change in the music's level may move it on
MOVE_GLIDES = 2.6  # a move takes this many times `glide_seconds`
DETAILS_IN_A_ROW = 3
REMEMBERED = 7  # views, which it then keeps away from
SCALES = (0.66, 0.56, 0.46)  # that each of the music's levels would like
HOLD_OVER_CROSSING = 26  # so that a face is seldom seen at the edge, on its way in or out
BRISK = 0.6  # the time of a move that takes a face over the edge
DROP_SECONDS = 0.45  # of the move in on a drop
BAR_PATIENCE_SECONDS = 4.5
BUILDING = 0.5  # past which the view draws back, and waits for the drop

_SHARES = np.asarray(eased(np.linspace(0, 1, 25)))[:, None]


@dataclass(frozen=True)
class Pace:
    seconds: float  # of this frame
    glide_seconds: float
    speed: float  # 1 in music, less in an empty room, and 0 to stay
    level: int  # the music's, from 0 to 2
    music: Music | None = None  # if its bars and its form are followed


class Travel(Stateful):
    """Views are rows of four edges, as in `Framing`. Each is empty until there has been a frame."""

    state_keys: ClassVar = {
        name: name
        for name in (
            *("view", "origin", "goal", "progress", "move_seconds", "held_seconds", "hold_seconds"),
            *("level", "heard_level", "moves", "details_seen", "recent", "is_free", "asked"),
        )
    }

    def __init__(self, seed: int) -> None:
        self._seed, self.moves = seed, 0
        self.restart()

    def restart(self) -> None:
        """For a new picture, or a new shape of field."""
        nowhere: Floats = np.zeros(0)
        self.view = self.origin = self.goal = self.asked = nowhere
        self.recent: Floats = np.zeros((0, 4))
        self.progress, self.move_seconds = 1.0, 0.0
        self.held_seconds, self.hold_seconds = 0.0, FIRST_HOLD_SECONDS
        self.level = self.heard_level = self.details_seen = 0  # level 0 is the widest view
        self.is_free = False

    def glide_from(self, view: Floats, seconds: float) -> None:
        self.view = self.origin = view
        self.progress, self.move_seconds = 0.0, seconds

    def hold(self, view: Floats, pace: Pace) -> None:
        """One frame of staying on a view that is chosen elsewhere, and may itself be moving."""
        if self.is_free:
            self.glide_from(self.view, pace.glide_seconds)
        self.goal, self.level, self.is_free = view, 0, False
        self._move(pace.seconds)

    def roam(self, framing: Framing, pace: Pace) -> None:
        """One frame of choosing its own views."""
        before, self.asked = (
            self.asked,
            np.array([framing.shape.widens, *(framing.shape.focus or ())], float),
        )
        is_reframed = self.level and not np.array_equal(before, self.asked)
        if is_reframed or (len(self.view) and not self.is_free):
            self.glide_from(self.view, pace.glide_seconds)
            self.level, self.held_seconds = 0, 0.0
        self.is_free = True
        if pace.speed and pace.music and pace.music.form.is_drop and len(self.view):
            self._close_in(framing, pace)
        elif self.progress == 1:
            self.held_seconds += pace.speed * pace.seconds
            if pace.speed and self._is_due(pace):
                self._set_out(framing, pace)
        self.goal = self.goal if self.level else framing.widest
        self._move(pace.seconds)

    def _is_due(self, pace: Pace) -> bool:
        music = pace.music or Music()
        is_prompted = pace.level != self.heard_level and bool(len(self.recent))
        is_prompted |= music.form.is_section
        is_early = is_prompted and self.hold_seconds <= FIRST_HOLD_SECONDS
        late = self.held_seconds - (LEAST_HOLD_SECONDS if is_early else self.hold_seconds)
        if music.form.build > BUILDING:
            late = self.held_seconds if self.level else 0
        is_on_bar = music.beat.starts_bar or not music.beat.has_grid
        return late > (0 if is_on_bar else BAR_PATIENCE_SECONDS)

    def _close_in(self, framing: Framing, pace: Pace) -> None:
        """At once, and never outwards."""
        before, goal, self.details_seen = self.level, self.goal, 0
        self._set_out(framing, pace)
        if not self.level:
            self.goal, self.level = goal, before
        self.move_seconds = min(DROP_SECONDS, pace.glide_seconds)

    def _move(self, seconds: float) -> None:
        self.progress = min(self.progress + seconds / max(self.move_seconds, 1e-6), 1.0)
        if self.progress == 1:
            self.view = self.goal
        else:
            self.view = self.origin + (self.goal - self.origin) * eased(self.progress)

    def _set_out(self, framing: Framing, pace: Pace) -> None:
        random = np.random.default_rng([self._seed, self.moves])
        has_calmed, self.heard_level = pace.level == 0 < self.heard_level, pace.level
        is_building = pace.music is not None and pace.music.form.build > BUILDING
        is_done = self.level and (
            has_calmed or is_building or self.details_seen >= DETAILS_IN_A_ROW
        )
        detail = None if is_done else self._next_detail(framing, pace.level, random)
        self.held_seconds, self.hold_seconds = 0.0, random.uniform(*HOLD_SECONDS)
        self.moves += 1
        if detail is None:
            self.goal, self.level, self.details_seen = framing.widest, 0, 0
        else:
            self.goal, self.level = detail, max(pace.level, 1)
            self.details_seen += 1
            self.recent = np.vstack([self.recent, detail])[-REMEMBERED:]
        crossing = self._crossing(framing, self.goal)
        seconds = MOVE_GLIDES * pace.glide_seconds * (BRISK if crossing else 1)
        self.hold_seconds = max(self.hold_seconds, HOLD_OVER_CROSSING * crossing * seconds)
        self.glide_from(self.view, seconds / pace.speed**0.7)

    def _next_detail(
        self, framing: Framing, level: int, random: np.random.Generator
    ) -> Floats | None:
        views, merits = framing.details
        scores = merits - 0.8 * np.abs(np.log(framing.scale_of(views) / SCALES[level]))
        for age, view in enumerate(self.recent[::-1]):
            scores = scores - 0.9**age * overlaps(views, view) ** 2 * 1.6
        scores -= 0.5 * np.array([self._crossing(framing, view) for view in views])
        scores += 0.1 * random.random(len(views))
        is_new = overlaps(views, self.view) < ALIKE
        return views[np.where(is_new, scores, -np.inf).argmax()] if is_new.any() else None

    def _crossing(self, framing: Framing, goal: Floats) -> float:
        """The share of the way there for which a face or a title lies across the edge."""
        return float(framing.cuts(self.view + (goal - self.view) * _SHARES).mean())
