"""The contact sheet that shows what training learned."""

import numpy as np
from PIL import Image, ImageDraw

from ..analysis.profile import StudiedSong
from ..picture.view import View, pixel_centres, size_for
from ..support.arrays import Floats
from .checkpoint import Checkpoint
from .model import colours_at
from .targets import Targets, psnr_db

TILE_AREA = 300**2
CAPTION = 26
CURVE = 150
LEAST_WIDTH = 200
PAPER, INK, LINE = "#16161a", "#e8e4da", "#f0b848"


def contact_sheet(
    checkpoint: Checkpoint, image: Image.Image, song: StudiedSong
) -> tuple[Image.Image, float]:
    """Targets beside predictions at each zoom level, quiet and loud; and their mean PSNR."""
    header = checkpoint.header
    targets = Targets(image, header, checkpoint.profile.typical_mel)
    width, height = size_for(TILE_AREA, float(np.clip(header.picture_aspect, 1 / 8, 8)))
    column, row = max(width, LEAST_WIDTH) + 4, height + CAPTION
    sheet = Image.new("RGB", (4 * column, 3 * row + CAPTION + CURVE), PAPER)
    pen = ImageDraw.Draw(sheet)
    scores = []
    for level, crop in enumerate(header.crops):
        points, mels = pixel_centres(width, height), song.mels
        if header.recipe == "grid":
            points = View.around(header.focus, crop, crop).to_picture(points)
        elif (song.zoom_levels == level).any():
            mels = mels[song.zoom_levels == level]
        by_loudness = mels[np.argsort(mels.mean(axis=1))]
        for index, (name, share) in enumerate([("quiet", 0.1), ("loud", 0.95)]):
            mel = by_loudness[int(share * len(mels))]
            target = targets.colours_at(points, mel, level)
            predicted = colours_at(checkpoint.network, points, mel)
            scores.append(psnr_db(predicted, target))
            captions = f"zoom {level + 1}, {name}: target", f"prediction, {scores[-1]:.1f} dB"
            for side, colours in enumerate([target, predicted]):
                left, top = (2 * index + side) * column, level * row
                pen.text((left + 4, top + 6), captions[side], INK, font_size=14)
                tile = Image.fromarray((colours * 255).round().astype(np.uint8))
                sheet.paste(tile, (left, top + CAPTION))
    _draw_losses(pen, checkpoint.losses, 3 * row, sheet.width)
    return sheet, float(np.mean(scores))


def _draw_losses(pen: ImageDraw.ImageDraw, losses: Floats, top: int, width: int) -> None:
    caption = f"loss, log scale: {losses[0]:.4f} to {losses[-1]:.4f} in {len(losses)} steps"
    pen.text((4, top + 6), caption, INK, font_size=14)
    logs = np.log(losses + 1e-9)
    down = top + CAPTION + (CURVE - 8) * (logs.max() - logs) / (np.ptp(logs) + 1e-9)
    across = np.linspace(4, width - 4, len(losses))
    pen.line(list(zip(across.tolist(), down.tolist(), strict=True)), LINE, width=2)
