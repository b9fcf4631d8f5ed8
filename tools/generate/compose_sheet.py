"""Write the sheet of examples in docs/composing.md: python -m tools.generate.compose_sheet"""

from collections import deque
from itertools import islice
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from inner_landscapes import Painter, Piece, Run, load_piece
from inner_landscapes.analysis.mel import RATE
from inner_landscapes.compose.own_input import OwnSong
from inner_landscapes.compose.roll import FOOT, INK, PAPER, ROW, piano_roll
from inner_landscapes.compose.sources import picture_of
from inner_landscapes.compose.synesthete.images import image_of, mosaic
from inner_landscapes.compose.synesthete.lines import fragments_of
from inner_landscapes.compose.synesthete.morph import FPS, MELODIES, Morph
from inner_landscapes.compose.synesthete.networks import Synesthete
from inner_landscapes.compose.synesthete.picture_composer import PictureComposer
from inner_landscapes.compose.synesthete.verses import Verses
from inner_landscapes.compose.synth import Synth

SHEET = Path(__file__).parents[2] / "docs/images/composing.jpg"
PIECES = "joy", "calm", "anxiety", "nostalgia", "grief"
CELL, GAP, HEAD = 176, 4, 22
COLUMNS = {
    0: "In the hush",
    1: "At the climax",
    2: "The first verse",
    7: "From its theme",
    8: "From all of it",
}


def painted(piece: Piece, verse_seconds: float) -> list[Image.Image]:
    sound = np.concatenate(list(OwnSong(piece, Synth(), 0, 0, verse_seconds).mono()))
    hush, climax = (round(share * verse_seconds * RATE) for share in (0.2, 0.66))
    with Painter(piece, Run((4 * CELL, 4 * CELL))) as painter:
        frames = [deque(painter.feed(part), 1)[0] for part in (sound[:hush], sound[hush:climax])]
    return [Image.fromarray(frame).convert("RGB") for frame in frames]


def main() -> None:
    networks, step = Synesthete.trained(), CELL + GAP
    sheet = Image.new("RGB", (MELODIES * step - GAP, 2 * HEAD + 6 * step - GAP), PAPER)
    pen, hushes = ImageDraw.Draw(sheet), []

    def put(image: Image.Image, column: int, top: int, cells: int = 1) -> None:
        size = cells * step - GAP, CELL
        sheet.paste(image.resize(size, Image.Resampling.LANCZOS), (column * step, top))

    for column, title in COLUMNS.items():
        pen.text((column * step + GAP, 3), title, INK, font_size=14)
    for row, piece in enumerate(map(load_piece, PIECES)):
        music, top = PictureComposer(networks, picture_of(piece), 0), HEAD + row * step
        hush, climax = painted(piece, music.verse_seconds)
        roll = piano_roll(music.verse(0), 8)
        tiles = networks.paint(fragments_of(Verses(networks, picture_of(piece), 0).verse(0)[0]))
        hushes.append(hush)
        put(hush, 0, top)
        put(climax, 1, top)
        put(
            roll.crop((28, roll.height - FOOT - 42 * ROW, roll.width, roll.height - FOOT)),
            2,
            top,
            5,
        )
        put(image_of(tiles[0], (CELL, CELL)), 7, top)
        put(image_of(mosaic(tiles), (CELL, CELL)), 8, top)
    top = HEAD + len(PIECES) * step
    pen.text(
        (GAP, top + 1), "A morph between two of those frames, at each melody", INK, font_size=14
    )
    frames = Morph(networks, hushes[2], hushes[4]).frames((CELL, CELL))
    for column, frame in enumerate(islice(frames, 2 * FPS, None, 4 * FPS)):
        put(Image.fromarray(frame[..., :3]), column, top + HEAD)
    sheet.save(SHEET, quality=88)


if __name__ == "__main__":
    main()
