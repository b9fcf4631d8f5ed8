"""What the walkers know of the picture: its edges, open regions, detail and flow."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image, ImageFilter
from torch import Tensor
from torch.nn.functional import avg_pool2d, normalize, pad

from ..paint.map_textures import PictureMaps
from ..picture.care import care_map, cared_for
from ..picture.subjects import Findings
from ..picture.view import size_for
from ..support.arrays import Pixels

MAP_AREA = 224**2
OPEN_SHARE = 0.6  # of the picture, by edge strength
BASE_WEIGHT = 0.5
CARE_SPREAD = 2.5  # in cells of twice the side of the maps'
SHARP_EDGE = 16  # levels to a pixel


@dataclass(frozen=True)
class Maps:
    """Small pictures that cover the whole picture, with 0..1 stored as 0..255."""

    regions: Pixels  # [height, width, 4]: openness at each zoom level, then detail
    flow: Pixels  # [height, width, 4]: cosine and sine of twice the angle, fine then broad


def make_maps(image: Image.Image, crops: tuple[float, ...]) -> Maps:
    large = as_tensor(image, 4 * MAP_AREA)
    small = avg_pool2d(large, 2)
    grey = large.mean(1, keepdim=True)
    regions = [_openness(grey, crop) for crop in crops]
    tensor = avg_pool2d(_structure_tensor(large), 2)
    flow = torch.cat([_flow(tensor, 1.0), _flow(tensor, 4.0)], 1)
    return Maps(_pixels(torch.cat([*regions, _detail(small)], 1)), _pixels(flow / 2 + 0.5))


def picture_maps(maps: Maps, colours: Pixels, findings: Findings, aspect: float) -> PictureMaps:
    """All that the painter steers by. `colours` is the picture at twice the size of the maps."""
    image = Image.fromarray(colours)
    care = care_map(findings, aspect, image.size)
    spread = Image.fromarray(care).reduce(4).filter(ImageFilter.GaussianBlur(CARE_SPREAD))
    near_care = spread.point(lambda level: 2 * level).resize(image.size, Image.Resampling.BILINEAR)
    slope = np.hypot(*np.gradient(np.asarray(image.convert("L"), np.float32)))
    steep = Image.fromarray((slope * 255 / SHARP_EDGE).clip(max=255).astype(np.uint8))
    detail = maps.regions[..., 3].repeat(2, axis=0).repeat(2, axis=1)
    edges = np.asarray(steep.filter(ImageFilter.BoxBlur(1)))
    guides = np.dstack([detail, care, np.asarray(near_care), edges])
    small, subjects = np.asarray(image.reduce(2)), cared_for(findings, aspect)
    return PictureMaps(maps.regions, maps.flow, small, colours, guides, subjects)


def edge_weights(picture: Tensor) -> Tensor:
    """The loss's weights [1, 1, height, width]: a base plus edge strength, with a mean of 1."""
    weights = BASE_WEIGHT + _scaled(_edges(picture), 0.98)
    return weights / weights.mean()


def _openness(picture: Tensor, crop: float) -> Tensor:
    """The low-edge regions, blurred, at the scale at which this zoom level sees them."""
    edges = avg_pool2d(blur(_edges(blur(picture, 1.5 * crop)), 3 * crop), 2)
    return blur((edges <= float(np.quantile(edges.numpy(), OPEN_SHARE))).float(), 2.5 * crop)


def _detail(picture: Tensor) -> Tensor:
    """Marks the size of an eye or a distant figure. A long edge counts for less than a corner."""
    tensor = blur(_structure_tensor(blur(picture.sqrt(), 0.9)), 1.8)
    strength, directed = tensor[:, :1], torch.hypot(tensor[:, 1:2], tensor[:, 2:])
    return _scaled((strength - 0.8 * directed).clamp(min=0).sqrt(), 0.97)


def _structure_tensor(picture: Tensor) -> Tensor:
    """[1, 3, height, width]: the trace, then the tangent as a vector at twice its angle."""
    dx, dy = _gradients(picture)
    parts = [dx * dx + dy * dy, dy * dy - dx * dx, -2 * dx * dy]
    return torch.cat([part.sum(1, keepdim=True) for part in parts], 1)


def _flow(tensor: Tensor, sigma: float) -> Tensor:
    # By amplitude, not power, so that one hard edge does not steer all the texture near it.
    tangent = tensor[:, 1:] / (tensor[:, :1].sqrt() + 0.01)
    level = tangent.new_tensor([1e-5, 0]).view(1, 2, 1, 1)
    # Where the picture is flat, the flow comes from further off, and at last is level.
    return normalize(blur(tangent, sigma) + 0.5 * blur(tangent, 4 * sigma) + level, dim=1)


def _edges(picture: Tensor) -> Tensor:
    return torch.hypot(*_gradients(picture.mean(1, keepdim=True)))


def _gradients(picture: Tensor) -> tuple[Tensor, Tensor]:
    padded = pad(blur(picture, 0.7), (1, 1, 1, 1), mode="replicate")
    across = padded[..., 1:-1, 2:] - padded[..., 1:-1, :-2]
    return across, padded[..., 2:, 1:-1] - padded[..., :-2, 1:-1]


def blur(image: Tensor, sigma: float) -> Tensor:
    """In NumPy, which does this ten times as fast as a convolution of so few channels."""
    reach = int(3 * sigma) + 1
    bell = torch.softmax(-0.5 * (torch.arange(-reach, reach + 1) / sigma) ** 2, 0).numpy()
    values = pad(image.contiguous(), (reach,) * 4, mode="replicate").numpy()
    for axis in (2, 3):
        values = np.einsum("...k,k", sliding_window_view(values, len(bell), axis), bell, order="C")
    return torch.from_numpy(values)


def _scaled(values: Tensor, quantile: float) -> Tensor:
    return (values / (float(np.quantile(values.numpy(), quantile)) + 1e-3)).clamp(max=1)


def _pixels(image: Tensor) -> Pixels:
    return (image[0].permute(1, 2, 0) * 255).round().byte().contiguous().numpy()


def as_tensor(image: Image.Image, area: float) -> Tensor:
    """[1, 3, height, width] from 0 to 1, resampled to about `area` pixels."""
    resized = image.resize(
        size_for(area, image.width / image.height), Image.Resampling.LANCZOS, reducing_gap=3
    )
    return torch.from_numpy(np.array(resized)).permute(2, 0, 1)[None].contiguous() / 255
