"""Paint the pictures in docs/images, to the demo track.

Run it as `python -m tools.generate.pictures` after any change to the look.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from inner_landscapes import Painter, Piece, Run, listen, load_piece
from inner_landscapes.audio.file import DEMO_TRACK, SoundFile
from inner_landscapes.pieces.looks import look_files, read_look
from tests.harness.pictures import drafted, painting, titled

IMAGES = Path(__file__).parents[2] / "docs/images"
PIECES = ("joy", "calm", "anxiety", "nostalgia", "grief")
HUSH, BUILD, CLIMAX = 220, 490, 905  # frames of the demo track
ANIMATION = range(525, 675, 2)  # two bars of its beat
BAR = range(603, 657, 9)  # an eighth note apart
TILE, GAP = 360, 6


def frames_of(piece: Piece, numbers: Sequence[int], size: tuple[int, int]) -> list[Image.Image]:
    run = Run(size)
    sound = np.concatenate(list(SoundFile(DEMO_TRACK).mono()))[: run.samples_by(max(numbers) + 1)]
    with Painter(piece, run) as painter:
        painted = enumerate(painter.feed(sound))
        return [Image.fromarray(frame) for number, frame in painted if number in numbers]


def sheet(columns: Sequence[Sequence[Image.Image]]) -> Image.Image:
    pitch = TILE + GAP
    whole = Image.new("RGB", (len(columns) * pitch - GAP, len(columns[0]) * pitch - GAP))
    for across, column in enumerate(columns):
        for down, frame in enumerate(column):
            tile = frame.resize((TILE, TILE), Image.Resampling.LANCZOS)
            whole.paste(tile, (across * pitch, down * pitch))
    return whole


def grid(frames: Sequence[Image.Image]) -> Image.Image:
    """Two rows of three."""
    tiles = [np.asarray(ImageOps.expand(frame, GAP // 2)) for frame in frames]
    return Image.fromarray(np.vstack([np.hstack(tiles[:3]), np.hstack(tiles[3:])]))


def cover() -> Piece:
    return drafted(titled(ImageOps.fit(painting("grief"), (800, 800)), "NIGHT RIVER")[0])


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    pieces = [load_piece(name) for name in PIECES]
    wide = pieces[0].changed(zoom=1)
    frames_of(wide.changed(focus=(0.66, 0.46)), [BUILD], (1600, 1000))[0].save(
        IMAGES / "joy.jpg", quality=80
    )

    both = [frames_of(piece, [HUSH, CLIMAX], (1080, 1080)) for piece in pieces]
    sheet(both).save(IMAGES / "pieces.jpg", quality=84)

    shapes = [(768, 432), (243, 432), (432, 432)]
    rows = [
        [frames_of(p.changed(zoom=1), [CLIMAX], s)[0] for s in shapes] for p in (pieces[3], cover())
    ]
    framed = np.vstack(
        [np.hstack([np.asarray(ImageOps.expand(f, GAP // 2)) for f in row]) for row in rows]
    )
    Image.fromarray(framed).save(IMAGES / "framing.jpg", quality=84)

    view = wide.settings.model_dump(include={"focus", "zoom", "tint"})
    characters = [wide.changed(**piece.settings.model_dump() | view) for piece in pieces]
    painted = [frames_of(piece, [CLIMAX], (1080, 1080))[0] for piece in characters]
    with_crops = [[frame, frame.crop((300, 480, 300 + TILE, 480 + TILE))] for frame in painted]
    sheet(with_crops).save(IMAGES / "characters.jpg", quality=84)

    still = pieces[4].changed(zoom=1, form=0, hand="bold")
    grid(frames_of(still, BAR, (512, 288))).save(IMAGES / "gestures.jpg", quality=84)
    looks = [wide.changed(read_look(path).changes) for path in look_files().values()]
    grid([frames_of(p, [BAR[2]], (512, 288))[0] for p in looks]).save(
        IMAGES / "looks.jpg", quality=84
    )
    listen(DEMO_TRACK, sheet_path := IMAGES / "listen.png", force=True)
    Image.open(sheet_path).quantize(64).save(sheet_path)

    first, *rest = frames_of(wide, ANIMATION, (480, 270))
    first.save(IMAGES / "beat.webp", save_all=True, append_images=rest, duration=67, quality=45)


if __name__ == "__main__":
    main()
