"""The brush style: each walker loads a colour, carries it along one stroke, and is done.

A walker finds its whole path when it starts, so that the stroke can taper to where it will end.
The stroke then grows along that path at the music's pace.
"""

from dataclasses import astuple
from functools import lru_cache
from typing import ClassVar

import moderngl
import numpy as np
from numpy.typing import NDArray

from ....analysis.listener import AudioFeatures
from ....support.arrays import Floats
from ....support.state import Saved
from ...context import OVER, UNDER, FullScreenPass, Pass
from ...map_textures import Unit
from ..style import Style
from . import light
from .accents import COUNT, accents_of, gesture_paints
from .budget import DRIFT, FINE, GESTURE, OPENING_COATS, PACE_POWER, SIZES, Budgeter
from .flash_guard import FlashGuard
from .gestures import Gestures
from .marks import LEVELS, MARKS, SIZE, bake_marks
from .mending import OPACITY, Mending
from .palette import load_paints
from .settings import BrushFrame, BrushSettings
from .starts import Starts
from .strokes import PATH, START, STROKE, Records, follow_view, joined
from .view_stats import ViewStats, has_black_ground

MOST_WET = 0.12  # the share of a stroke over which its growing end fades in
MENDING_WET = 0.025  # which is drawn again in every frame, and mending can take many
HUSH_BOLDNESS = 0.3
PATIENCE_SECONDS = 1.6
TASTES = 3  # places whose colours a brush mixes: its start, and the thirds of its path


