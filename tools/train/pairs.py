"""What the translators learn from: the map's pairs, and then tiles of paintings."""

import torch
from torch import Tensor
from torch.nn.functional import avg_pool2d, mse_loss, normalize

from inner_landscapes.compose.melody import REST
from inner_landscapes.compose.synesthete.images import SIDE
from inner_landscapes.compose.synesthete.lines import (
    LENGTH,
    LOWEST,
    contour_of,
    height_of,
    home_of,
    sounding,
)
from inner_landscapes.compose.synesthete.melody_vae import SHAPE, coded
from inner_landscapes.compose.synesthete.networks import Synesthete
from tools.train import paintings
from tools.train.note_colours import lines_of, pictures_of

BATCH, MAP_BATCH = 1024, 256
LEAST_NOTES, LEAST_PITCHES, LEAST_SOUNDING = 7, 4, 13  # in two bars that count as a tune
RHYTHM_WEIGHT, PLACE_WEIGHT, SPREAD_WEIGHT, RETURN_WEIGHT = 0.5, 2.0, 20.0, 10.0
NOISE = 0.6
MAP_WEIGHT = 0.1  # of the map's pairs, once there are tiles too
SLICES = 128

Pairs = tuple[Tensor, Tensor]  # pictures' codes and melodies' codes


def map_pairs(networks: Synesthete, lines: Tensor) -> Pairs:
    pictures = [networks.pictures.encode(pictures_of(part)) for part in torch.split(lines, BATCH)]
    return torch.cat(pictures), networks.melodies.encode(lines)


def tunes_among(lines: Tensor) -> Tensor:
    pitches = sounding(lines)
    different = ((pitches.sort().values.diff() > 0).sum(1) + (pitches > REST).all(1)).long()
    is_busy = ((lines > REST).sum(1) >= LEAST_NOTES) & ((pitches > REST).sum(1) >= LEAST_SOUNDING)
    return lines[is_busy & (different >= LEAST_PITCHES)]


def tile_pairs(networks: Synesthete, pictures: Tensor, tunes: Tensor, count: int) -> Pairs:
    """A tile's melody has the home and height that the map reads, and the shape of a real tune.

    The map's own reading of a painting is a drone with leaps of an octave. The tune is the one
    that best rises where the tile grows lighter, and strikes notes where it changes.
    """
    torch.manual_seed(0)
    outlines = _outlines(contour_of(tunes), tunes > REST)
    shapes = networks.melodies.encode(tunes)[:, :SHAPE]
    seen, heard = [], []
    for _ in range(0, count, BATCH):
        tiles = paintings.tiles(pictures, BATCH)
        rows = tiles.amax(1).reshape(BATCH, LENGTH, -1, SIDE).mean(2)  # [tiles, beats, across]
        changes = rows.diff(dim=1, prepend=rows[:, 1:2]).abs().mean(2)
        nearest = (_outlines(rows.mean(2), changes) @ outlines.T).argmax(1)
        read = sounding(lines_of(tiles))
        seen.append(networks.pictures.encode(tiles))
        heard.append(coded(shapes[nearest], height_of(read.clamp(min=LOWEST)), home_of(read)))
    return torch.cat(seen), torch.cat(heard)


def sung_pairs(networks: Synesthete, seen: Tensor) -> Pairs:
    """Each tile with the notes that the translator makes of it, so that the way back is learned."""
    sung = (
        networks.sing(networks.translators.to_melody(part)) for part in torch.split(seen, BATCH)
    )
    return seen, torch.cat([networks.melodies.encode(lines) for lines in sung])


def shuffled(pairs: Pairs) -> Pairs:
    return pairs[0], pairs[1][torch.randperm(len(pairs[1]))]


def map_losses(networks: Synesthete, pairs: Pairs) -> dict[str, Tensor]:
    seen, heard = _batch(pairs, MAP_BATCH)
    return {
        "map's melodies": mse_loss(networks.translators.to_melody(seen), heard),
        "map's pictures": mse_loss(networks.translators.to_picture(heard), seen),
    }


def metric_of(networks: Synesthete, seen: Tensor) -> Tensor:
    """A matrix that turns a change of a picture's code into about as large a change of pixels."""
    codes = seen[: 8 * BATCH] - seen[: 8 * BATCH].mean(0)
    small = [
        avg_pool2d(networks.pictures.decode(c), 4) for c in torch.split(seen[: 8 * BATCH], BATCH)
    ]
    pixels = torch.cat(small).flatten(1)
    slopes = torch.linalg.lstsq(codes, pixels - pixels.mean(0)).solution
    metric: Tensor = torch.linalg.qr(slopes.T).R.T
    return metric / (codes @ metric).std()


def hearing_losses(
    networks: Synesthete, pairs: Pairs, tunes: Tensor, back: Tensor, metric: Tensor
) -> dict[str, Tensor]:
    """By its errors alone a translator would learn the average tune, which is hardly one.

    So its shapes must also be spread along any direction as those of real `tunes` are, and lead
    `back` to a picture through as much noise as being sung would add.
    """
    seen, heard, wanted = _batch((*pairs, back), BATCH)
    codes = networks.translators.to_melody(seen)
    directions = normalize(torch.randn(SHAPE, SLICES, device=codes.device), dim=0)
    real = tunes[torch.randint(len(tunes), [BATCH])]
    ours, theirs = ((part[:, :SHAPE] @ directions).sort(0).values for part in (codes, real))
    returned = networks.translators.to_picture(codes + NOISE * torch.randn_like(codes))
    return {
        "shapes": mse_loss(codes[:, :SHAPE], heard[:, :SHAPE]),
        "places": PLACE_WEIGHT * mse_loss(codes[:, SHAPE:], heard[:, SHAPE:]),
        "spread": SPREAD_WEIGHT * mse_loss(ours, theirs),
        "return": RETURN_WEIGHT * mse_loss(returned @ metric, wanted @ metric),
    }


def painting_losses(
    networks: Synesthete, pairs: Pairs, of_map: Pairs, metric: Tensor
) -> dict[str, Tensor]:
    def error(seen: Tensor, heard: Tensor) -> Tensor:
        return mse_loss(networks.translators.to_picture(heard) @ metric, seen @ metric)

    tiles, stripes = error(*_batch(pairs, BATCH)), error(*_batch(of_map, MAP_BATCH))
    return {"tiles": tiles, "map's pictures": MAP_WEIGHT * stripes}


def _outlines(heights: Tensor, strikes: Tensor) -> Tensor:
    contour, rhythm = (normalize(p - p.mean(1, True), eps=1e-3) for p in (heights, 1.0 * strikes))
    return torch.cat([contour, RHYTHM_WEIGHT**0.5 * rhythm], 1)


def _batch(columns: tuple[Tensor, ...], count: int) -> list[Tensor]:
    chosen = torch.randint(len(columns[0]), [count])
    return [column[chosen] for column in columns]
