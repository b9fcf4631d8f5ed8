"""The checkpoint file: safetensors arrays and a JSON header, with all that painting needs."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
import safetensors.numpy
import torch
from numpy.typing import DTypeLike, NDArray
from PIL import Image
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from safetensors import SafetensorError, safe_open

from ..analysis.mel import HOP, MEL_BINS, RATE, WINDOW, ZOOM_BINS
from ..analysis.profile import SongProfile
from ..errors import LandscapeError, check_format
from ..paint.map_textures import PictureMaps
from ..picture.reading import MOST_PIXELS_A_SIDE
from ..picture.subjects import MOST_SUBJECTS, Findings, Kind, Subject
from ..picture.view import LONGEST_SIDE, pixel_centres
from ..support.arrays import Floats, Pixels
from ..support.fields import Share
from ..support.files import check_readable
from .finder import find
from .maps import Maps, picture_maps
from .model import ColourNetwork, Shape, colours_at, colours_of

FORMAT = 2  # format 1 lacks the findings, and the last two fields of the header
HEADER_KEY = "inner_landscapes"  # one key, since safetensors writes several in any order
MOST_MEGABYTES = 64
MOST_MAP_PIXELS = 500_000
SMALLEST_CROP = 0.1
# Each array's shape and type, and the least and the most that it may hold.
PROFILE_ARRAYS = {
    "filters": ((MEL_BINS, WINDOW // 2 + 1), np.float16, 0, 1),
    "zoom_filters": ((ZOOM_BINS, WINDOW // 2 + 1), np.float16, 0, 1),
    "mel_bounds": ((2,), np.float64, -100, 100),
    "zoom_mel_bounds": ((2,), np.float64, -100, 100),
    "zoom_signal_bounds": ((2,), np.float64, 0, 1),
    "zoom_thresholds": ((2,), np.float64, 0, 1),
    "levels_db": ((3, 4), np.float64, -200, 200),
    "typical_mel": ((MEL_BINS,), np.float64, 0, 1),
}
# An array of a type that NumPy lacks, such as float8, raises AttributeError.
DAMAGE = SafetensorError, AttributeError, LookupError, TypeError, ValueError, RuntimeError

Crop = Annotated[float, Field(ge=SMALLEST_CROP, le=1)]
Aspect = Annotated[float, Field(ge=1 / MOST_PIXELS_A_SIDE, le=MOST_PIXELS_A_SIDE)]
Arrays = dict[str, NDArray[Any]]


class Header(BaseModel):
    """Everything in a checkpoint that is not an array."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    recipe: Literal["grid", "classic"]
    shape: Shape
    analyser: tuple[int, int, int] = (RATE, WINDOW, HOP)
    picture_aspect: Aspect
    crops: tuple[Crop, Crop, Crop]  # the view's side at each zoom level
    focus: tuple[Share, Share]  # where the classic recipe's learned zoom closes
    grade_strength: float
    grade_spread: tuple[float, float, float]
    credits: str
    source: str = ""  # a digest of the picture's file, where it was given with no preset
    is_draft: bool = False  # it stands in for that picture's trained network


