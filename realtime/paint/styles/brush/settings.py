"""The brush style's settings."""

from typing import Any, Literal

from pydantic import BaseModel

from ....support.fields import Factor, Scale, Share, setting
from ...frame_context import FrameContext
from .hands import HANDS

_HandName: Any = Literal[*HANDS]


class BrushSettings(BaseModel):
    energy: Factor = setting(1.0, "Brush: how much paint the music lays.")
    burst: Factor = setting(1.0, "Brush: how much more an onset lays.")
    idle: Share = setting(0.25, "Brush: how many brushes drift in silence. 0 is perfectly still.")
    width: Scale = setting(1.0, "Brush: width of strokes.")
    length: Scale = setting(1.0, "Brush: length of strokes.")
    speed: Scale = setting(1.0, "Brush: how fast a stroke grows.")
    wander: Factor = setting(1.0, "Brush: how far loud music turns strokes off the flow.")
    curl: Factor = setting(0.0, "Brush: bends strokes into arcs and commas.")
    jag: Factor = setting(0.0, "Brush: breaks strokes into zigzags.")
    fall: Share = setting(0.0, "Brush: pulls strokes down the canvas.")
    opacity: float = setting(1.0, "Brush: 1 is solid paint, less is a glaze.", ge=0.1, le=1)
    softness: Share = setting(0.0, "Brush: feathers the edges of strokes.")
    relief: Factor = setting(1.0, "Brush: how thick the lit paint stands.")
    broken_colour: Factor = setting(1.0, "Brush: how far a stroke strays from the true colour.")
    gestures: Factor = setting(1.0, "Brush: the size of the marks that drums and notes lay.")
    kick: Factor = setting(1.0, "Brush: the size of the kick's mark.")
    snare: Factor = setting(1.0, "Brush: the size of the snare's mark.")
    hat: Factor = setting(1.0, "Brush: the size of the hats' marks.")
    tune: Factor = setting(1.0, "Brush: the size of the brush that follows the tune.")
    hand: _HandName = setting("bold", "Brush: the shapes of those marks.")
    linger: Scale = setting(1.0, "Brush: how long they stay before the picture mends.")
    all_over: Share = setting(0.27, "Brush: how much is repainted everywhere, while drums play.")
    harmony: Factor = setting(1.0, "Brush: how far chords turn the light.")
    form: Share = setting(1.0, "Brush: how far builds, drops and bars move the paint and the view.")
    care: bool = setting(True, "Brush: paint faces, lettering and masked parts finely.")


BrushFrame = FrameContext[BrushSettings]
