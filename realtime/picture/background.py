"""What lies behind a picture that has transparency."""

import numpy as np
from PIL import Image, ImageColor, ImageFilter

from ..errors import LandscapeError

Colour = tuple[int, int, int]

CHOICES = ((255, 255, 255), (0, 0, 0), (128, 128, 128))  # the first that will do is taken
LEAST_CONTRAST = 56  # levels, in the channel that differs most
MOST_LOST = 0.1  # of the outline
JUDGED_SIDE = 512


def colour_of(name: str | None) -> Colour | None:
    if name is None or str(name).strip().lower() == "auto":
        return None
    try:
        red, green, blue, *_ = ImageColor.getrgb(str(name).strip())
    except ValueError:
        raise LandscapeError(
            f'The background cannot be {name!r}. Write it like black or "#203040".'
        ) from None
    return red, green, blue


def flattened(image: Image.Image, alpha: Image.Image, background: Colour | None) -> Image.Image:
    flat = Image.new("RGB", image.size, background or _contrasting(image, alpha))
    flat.paste(image, mask=alpha)
    return flat


def _contrasting(image: Image.Image, alpha: Image.Image) -> Colour:
    """Judged by the outline, since white within a shape is not lost on white."""
    small = Image.merge("RGBA", [*image.split(), alpha])
    small.thumbnail((JUDGED_SIDE, JUDGED_SIDE), Image.Resampling.BOX)
    pixels = np.asarray(small).astype(int)
    least_near = np.asarray(small.getchannel("A").filter(ImageFilter.MinFilter(3)))
    weights = pixels[..., 3] * (least_near < (pixels[..., 3].min() + pixels[..., 3].max()) / 2)
    lost = [
        weights[np.abs(pixels[..., :3] - colour).max(axis=2) < LEAST_CONTRAST].sum()
        for colour in CHOICES
    ]
    enough = max(MOST_LOST * weights.sum(), min(lost))
    return next(colour for colour, share in zip(CHOICES, lost, strict=True) if share <= enough)