@dataclass(frozen=True)
class Checkpoint:
    header: Header
    network: ColourNetwork
    profile: SongProfile
    maps: Maps
    losses: Floats  # [steps]
    found: Findings | None = None  # none in format 1

    @cached_property
    def findings(self) -> Findings:
        return self.found or find(Image.fromarray(self._picture))

    @cached_property
    def picture_maps(self) -> PictureMaps:
        return picture_maps(self.maps, self._picture, self.findings, self.header.picture_aspect)

    @property
    def small_picture(self) -> Pixels:
        """The picture at the maps' size."""
        return self.picture_maps.colours

    @cached_property
    def _picture(self) -> Pixels:
        """At twice the maps' size, as the network gives it."""
        height, width, _ = self.maps.regions.shape
        if self.header.is_draft:  # its grid is the picture, and that is quicker to read
            grid = colours_of(self.network.grids[0].detach()[0]).permute(1, 2, 0)
            image = Image.fromarray((grid * 255 + 0.5).byte().numpy())
            return np.asarray(image.resize((2 * width, 2 * height), Image.Resampling.BILINEAR))
        is_grid = self.header.recipe == "grid"
        finer = 2 if is_grid else 1
        # A classic network shows its widest view when it is quiet.
        mel = self.profile.typical_mel * (1 if is_grid else 0.9)
        colours = colours_at(self.network, pixel_centres(finer * width, finer * height), mel)
        pixels = np.asarray(colours * 255 + 0.5, np.uint8)
        return pixels.repeat(2 // finer, axis=0).repeat(2 // finer, axis=1)


def checkpoint_bytes(checkpoint: Checkpoint) -> bytes:
    weights = checkpoint.network.state_dict()
    arrays: Arrays = {f"network.{name}": value.half().numpy() for name, value in weights.items()}
    arrays |= {f"profile.{name}": value for name, value in vars(checkpoint.profile).items()}
    arrays |= {f"maps.{name}": value for name, value in vars(checkpoint.maps).items()}
    arrays |= {f"findings.{name}": value for name, value in vars(checkpoint.findings).items()}
    arrays["findings.subjects"] = np.array(checkpoint.findings.subjects, "f4").reshape(-1, 7)
    arrays["losses"] = checkpoint.losses
    arrays = {name: np.ascontiguousarray(value) for name, value in arrays.items()}
    header = checkpoint.header.model_dump(mode="json")
    text = json.dumps({"format": FORMAT, "sha256": _digest(header, arrays), "header": header})
    return safetensors.numpy.save(arrays, {HEADER_KEY: text})


def load_checkpoint(path: Path) -> Checkpoint:
    check_readable(path, "checkpoint")
    # safetensors refuses arrays that outrun their file, so this bounds them all.
    if path.stat().st_size > MOST_MEGABYTES * 10**6:
        raise _past_limit(path, f"it is over {MOST_MEGABYTES} MB")
    try:
        with safe_open(path, "numpy") as file:
            stored = json.loads((file.metadata() or {})[HEADER_KEY])
            check_format(path, stored["format"], FORMAT)
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        if stored["sha256"] != _digest(stored["header"], arrays):
            raise ValueError("the checksum does not match")
        # The checksum covers no shape or type, and whoever writes a file can work it out.
        header = _header(stored["header"], path)
        network, maps = _network(header.shape, arrays), _maps(arrays, path)
        found = _findings(arrays) if stored["format"] > 1 else None
        return Checkpoint(header, network, _profile(arrays), maps, arrays["losses"], found)
    except DAMAGE as error:
        raise LandscapeError(
            f"{path} is damaged or is not a checkpoint. Copy it again, or train a new one."
        ) from error


def _past_limit(path: Path, cause: str) -> LandscapeError:
    return LandscapeError(f"{path} is past a checkpoint's limits: {cause}. Train a new one.")


def _header(stored: object, path: Path) -> Header:
    try:
        header = Header.model_validate(stored)
    except ValidationError as error:
        fault = error.errors()[0]
        limits = fault.get("ctx", {})
        if most := limits.get("le", limits.get("max_length")):
            name = ".".join(map(str, fault["loc"]))
            raise _past_limit(path, f"{name} is over {most:,.0f}") from None
        raise
    if header.analyser != (RATE, WINDOW, HOP):
        raise ValueError("the analyser is not that of this format")
    return header


def _network(shape: Shape, arrays: Arrays) -> ColourNetwork:
    if not shape.coordinate_features:
        raise ValueError("the network takes no place")
    # Built without memory, so that it takes the file's arrays and no size that it only declares.
    with torch.device("meta"):
        network = ColourNetwork(shape)
    most = float(np.finfo(np.float16).max)
    weights = network.state_dict()
    for name, blank in weights.items():
        values = _checked(arrays[f"network.{name}"], blank.shape, np.float32, -most, most)
        weights[name] = torch.from_numpy(values)
    network.load_state_dict(weights, assign=True)
    return network


def _profile(arrays: Arrays) -> SongProfile:
    rules = PROFILE_ARRAYS.items()
    return SongProfile(**{name: _checked(arrays[f"profile.{name}"], *rule) for name, rule in rules})


def _maps(arrays: Arrays, path: Path) -> Maps:
    height, width, _ = arrays["maps.regions"].shape
    if height * width > MOST_MAP_PIXELS or max(height, width) > LONGEST_SIDE:
        raise _past_limit(
            path, f"its maps are over {MOST_MAP_PIXELS:,} pixels, or {LONGEST_SIDE:,} a side"
        )
    stored = arrays["maps.regions"], arrays["maps.flow"]
    return Maps(*(_checked(pixels, (height, width, 4), np.uint8, 0, 255) for pixels in stored))


def _findings(arrays: Arrays) -> Findings:
    rows, interest = arrays["findings.subjects"], arrays["findings.interest"]
    count, (height, width) = len(rows), interest.shape
    if count > MOST_SUBJECTS or height * width > MOST_MAP_PIXELS:
        raise ValueError("no picture gives so much")
    if count:
        _checked(rows[:, 1:], (count, 6), np.float32, 0, 1)
    if (rows[:, 1:3] > rows[:, 3:5]).any():
        raise ValueError("a subject is inside out")
    stored = interest, arrays["findings.mask"]
    maps = (_checked(values, (height, width), np.uint8, 0, 255) for values in stored)
    return Findings(tuple(Subject(Kind(kind), *rest) for kind, *rest in rows.tolist()), *maps)


def _checked(
    array: NDArray[Any], shape: tuple[int, ...], kept_as: DTypeLike, least: float, most: float
) -> NDArray[Any]:
    if array.shape != shape or array.dtype.kind != np.dtype(kept_as).kind:
        raise ValueError("an array has the wrong shape or type")
    # Compared as float32 or wider, in which NumPy is many times quicker than in float16.
    values = array.astype(np.promote_types(array.dtype, np.float32), copy=False)
    if not least <= values.min() <= values.max() <= most:
        raise ValueError("an array holds values out of range")
    return values.astype(kept_as, copy=False)


def _digest(header: object, arrays: Arrays) -> str:
    digest = hashlib.sha256(json.dumps(header, sort_keys=True).encode())
    for name in sorted(arrays):
        digest.update(arrays[name].tobytes())
    return digest.hexdigest()
