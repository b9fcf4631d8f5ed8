"""Pictures of the kinds that users bring, made from the bundled paintings and Pillow's own font."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from inner_landscapes import load_piece
from inner_landscapes.network.draft import draft
from inner_landscapes.network.model import colours_at
from inner_landscapes.picture.view import pixel_centres, size_for
from inner_landscapes.pieces.piece import Piece
from inner_landscapes.settings import Settings

MONA_LISAS_FACE = np.array([0.37, 0.16, 0.58, 0.33])


def painting(name: str) -> Image.Image:
    checkpoint = load_piece(name).checkpoint
    places = pixel_centres(*size_for(400**2, checkpoint.header.picture_aspect))
    colours = colours_at(checkpoint.network, places, checkpoint.profile.typical_mel)
    return Image.fromarray((colours * 255).astype(np.uint8))


def titled(
    image: Image.Image, text: str = "NIGHT BUS", down: float = 0.14
) -> tuple[Image.Image, np.ndarray]:
    """A copy, and the edges of its title in shares."""
    pen = ImageDraw.Draw(image := image.copy())
    where, font = (image.width / 2, image.height * down), ImageFont.load_default(image.height / 7)
    pen.text(where, text, "white", font, "mm")
    return image, np.divide(pen.textbbox(where, text, font, "mm"), image.size * 2)


def drafted(image: Image.Image, **settings: object) -> Piece:
    return Piece("draft", draft(image, "a digest"), Settings().changed(settings))
