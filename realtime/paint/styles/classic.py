"""The classic style: translucent lines from walkers that turn at random."""

from dataclasses import dataclass
from typing import ClassVar

import moderngl
import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from ...picture.view import pixel_centres
from ...support.arrays import Floats
from ...support.fields import Factor, setting
from ..context import OVER, FullScreenPass, Pass, record
from ..frame_context import FrameContext
from ..map_textures import Unit
from .style import Style

METHOD_FPS = 30  # the method counts steps by the frame
USUAL_STEPS = 12_000  # in 1/30 s, for a cost of 1
MOST_STEPS = 1_000_000  # in a frame, by all walkers together: it bounds memory

WALKER = record(place=2, heading=1)
STEP = record(place=2, heading=1, start=2, width=1, opacity=1)
LINE = record(start=2, place=2, width=1, opacity=1, colour=3)


class ClassicSettings(BaseModel):
    walkers: int = setting(1600, "Classic: the number of walkers.", ge=1, le=100_000)
    steps: float = setting(2.0, "Classic: a walker's steps in 1/30 s.", ge=0.1, le=16)
    step_scale: Factor = setting(1.0, "Classic: scales the step, 0.3 + 20 I pixels at 1080.")
    turn_scale: Factor = setting(0.5, "Classic: scales the turn, 0.02 + 2 I radians.")
    width_scale: Factor = setting(1.0, "Classic: scales the width, 1 + 6 I pixels at 1080.")
    opacity_scale: Factor = setting(2.0, "Classic: scales the opacity, 5 + 50 I out of 255.")
    detail_steps: Factor = setting(1.5, "Classic: steps in detailed regions, against open ones.")
    detail_step: Factor = setting(0.4, "Classic: step in detailed regions, against open ones.")
    detail_turn: Factor = setting(0.8, "Classic: turn in detailed regions, against open ones.")
    detail_width: Factor = setting(0.5, "Classic: width in detailed regions, against open ones.")
    detail_opacity: Factor = setting(0.9, "Classic: opacity in detailed regions, likewise.")


@dataclass(frozen=True)
class Controls:
    """Each is a pair: the value in detailed regions, then in open ones."""

    step: tuple[float, float]  # units
    turn: tuple[float, float]  # radians, the deviation of a Gaussian
    width: tuple[float, float]  # units
    opacity: tuple[float, float]  # 0..1
    steps: tuple[float, float]  # in this frame


def controls_for(intensity: float, settings: ClassicSettings, seconds: float) -> Controls:
    """The four intensity laws, times the piece's scales."""
    step = (0.3 + 20 * intensity) * settings.step_scale
    turn = (0.02 + 2 * intensity) * settings.turn_scale
    width = (1 + 6 * intensity) * settings.width_scale
    opacity = (5 + 50 * intensity) / 255 * settings.opacity_scale
    steps = settings.steps * seconds * METHOD_FPS
    return Controls(
        step=(step * settings.detail_step, step),
        turn=(turn * settings.detail_turn, turn),
        width=(width * settings.detail_width, width),
        opacity=(opacity * settings.detail_opacity, opacity),
        steps=(steps * settings.detail_steps, steps),
    )


class Classic(Style[ClassicSettings]):
    settings, amount = ClassicSettings, "steps"
    state_keys: ClassVar = {"walkers": "walkers"}

    def __init__(self, gl: moderngl.Context) -> None:
        self._walk = Pass(gl, "classic_walk.vert", WALKER, gives=STEP)
        self._walk.set(regions=Unit.REGIONS)
        self._draw = Pass(gl, "classic_line.vert", LINE, fragment="classic_line.frag")
        self._wash = FullScreenPass(gl, "wash.frag")
        self.walkers = np.zeros(0, WALKER)
        self._steps = np.zeros(0, STEP)

    @staticmethod
    def cost(settings: ClassicSettings) -> float:
        return settings.walkers * settings.steps * max(settings.detail_steps, 1) / USUAL_STEPS

    def walk(self, frame: FrameContext[ClassicSettings]) -> Floats:
        if len(self.walkers) != frame.settings.walkers:
            self.walkers = _on_a_grid(frame)
        controls = controls_for(frame.music.intensity, frame.settings, frame.seconds)
        self._steps = self.take_steps(frame, controls)
        places: Floats = self._steps["place"] / np.array(frame.field.extent, np.float32)
        if frame.change_left:
            kept = frame.reached(places)
            self._steps, places = self._steps[kept], places[kept]
        return places

    def take_steps(
        self, frame: FrameContext[ClassicSettings], controls: Controls
    ) -> NDArray[np.void]:
        """Every step that the walkers take in this frame."""
        self._walk.set(**frame.uniforms(), **vars(controls), zoom=frame.zoom)
        taken = [np.zeros(0, STEP)]
        rounds = min(int(np.ceil(max(controls.steps))), MOST_STEPS // len(self.walkers))
        for number in range(rounds):
            self._walk.set(number=number, seed=int(frame.random.integers(2**32)))
            steps = self._walk.transform(self.walkers)
            self.walkers = steps[["place", "heading"]].astype(WALKER)
            taken.append(steps.compress(steps["opacity"] > 0))
        return np.concatenate(taken)

    def draw(self, frame: FrameContext[ClassicSettings], colours: Floats) -> None:
        lines = np.empty(len(self._steps), LINE)
        for name in ("start", "place", "width", "opacity"):
            lines[name] = self._steps[name]
        lines["colour"] = colours
        # In a hush, lines this faint would take a minute to hide the piece before.
        if frame.change_left:
            seconds_left = frame.change_left * frame.change_seconds
            share = 1 if frame.is_cut else min(frame.seconds / seconds_left, 1)
            self._wash.draw(OVER, **frame.wash(), shares=(share, share))
        self._draw.set(extent=frame.field.extent, pixel=frame.field.pixel)
        self._draw.draw(lines, vertices=4)


def _on_a_grid(frame: FrameContext[ClassicSettings]) -> NDArray[np.void]:
    count, (width, height) = frame.settings.walkers, frame.field.extent
    columns = int(np.ceil(np.sqrt(count * width / height)))
    cells = pixel_centres(columns, -(-count // columns)).reshape(-1, 2)
    walkers = np.empty(count, WALKER)
    walkers["place"] = frame.random.permutation(cells)[:count] * (width, height)
    walkers["heading"] = frame.random.uniform(0, 2 * np.pi, count)
    return walkers
