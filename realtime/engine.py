"""One frame of painting: listen, walk, colour, draw. It knows no clock, device or file."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

import moderngl
import numpy as np

from .analysis.centring import MelCentring
from .analysis.drums import Drum, Hit
from .analysis.emphasis import shaped_by_form
from .analysis.listener import AudioFeatures, Listener
from .analysis.music import Music
from .analysis.stereo import Balance
from .network.checkpoint import Checkpoint
from .network.colour_source import ColourSource
from .paint.canvas import Canvas, Field
from .paint.carry import Carry
from .paint.frame_context import FrameContext
from .paint.margins import Margins
from .paint.routes import Envelopes
from .paint.run import Run
from .paint.styles import STYLES
from .paint.transitions import CUT, CUT_SECONDS
from .paint.travel import Pace, Travel
from .picture.framing import Framing
from .picture.view import View
from .settings import Settings
from .support.arrays import Floats, Pixels
from .support.state import Stateful

COVERED = 0.9
TAKEOVER_SECONDS = 4.0  # of a glide, should the trained picture be framed a little differently
RESTING_TRAVEL = 0.3  # its speed in an empty room
UNDERPAINTING = ((1.0, 0.8), (1.5, 0.35), (2.5, 0.1))  # seconds, and the loudness that they imitate


class Engine(Stateful):
    """The same checkpoint, run, samples and settings always give the same frames on one driver.

    `save` and `restore` carry a painting, mid-stroke, to another engine with the same run.
    """

    state_keys: ClassVar = {"listener": "listener", "canvas": "canvas", "styles": "styles"}
    state_keys |= {"frame": "frame", "zoom": "zoom", "change_left": "change_left"}
    state_keys |= {"travel": "travel", "centring": "centring", "painted": "painted"}
    state_keys |= {"routes": "envelopes"}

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
        self._margins, self._carry = Margins(gl), Carry(gl)
        self.travel, self.centring = Travel(run.seed), MelCentring(checkpoint.profile.typical_mel)
        self.painted: Floats = np.zeros(0)  # the edges of the view that is on the canvas, if any
        self.envelopes = Envelopes()
        self.frame = 0
        self.zoom = -1.0  # the level from 0 to 2, once there has been a frame
        self.change_left = 0.0

    def step(
        self, samples: Floats, settings: Settings, work: float = 1, balance: Balance = ()
    ) -> AudioFeatures:
        """Paint one frame to the mono samples, at 22,050 Hz, that came since the last.

        A driver that is not keeping up can have it do more than one frame's `work`.
        """
        if len(self.painted) and not np.array_equal(self.painted, self.travel.view):
            self.travel.glide_from(self.painted, settings.glide_seconds)  # as after a freeze
        music = self.listen(samples, settings, work, balance)
        self._paint(music, settings, work / float(self.run.fps))
        return music

    def listen(
        self, samples: Floats, settings: Settings, work: float = 1, balance: Balance = ()
    ) -> AudioFeatures:
        """Follow one frame of music without painting it."""
        seconds = work / float(self.run.fps)
        heard = self.listener.hear(samples, self.routed(settings), balance)
        self.envelopes.follow(settings.routes, heard, seconds)
        settings = self.routed(settings)
        if not self._source.zooms_itself:
            heard = replace(heard, mel=self.centring.centred(heard, seconds))
        if amount := STYLES[settings.style].form(settings):
            heard = shaped_by_form(heard, self.checkpoint.profile.typical_mel, amount)
        self._look(heard, settings, seconds)
        return heard

    def routed(self, settings: Settings) -> Settings:
        """As their routes have moved them by now."""
        return settings.moved(self.envelopes.offsets(settings.routes))

    def change(self, checkpoint: Checkpoint) -> None:
        """Let go of the picture, and paint this one over it in the coming `change_seconds`.

        A picture's trained network takes over from its draft with nothing to see.
        """
        before, self.checkpoint = self.checkpoint.header, checkpoint
        self._source.textures.release()
        self._source = ColourSource(self.gl, checkpoint)
        if before.is_draft and before.source == checkpoint.header.source:
            if len(self.painted) and self.travel.progress == 1:
                self.travel.glide_from(self.painted, TAKEOVER_SECONDS)
            return
        self.listener = self.listener.carried_to(checkpoint.profile)
        self.centring = MelCentring(checkpoint.profile.typical_mel)
        self.travel.restart()
        self.painted, self.change_left = np.zeros(0), 1.0

    def clear(self) -> None:
        """Start the painting again on a blank canvas."""
        self.canvas.clear()
        for style in self.styles.values():
            style.restart()
        self.painted, self.change_left = np.zeros(0), 0.0

    def resume(self, pixels: Pixels, zoom: float, view: Sequence[float] = ()) -> None:
        """Go on from a canvas as `Canvas.read` gave it, and the zoom and the view that it had."""
        self.canvas.paint = pixels.astype(np.uint16) * np.uint16(257)
        self.zoom, self.listener.zoom.level, self.painted = zoom, round(zoom), np.array(view)
        for style in self.styles.values():  # or the broad first strokes would bury it
            style.restart(is_covered=pixels[..., 3].mean() > COVERED * 255)

    def underpaint(self, settings: Settings) -> None:
        """Cover the canvas with the picture as it is now framed, so that no frame shows blank."""
        heard = self.listen(np.zeros(0), settings)
        for seconds, level in UNDERPAINTING:
            music = AudioFeatures(heard.mel, 0.8, level, level, level, level, resting=False)
            for _ in range(round(seconds * 15)):
                self._paint(music, settings, 1 / 15)

    def rehearse_gestures(self, settings: Settings) -> None:
        """Paint a frame that has one, so that the driver compiles its shader."""
        music = Music(hits=(Hit(Drum.KICK, strength=1, pan=0, ago=0),))
        heard = AudioFeatures(self.listener.mel, loudness=1, resting=False, music=music)
        self._paint(heard, settings, 1 / 15)

    def _framed(self, settings: Settings) -> tuple[Field, Framing]:
        size, source, is_fitted = self.run.size, self._source, settings.framing == "fit"
        field = Field.fitted(size, source.aspect) if is_fitted else Field(0, 0, *size, self._aspect)
        focus = None if settings.focus == "auto" else settings.focus
        return field, source.framing(field.aspect, focus, widens=settings.framing == "fill")

    def _look(self, music: AudioFeatures, settings: Settings, seconds: float) -> None:
        """Move the zoom and the view on by one frame."""
        travel, style, (_, framing) = self.travel, STYLES[settings.style], self._framed(settings)
        if len(travel.view) and not framing.suits(travel.view):
            travel.restart()
            self.painted = np.zeros(0)
        is_auto, is_fitted = settings.zoom == "auto", settings.framing == "fit"
        may_roam = settings.view == "travel" and not (is_fitted or self._source.zooms_itself)
        # To hold the zoom on a detail is to stay on that detail.
        roams = may_roam and style.travels and (is_auto or settings.zoom == travel.level + 1 > 1)
        if roams or (is_auto and is_fitted and settings.view == "travel"):
            wanted = travel.level
        else:
            wanted = music.zoom_level if settings.zoom == "auto" else settings.zoom - 1
        if self.zoom < 0 or settings.glide_seconds == 0:
            self.zoom = float(wanted)
        else:
            stride = seconds / settings.glide_seconds
            self.zoom = min(max(float(wanted), self.zoom - stride), self.zoom + stride)

        speed = RESTING_TRAVEL * (not style.is_still_at_rest(settings)) if music.resting else 1
        speed *= is_auto and not self.change_left
        pace = Pace(
            seconds,
            settings.glide_seconds,
            speed,
            music.zoom_level,
            music.music if style.form(settings) else None,
        )
        if roams:
            travel.roam(framing, pace)
        else:
            travel.hold(framing.at_level(self.zoom), pace)

    def _paint(self, music: AudioFeatures, asked: Settings, seconds: float) -> None:
        source, style, settings = self._source, self.styles[asked.style], self.routed(asked)
        change_seconds = CUT_SECONDS if settings.transition == CUT else settings.change_seconds
        (field, framing), view = self._framed(settings), View.between(self.travel.view)
        before, self.painted = self.painted, self.travel.view
        is_moved = len(before) and style.travels and not np.array_equal(before, self.painted)
        frame = FrameContext(
            music,
            settings,
            seconds,
            field,
            source.maps,
            source.on_maps(view, self.zoom),
            self.zoom,
            np.random.default_rng([self.run.seed, self.frame]),
            framing.focus,
            settings.tint,
            change_seconds,
            self.change_left,
            source.on_maps(View.between(before), self.zoom) if is_moved else None,
            settings.transition,
            asked.tint,
        )
        source.textures.use()
        if self.change_left and not frame.is_cut:
            self._margins.spread(self.canvas, frame)
        else:
            self.canvas.clear_around(field)
        if frame.moved_from:
            self._carry.move(self.canvas, frame, self.frame)
        self.canvas.use(field.viewport)

        places = style.walk(frame)
        colours = source.colours_at(view, places, music.mel)
        style.draw(frame, np.minimum(colours * settings.tint, 1))
        self.frame += 1
        self.change_left = max(self.change_left - seconds / change_seconds, 0.0)
