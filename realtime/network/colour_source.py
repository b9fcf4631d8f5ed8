"""Where the painting gets its colours and its maps: all that the engine knows of a picture."""

from functools import lru_cache, partial

import moderngl
import numpy as np

from ..paint.map_textures import Guide, MapTextures
from ..picture.framing import Framing, Shape, eased
from ..picture.surround import Surround
from ..picture.view import Pair, View
from ..support.arrays import Floats
from .checkpoint import Checkpoint
from .model import colours_at

CLOSEST = (0.42, 0.6)  # the least scale of a view of a large picture, and of a small one
CRISP_CELLS = 330**2  # of the finest grid, that a close view should still hold


class ColourSource:
    def __init__(self, gl: moderngl.Context, checkpoint: Checkpoint) -> None:
        self._header, self._network = checkpoint.header, checkpoint.network
        self.aspect, self.maps = checkpoint.header.picture_aspect, checkpoint.picture_maps
        self.textures = MapTextures(gl, self.maps)
        # A classic network zooms by itself, so only the maps need the crop.
        self.zooms_itself = self._header.recipe == "classic"
        usual = partial(colours_at, self._network, mel=checkpoint.profile.typical_mel)
        near_care = self.maps.guides[..., Guide.NEAR_CARE]
        self._surround = Surround(self.aspect, near_care, checkpoint.findings.interest, usual)
        framing = partial(Framing, checkpoint.findings, self.maps.colours, self.aspect)
        self._framing = lru_cache(maxsize=1)(framing)
        cells = max((height * width for _, height, width in self._header.shape.grids), default=1)
        self._closest = float(np.clip(np.sqrt(CRISP_CELLS / cells), *CLOSEST))

    def framing(self, aspect: float, focus: Pair | None, *, widens: bool) -> Framing:
        crops = (1.0, 1.0, 1.0) if self.zooms_itself else self._header.crops
        return self._framing(Shape(aspect, focus, widens, crops, self._closest))

    def on_maps(self, view: View, zoom: float) -> View:
        """The part of the maps that a view shows, at a zoom of 0 to 2."""
        if not self.zooms_itself:
            return view
        crop = float(np.interp(zoom // 1 + eased(zoom % 1), range(3), self._header.crops))
        return view.within(View.around(self._header.focus, crop, crop))

    def colours_at(self, view: View, places: Floats, mel: Floats) -> Floats:
        """[n, 3] for places [n, 2], in shares of the view."""
        ask, points = partial(colours_at, self._network, mel=mel), view.to_picture(places)
        outside = np.maximum(-view.edges[:2], view.edges[2:] - 1)
        if outside.max() < 1e-3:
            return ask(points)
        return self._surround.colours_at(points, int(outside.argmax()), ask)
