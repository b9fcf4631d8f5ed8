"""The brush style: each walker loads a colour, carries it along one stroke, and is done.

A walker finds its whole path when it starts, so that the stroke can taper to where it will end.
The stroke then grows along that path at the music's pace.
"""

import moderngl
import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from .canvas import REFERENCE_SIDE
from .context import Pass, record
from .dose import DETAIL, FINE, SIZES, Dose, Dosing
from .marks import MARKS, bake_marks
from .scene import Guides, Scene, Style, Unit

START = record(place=2, width=1, length=1, boldness=1, detail=1)
PATH = record(head=4, tail=4, width=1, length=1)
STROKE = record(head=4, tail=4, width=1, length=1, grown=2, colour=3, streak=3, mark=1, relief=1)

# Roberts' R2 sequence: each start falls far from the recent ones, so a coat leaves few gaps.
R2 = np.array([0.7548776662466927, 0.5698402909980532])
OVERHANG = 0.015  # of the field: starts past its edges keep the border as well covered as the rest
FOCUS_RADIUS = 0.13  # of the picture
DETAIL_TRIES = 4
BROKEN_LIGHT, BROKEN_HUE = 0.085, 0.03


class Brush(Style):
    remembers = ("dosing", "strokes", "sizes", "owed", "cursors")

    def __init__(self, gl: moderngl.Context, guides: Guides) -> None:
        self._guides = guides
        self._marks = bake_marks(gl)
        self._walk = Pass(gl, "brush_walk.vert", START, gives=PATH)
        self._walk.set(regions=Unit.REGIONS, flow=Unit.FLOW, colours=Unit.COLOURS)
        self._draw = Pass(gl, "brush_stroke.vert", STROKE, fragment="brush_stroke.frag")
        self._draw.set(marks=Unit.MARKS)
        self.dosing = Dosing()
        self.strokes = np.zeros(0, STROKE)  # those still growing
        self.sizes = np.zeros(0, np.int64)  # each one's index in SIZES
        self.owed = np.zeros(len(SIZES))  # the fraction of a stroke that each size carries over
        self.cursors = np.zeros((len(SIZES), 2))  # in the R2 sequence

    def walk(self, scene: Scene) -> Floats:
        settings = scene.settings
        self._dose = self.dosing.dose(scene)
        by_size = [self._starts(scene, self._dose, size) for size in range(len(SIZES))]
        self._starts_now = np.concatenate(by_size)
        self._new_sizes = np.repeat(np.arange(len(SIZES)), [len(starts) for starts in by_size])
        self._walk.set(
            **scene.uniforms(),
            seed=int(scene.random.integers(2**32)),
            abandon=self._dose.abandon,
            wander=settings.wander,
            curl=settings.curl,
            fall=settings.fall,
        )
        self._paths = self._walk.transform(self._starts_now)
        # A brush carries two colours: its start's, and streaks of one from further along.
        places = np.concatenate([self._starts_now["place"], self._paths["tail"][:, :2]])
        shares: Floats = places / np.array(scene.field.extent, np.float32)
        return shares

    def draw(self, scene: Scene, colours: Floats) -> None:
        settings = scene.settings
        strokes = np.concatenate([self.strokes, self._loaded(scene, colours)])
        sizes = np.concatenate([self.sizes, self._new_sizes])
        speeds = np.array([s.speed * (s.crawl + (1 - s.crawl) * self._dose.pace) for s in SIZES])
        speeds[:FINE] *= settings.speed
        grown = strokes["grown"]
        grown[:, 0] = grown[:, 1]
        grown[:, 1] = np.minimum(grown[:, 0] + speeds[sizes] * scene.seconds, 1)

        self._marks.use(Unit.MARKS)
        self._draw.set(
            extent=scene.field.extent,
            pixel=scene.field.pixel,
            softness=settings.softness,
        )
        for index, size in enumerate(SIZES):
            # Character belongs to the big brushes. The small ones must still draw a face.
            self._draw.set(
                joints=size.joints,
                jag=settings.jag * min(2 * size.boldness, 1),
                opacity=1 - (1 - settings.opacity) * min(0.4 + size.boldness, 1),
            )
            self._draw.draw(strokes[sizes == index], vertices=2 * size.joints + 2)
        growing = grown[:, 1] < 1
        self.strokes, self.sizes = strokes[growing], sizes[growing]

    def _starts(self, scene: Scene, dose: Dose, index: int) -> NDArray[np.void]:
        size, settings = SIZES[index], scene.settings
        character = min(2 * size.boldness, 1)
        swell = 0.7 + 0.3 * dose.abandon
        width = size.width * settings.width**character * swell
        length = size.length * settings.length**character * swell
        tries = DETAIL_TRIES if index == DETAIL else 1
        self.owed[index] += tries * dose.coats[index] * REFERENCE_SIDE**2 / (width * length)
        count = int(self.owed[index])
        self.owed[index] -= count

        places = (self.cursors[index] + R2 * np.arange(count)[:, None]) % 1
        self.cursors[index] = (self.cursors[index] + R2 * count) % 1
        places = places * (1 + 2 * OVERHANG) - OVERHANG
        starts = np.empty(count, START)
        # The shake hides the sequence's lattice.
        starts["place"] = places * scene.field.extent + scene.random.normal(
            0, width / 2, (count, 2)
        )
        starts["width"] = width * scene.random.uniform(0.65, 1.35, count)
        starts["length"] = length * scene.random.uniform(0.65, 1.35, count)
        starts["boldness"] = size.boldness
        starts["detail"] = self._detail_at(scene, starts["place"] / scene.field.extent)
        if index == DETAIL:
            return starts[scene.random.random(count) < starts["detail"] ** 2]
        return starts

    def _detail_at(self, scene: Scene, places: Floats) -> Floats:
        """The picture's detail, which counts for more near the focus."""
        detail = self._guides.regions[..., 3]
        points = scene.view.to_picture(places)
        sides = np.array(detail.shape[::-1])
        columns, rows = np.clip(points * sides, 0, sides - 1).astype(int).T
        offsets = (points - scene.settings.focus) * sides / np.sqrt(sides.prod())
        nearness = np.exp(-0.5 * (offsets**2).sum(axis=1) / FOCUS_RADIUS**2)
        return np.minimum(detail[rows, columns] / 255 * (0.7 + 0.8 * nearness), 1)

    def _loaded(self, scene: Scene, colours: Floats) -> NDArray[np.void]:
        """The new strokes, with paint on them."""
        count, random = len(self._paths), scene.random
        strokes = np.zeros(count, STROKE)
        for name in ("head", "tail", "width", "length"):
            strokes[name] = self._paths[name]
        starts = self._starts_now
        boldness = starts["boldness"] * (1 - 0.5 * starts["detail"] ** 2)
        # Broken colour averages to the true one, so a burst of it is motion but never a flash.
        amount = boldness * (0.2 + 0.8 * self._dose.abandon) * scene.settings.broken_colour
        light = random.uniform(-1.7, 1.7, (count, 1)) * BROKEN_LIGHT
        for name, paint in zip(("colour", "streak"), np.split(colours, 2), strict=True):
            shift = light * (0.45 + paint) + random.normal(0, BROKEN_HUE, (count, 3))
            strokes[name] = np.clip(paint + amount[:, None] * shift, 0, 1)
        strokes["mark"] = random.integers(MARKS, size=count)
        strokes["relief"] = (0.35 + 0.65 * boldness) * scene.settings.relief
        return strokes
