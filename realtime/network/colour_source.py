"""Where the painting gets its colours and its maps: all that the engine knows of a picture."""

import moderngl
import numpy as np

from ..paint.map_textures import MapTextures
from ..picture.view import Pair, View
from ..support.arrays import Floats
from .checkpoint import Checkpoint
from .model import colours_at


class ColourSource:
    def __init__(self, gl: moderngl.Context, checkpoint: Checkpoint) -> None:
        self._header, self._network = checkpoint.header, checkpoint.network
        self.aspect = checkpoint.header.picture_aspect
        maps = checkpoint.maps
        self.maps = MapTextures(gl, maps.regions, maps.flow, checkpoint.small_picture)

    def frame(self, aspect: float, focus: Pair, zoom: float) -> View:
        """Choose the part of the picture that fills a field of this shape, at a zoom of 0 to 2."""
        header, (level, part) = self._header, divmod(zoom, 1)
        crop = float(np.interp(level + part * part * (3 - 2 * part), range(3), header.crops))
        # A classic network zooms by itself, so only the maps need the crop.
        is_grid = header.recipe == "grid"
        self._view = view = View.filling(aspect, self.aspect, focus, crop if is_grid else 1)
        return view if is_grid else view.within(View.around(header.focus, crop, crop))

    def colours_at(self, places: Floats, mel: Floats) -> Floats:
        """[n, 3] for places [n, 2], in shares of the field that was last framed."""
        return colours_at(self._network, self._view.to_picture(places), mel)
