"""A picture made from a seed, and ways to paint and to compare frames."""

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from inner_landscapes import Painter, Run, Settings
from inner_landscapes.analysis.listener import Listener
from inner_landscapes.analysis.mel import HOP
from inner_landscapes.paint.canvas import Field
from inner_landscapes.paint.frame_context import FrameContext
from inner_landscapes.paint.map_textures import PictureMaps
from inner_landscapes.picture.view import View

SMALL = Run(size=(256, 256))


def landscape(size=(480, 360)):
    """Graded sky and ground, a round sun in the middle, and trees."""
    width, height = size
    down = np.linspace(0, 1, height)[:, None, None]
    sky = np.where(down < 0.65, [40, 90, 190] + down * [200, 150, 40], [150, 150, 40] - down * 30)
    image = Image.fromarray(np.broadcast_to(sky, (height, width, 3)).astype(np.uint8))
    pen = ImageDraw.Draw(image)
    random = np.random.default_rng(2)
    for x, y in random.uniform((0, 0.7 * height), size, (30, 2)):
        shade = tuple(random.integers((10, 40, 10), (60, 110, 60)).tolist())
        pen.polygon([(x - 12, y), (x + 12, y), (x, y - 45)], shade)
    pen.circle((width / 2, height / 2), min(size) / 8, (250, 60, 30))
    return image.filter(ImageFilter.GaussianBlur(1))


def listen(profile, sound, settings=None):
    listener, settings = Listener(profile), settings or Settings()
    return [listener.hear(sound[at : at + HOP], settings) for at in range(0, len(sound), HOP)]


def paint(piece, sound, run=SMALL):
    with Painter(piece, run) as painter:
        return np.array(list(painter.feed(sound)))


def difference(one, other):
    return np.abs(one.astype(float) - other).mean()


def motion(frames):
    return np.array([difference(*pair) for pair in zip(frames[1:], frames[:-1], strict=True)])


def frame_context(music, settings, seconds=1 / 30, zoom=0):
    """Of the whole of a plain picture, on a square canvas of 1080."""
    field, maps = Field(0, 0, 1080, 1080, 1), plain_maps()
    common = (0.5, 0.5), settings.tint, settings.change_seconds
    random = np.random.default_rng(0)
    return FrameContext(
        music, settings, seconds, field, maps, View(0, 0, 1, 1), zoom, random, *common
    )


def plain_maps():
    four, three = (np.zeros((2, 2, channels), np.uint8) for channels in (4, 3))
    return PictureMaps(four, four, three, three, four, [])
