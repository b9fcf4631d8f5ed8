"""The brush style's settings."""

from pydantic import BaseModel

from ....support.fields import Factor, Scale, Share, setting
from ...frame_context import FrameContext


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
    care: bool = setting(True, "Brush: paint faces, lettering and masked parts finely.")


BrushFrame = FrameContext[BrushSettings]
