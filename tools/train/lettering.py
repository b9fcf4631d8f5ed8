"""Made-up titles and flat graphics, whose lettering is known exactly."""

import string
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

# The letters of the fonts whose names hold these words. Any other has Latin ones.
SCRIPTS = {"Fallback": (0x4E00, 0x6000), "Arabic": (0x627, 0x63A), "Devanagari": (0x915, 0x939)}
SIZES = (7, 84)  # the height of a capital, in pixels

Random = np.random.Generator


def colour(random: Random) -> tuple[int, ...]:
    if random.random() < 0.45:
        return (int(random.choice([0, 0, 20, 235, 255, 255])),) * 3
    return tuple(random.integers(0, 256, 3).tolist())


def draw_shapes(image: Image.Image, random: Random) -> None:
    """Rings, bars and polygons, which a logo has and which are not letters."""
    pen, side = ImageDraw.Draw(image), image.width
    for _ in range(random.integers(1, 6)):
        centre, radius = random.uniform(0, side, 2), random.uniform(0.03, 0.45) * side
        fill, width = (
            (colour(random), 0) if random.random() < 0.6 else (None, random.integers(1, 9))
        )
        style = {"fill": fill, "outline": None if fill else colour(random), "width": int(width)}
        match random.integers(4):
            case 0:
                pen.circle(tuple(centre), radius, **style)  # type: ignore[arg-type]
            case 1:
                sides, turn = int(random.integers(3, 7)), float(random.choice([0, 30, 45]))
                pen.regular_polygon((*centre, radius), sides, turn, **style)  # type: ignore[arg-type]
            case 2:
                step, ink = random.uniform(-1, 1, 2) * random.uniform(4, 24), colour(random)
                for start in centre + np.arange(random.integers(1, 9))[:, None] * step:
                    end = start + radius * np.array([step[1], -step[0]]) / np.hypot(*step)
                    pen.line([*start, *end], ink, int(width) + 2)
            case _:
                pen.rectangle([*centre, *(centre + random.uniform(4, side, 2))], colour(random))


def draw_pattern(image: Image.Image, random: Random) -> None:
    """One shape many times over, in rows or strewn, as trees, windows and stars are drawn."""
    pen, ink, corners = ImageDraw.Draw(image), colour(random), random.choice([3, 3, 4, 5, 24])
    turns = 2 * np.pi * (np.arange(corners) + 0.5 * (corners == 4)) / corners
    radius, top = np.exp(random.uniform(*np.log([3, 26]))), random.uniform(0, image.height)
    outline = np.column_stack([np.sin(turns) * random.uniform(0.25, 1), -np.cos(turns)]) * radius
    untidiness = random.choice([0, 0.3, 1.5])
    for row in range(random.integers(1, 4)):
        for across in np.arange(0, image.width, radius * random.uniform(1.2, 3)):
            centre = random.normal((across, top + 2.4 * row * radius), untidiness * radius)
            shade = np.clip(ink + random.normal(0, 14 * untidiness, 3), 0, 255).astype(int)
            pen.polygon((centre + outline).ravel().tolist(), tuple(shade.tolist()))


def draw_title(image: Image.Image, fonts: Sequence[Path], random: Random) -> Image.Image:
    """Returns a picture that has the size of the letters wherever there is a line of them."""
    path, size = fonts[int(random.integers(len(fonts)))], np.exp(random.uniform(*np.log(SIZES)))
    ink, sizes = Image.new("L", image.size), Image.new("L", image.size)
    top = random.uniform(-0.2 * size, image.height - size)
    for _ in range(random.integers(1, 4)):
        font, text = _font(path, round(1.4 * size)), _words(path, random)
        left = (
            random.uniform(-0.5, 0.5) * font.getlength(text) + random.uniform(0.1, 0.6) * ink.width
        )
        left -= font.getlength(text) / 3
        pen = ImageDraw.Draw(ink)
        pen.text((left, top), text, 255, font, "lt")
        box = np.add(pen.textbbox((left, top), text, font, "lt"), [-2, -2, 2, 2])
        ImageDraw.Draw(sizes).rectangle(box.tolist(), round(size))
        top, size = top + size * random.uniform(1.4, 2.2), max(size * random.uniform(0.4, 1), 7)
    if random.random() < 0.2:
        turn = random.normal(0, 10) if random.random() < 0.85 else 90
        ink, sizes = ink.rotate(turn, Image.Resampling.BILINEAR), sizes.rotate(turn)
    under = np.asarray(image.convert("L"))[np.asarray(ink) > 0]
    paint = colour(random)
    while len(under) and abs(np.dot(paint, [0.3, 0.59, 0.11]) - under.mean()) < 55:
        paint = colour(random)
    if random.random() < 0.2:
        image.paste(colour(random), (2, 2), ink)  # a shadow
    image.paste(paint, mask=ink)
    return sizes


@lru_cache(maxsize=256)
def _font(path: Path, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)


def _words(font: Path, random: Random) -> str:
    codes = next((span for name, span in SCRIPTS.items() if name in font.name), None)
    letters = [*map(chr, range(*codes))] if codes else [*string.ascii_lowercase, *"aeeiou12"]
    lengths = random.integers(3, 9, random.integers(1, 4))
    text = " ".join(
        "".join(letters[n] for n in random.integers(len(letters), size=k)) for k in lengths
    )
    text = " ".join(text) if random.random() < 0.08 else text
    return [text.upper(), text.upper(), text.title(), text][random.integers(4)]
