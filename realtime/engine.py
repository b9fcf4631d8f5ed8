"""One frame of painting: listen, walk, colour, draw. It knows no clock, device or file."""

from typing import ClassVar

import moderngl
import numpy as np

from .analysis.listener import AudioFeatures, Listener
from .network.checkpoint import Checkpoint
from .network.colour_source import ColourSource
from .paint.canvas import Canvas, Field
from .paint.frame_context import FrameContext
from .paint.margins import Margins
from .paint.run import Run
from .paint.styles import STYLES
from .settings import Settings
from .support.arrays import Floats, Pixels
from .support.state import Stateful

COVERED = 0.9
UNDERPAINTING = ((1.0, 0.8), (1.5, 0.35), (2.5, 0.1))  # seconds, and the loudness that they imitate


class Engine(Stateful):
    """The same checkpoint, run, samples and settings always give the same frames on one driver.

    `save` and `restore` carry a painting, mid-stroke, to another engine with the same run.
    """

    state_keys: ClassVar = {"listener": "listener", "canvas": "canvas", "styles": "styles"}
    state_keys |= {"frame": "frame", "zoom": "zoom", "change_left": "change_left"}

    def __init__(
        self, gl: moderngl.Context, checkpoint: Checkpoint, run: Run, aspect: float | None = None
    ) -> None:
        """`aspect` is the shape that walkers take the canvas for, if not exactly its own."""
        self.gl, self.run = gl, run
        self._aspect = aspect or run.size[0] / run.size[1]
        self.checkpoint = checkpoint
        self._source = ColourSource(gl, checkpoint)
        self.listener = Listener(checkpoint.profile)
        self.canvas = Canvas(gl, run.size)
        self.styles = {name: style(gl) for name, style in STYLES.items()}
        self._margins = Margins(gl)
        self.frame = 0
        self.zoom = -1.0  # the level from 0 to 2, once there has been a frame
        self.change_left = 0.0

    def step(self, samples: Floats, settings: Settings, work: float = 1) -> AudioFeatures:
        """Paint one frame to the mono samples, at 22,050 Hz, that came since the last.

        A driver that is not keeping up can have it do more than one frame's `work`.
        """
        music = self.listen(samples, settings, work)
        self._paint(music, settings, work / float(self.run.fps))
        return music

    def listen(self, samples: Floats, settings: Settings, work: float = 1) -> AudioFeatures:
        """Follow one frame of music without painting it."""
        music = self.listener.hear(samples, settings)
        wanted = music.zoom_level if settings.zoom == "auto" else settings.zoom - 1
        if self.zoom < 0 or settings.glide_seconds == 0:
            self.zoom = float(wanted)
        else:
            stride = work / (settings.glide_seconds * float(self.run.fps))
            self.zoom = min(max(float(wanted), self.zoom - stride), self.zoom + stride)
        return music

    def change(self, checkpoint: Checkpoint) -> None:
        """Let go of the picture, and paint this one over it in the coming `change_seconds`."""
        self.checkpoint = checkpoint
        self._source.maps.release()
        self._source = ColourSource(self.gl, checkpoint)
        self.listener = self.listener.carried_to(checkpoint.profile)
        self.change_left = 1.0

    def clear(self) -> None:
        """Start the painting again on a blank canvas."""
        self.canvas.clear()
        for style in self.styles.values():
            style.restart()
        self.change_left = 0.0

    def resume(self, pixels: Pixels, zoom: float) -> None:
        """Go on from a canvas as `Canvas.read` gave it, and the zoom that it was painted at."""
        self.canvas.paint = pixels.astype(np.uint16) * np.uint16(257)
        self.zoom, self.listener.zoom.level = zoom, round(zoom)
        for style in self.styles.values():  # or the broad first strokes would bury it
            style.restart(is_covered=pixels[..., 3].mean() > COVERED * 255)

    def underpaint(self, settings: Settings) -> None:
        """Cover the canvas with the picture as it is now framed, so that no frame shows blank."""
        heard = self.listen(np.zeros(0), settings)
        for seconds, level in UNDERPAINTING:
            music = AudioFeatures(heard.mel, 0.8, level, level, level, level, resting=False)
            for _ in range(round(seconds * 15)):
                self._paint(music, settings, 1 / 15)

    def _paint(self, music: AudioFeatures, settings: Settings, seconds: float) -> None:
        size, source, style = self.run.size, self._source, self.styles[settings.style]
        is_fitted = settings.framing == "fit"
        field = Field.fitted(size, source.aspect) if is_fitted else Field(0, 0, *size, self._aspect)
        view = source.frame(field.aspect, settings.focus, self.zoom)
        random = np.random.default_rng([self.run.seed, self.frame])
        common = settings.focus, settings.tint, settings.change_seconds, self.change_left
        frame = FrameContext(
            music, settings, seconds, field, source.maps, view, self.zoom, random, *common
        )
        source.maps.use()
        if self.change_left:
            self._margins.spread(self.canvas, frame)
        else:
            self.canvas.clear_around(field)
        self.canvas.use(field.viewport)

        places = style.walk(frame)
        colours = source.colours_at(places, music.mel)
        style.draw(frame, np.minimum(colours * settings.tint, 1))
        self.frame += 1
        self.change_left = max(self.change_left - seconds / settings.change_seconds, 0.0)