class Brush(Style[BrushSettings]):
    settings, amount = BrushSettings, "energy"
    travels = True
    state_keys: ClassVar = {"dosing": "budgeter", "starts": "starts", "strokes": "strokes"}
    state_keys |= {"sizes": "sizes", "ages": "ages", "size_names": "_size_names"}
    state_keys |= {"gestures": "gestures", "mending": "mending", "guard": "guard"}

    def __init__(self, gl: moderngl.Context) -> None:
        self._marks = bake_marks(gl)
        self._walk = Pass(gl, "brush_walk.vert", START, gives=PATH)
        self._walk.set(regions=Unit.REGIONS, flow=Unit.FLOW, colours=Unit.COLOURS)
        self._draw, self._draw_gesture = (
            Pass(gl, "brush_stroke.vert", STROKE, fragment=f"brush_{kind}.frag")
            for kind in ("stroke", "gesture")
        )
        for draw in (self._draw, self._draw_gesture):
            draw.set(marks=Unit.MARKS, mark_size=SIZE, mark_levels=LEVELS, most_wet=MOST_WET)
        self._draw_gesture.set(under=Unit.UNDER_GESTURES)
        self._ground = FullScreenPass(gl, "wash.frag")
        self.starts, self._size_names = Starts(), np.array([size.name for size in SIZES])
        self._extent: tuple[float, float] | None = None
        self._stats_of = lru_cache(maxsize=1)(ViewStats.of)
        self.restart()

    @staticmethod
    def cost(settings: BrushSettings) -> float:
        smallness = float(max(1 / (settings.width * settings.length), 1) ** 0.7)
        return settings.energy * smallness * max(0.75 + settings.burst / 4, 1)

    @staticmethod
    def activity(music: AudioFeatures) -> float | None:
        return None if music.resting else min(music.loudness, 1) ** PACE_POWER

    @staticmethod
    def is_still_at_rest(settings: BrushSettings) -> bool:
        return settings.idle == 0

    @staticmethod
    def form(settings: BrushSettings) -> float:
        return settings.form

    def restart(self, *, is_covered: bool = False) -> None:
        self.budgeter = Budgeter(0.0 if is_covered else OPENING_COATS)
        self.strokes = np.zeros(0, STROKE)  # those still growing
        self.sizes = np.zeros(0, np.int64)  # each one's index in SIZES
        self.ages = np.zeros(0)  # in seconds
        self.gestures, self.mending, self.guard = Gestures(), Mending(), FlashGuard()

    def restore(self, state: Saved, prefix: str = "") -> None:
        """The state may be of a release with other sizes of brush, which are matched by name."""
        names = self._size_names
        super().restore(state, prefix)
        is_same = self._size_names[:, None] == names  # [saved, today's]
        starts, self._size_names, self._extent = self.starts, names, None
        starts.owed, starts.cursors = starts.owed @ is_same, starts.cursors @ is_same
        self._keep(is_same.any(axis=1)[self.sizes])
        self.sizes = is_same.argmax(axis=1)[self.sizes]

    def walk(self, frame: BrushFrame) -> Floats:
        settings = frame.settings
        self._stats = self._stats_of(frame.maps, frame.view)
        before, self._extent = self._extent, frame.field.extent
        if before not in (None, self._extent) or frame.is_cut:  # they would go on in another place
            self._keep(slice(0))
        if before not in (None, self._extent) or frame.change_left == 1:
            self.mending = Mending()
        if frame.moved_from:
            follow_view(self.strokes, frame)
        self._budget = self.budgeter.for_frame(frame, self._stats, self.gestures.presence)
        self._made = self.gestures.for_frame(frame, self._budget.hush)
        due = self._due = self.mending.due(
            frame, self._budget, [each.starts for each in self._made]
        )
        groups = [
            (size, self.starts.for_size(frame, self._budget, self._stats, size, due))
            for size in range(GESTURE)
        ] + [(gesture.size, gesture.starts) for gesture in self._made]
        self._starts_now = joined([starts for _, starts in groups])
        self._new_sizes = np.repeat([size for size, _ in groups], [len(s) for _, s in groups])
        self._walk.set(
            **frame.uniforms(),
            seed=int(frame.random.integers(2**32)),
            abandon=self._budget.abandon,
            contrast=self._stats.contrast,
            wander=settings.wander,
            curl=settings.curl,
            fall=settings.fall,
            care=settings.care,
        )
        self._paths = self._walk.transform(self._starts_now)
        inner = self._paths["head"][:, 2:], self._paths["tail"][:, :2]
        places = np.concatenate([self._starts_now["place"], *inner])
        shares: Floats = places / np.array(frame.field.extent, np.float32)
        if not self._made:
            return shares
        return np.concatenate([shares, frame.view.to_shares(accents_of(frame.maps))])

    def draw(self, frame: BrushFrame, colours: Floats) -> None:
        settings = frame.settings
        gains = light.gains(frame, self._stats.level)
        colours = np.minimum(colours * gains, 1)
        strokes = joined([self.strokes, self._loaded(frame, colours)])
        sizes = np.concatenate([self.sizes, self._new_sizes])
        speeds = np.array([s.speed * (s.crawl + (1 - s.crawl) * self._budget.pace) for s in SIZES])
        speeds[:FINE] *= settings.speed
        speeds[GESTURE:] *= settings.speed**0.3
        grown = strokes["grown"]
        grown[:, 0] = grown[:, 1]
        grown[:, 1] = np.minimum(grown[:, 0] + speeds[sizes] * frame.seconds, 1)

        if frame.is_cut:
            self._ground.draw(None, **frame.wash(), shares=(1, 1))
        if self._budget.wash:
            self._ground.draw(UNDER, **frame.wash(), shares=(self._budget.wash,) * 2)
        if self._budget.careful_wash and frame.maps.cared_for:
            self._ground.draw(OVER, **frame.wash(), shares=(0, self._budget.careful_wash))
        self._marks.use(Unit.MARKS)
        for draw in (self._draw, self._draw_gesture):
            draw.set(
                extent=frame.field.extent, pixel=frame.field.pixel, light=light.direction(frame)
            )
        self._retrace(frame, gains)
        for index in np.unique(sizes):
            size, draw = SIZES[index], self._draw if index < GESTURE else self._draw_gesture
            draw.set(
                softness=settings.softness,
                joints=size.joints,
                jag=settings.jag * size.character,
                opacity=1 - (1 - settings.opacity) * min(0.4 + size.boldness, 1),
            )
            draw.draw(
                strokes.compress(sizes == index),
                _vertices(speeds[index] * frame.seconds, size.joints),
            )
        ages = np.concatenate([self.ages, np.zeros(len(self._new_sizes))]) + frame.seconds
        # A stroke that the music has left behind lifts off, so that it does not spoil the hush.
        growing = (grown[:, 1] < 1) & ((ages < PATIENCE_SECONDS) | (sizes == DRIFT))
        self.strokes, self.sizes, self.ages = (
            strokes.compress(growing),
            sizes[growing],
            ages[growing],
        )

    def _retrace(self, frame: BrushFrame, gains: Floats) -> None:
        """Go back along old gestures, in the picture's own colours."""
        draw, strokes, joints = self._draw_gesture, self._due.strokes, SIZES[GESTURE].joints
        draw.set(view=astuple(frame.view), care=frame.settings.care, tint=tuple(gains * frame.tint))
        draw.set(has_black_ground=has_black_ground(frame.maps), mends=True)
        draw.set(
            joints=joints, jag=frame.settings.jag, softness=0, opacity=OPACITY, most_wet=MENDING_WET
        )
        draw.draw(strokes, _vertices(float(np.diff(strokes["grown"]).max(initial=0)), joints))
        draw.set(mends=False, most_wet=MOST_WET)

    def _keep(self, kept: NDArray[np.bool] | slice) -> None:
        self.strokes, self.sizes, self.ages = self.strokes[kept], self.sizes[kept], self.ages[kept]

    def _loaded(self, frame: BrushFrame, colours: Floats) -> NDArray[np.void]:
        """The new strokes, with paint on them."""
        count, random = len(self._paths), frame.random
        strokes = np.zeros(count, STROKE)
        for name in ("head", "tail", "width", "length"):
            strokes[name] = self._paths[name]
        starts = self._starts_now
        boldness = starts["boldness"] * (1 - 0.5 * starts["detail"] ** 2)
        abandon = np.where(self._new_sizes == DRIFT, 1, self._budget.abandon)
        # Where the picture is smooth, strokes of its true colour would add up to a photograph.
        least = self._budget.hush * HUSH_BOLDNESS * (1 - starts["detail"]) ** 2
        least *= np.where(starts["careful"], 0.4, self._new_sizes == FINE)
        amounts = (
            np.maximum(boldness * (0.15 + 0.85 * abandon), least) * frame.settings.broken_colour
        )
        along = colours[: TASTES * count].reshape(TASTES, count, 3)
        strokes["colour"], strokes["streak"] = load_paints(
            along, amounts, self._stats.contrast, random
        )
        boldness = np.maximum(boldness, starts["gesture"])
        strokes["mark"] = random.integers(MARKS, size=count)
        strokes["relief"] = (0.3 + 0.7 * np.maximum(boldness, 2 * least)) * frame.settings.relief
        self._load_gestures(frame, strokes, along.mean(axis=0), colours[-COUNT:])
        return strokes

    def _load_gestures(
        self, frame: BrushFrame, strokes: Records, true: Floats, accents: Floats
    ) -> None:
        """They are the last of the new `strokes`, whose `true` colours they would not show in."""
        self.guard.wait(frame.seconds)
        last = int((self._new_sizes < GESTURE).sum())
        for gesture in self._made:
            first, last = last, last + len(gesture.starts)
            own, under = strokes[first:last], true[first:last]
            own["colour"], own["streak"] = gesture_paints(
                under, accents, gesture.role, gesture.boldness, frame.random
            )
            share = self.guard.allowed(own, under, frame, gesture.linger)
            for paint in ("colour", "streak"):
                own[paint] = under + share * (own[paint] - under)
            self.mending.add(own, gesture.linger * frame.settings.linger)


def _vertices(growth: float, joints: int) -> int:
    """Of a ribbon for that share of a stroke, with its wet end."""
    longest = growth * (1 + MOST_WET) + MOST_WET
    return 2 * min(int(longest * joints) + 2, joints) + 2
