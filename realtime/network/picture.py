"""A picture file as the sRGB that its owner sees."""

import mimetypes
from io import BytesIO
from pathlib import Path
from warnings import catch_warnings

import numpy as np
import torch
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError
from torch import Tensor

from ..errors import LandscapeError
from ..files import check_readable
from ..view import size_for


def open_picture(path: Path) -> Image.Image:
    check_readable(path, "picture")
    try:
        large = catch_warnings(action="ignore", category=Image.DecompressionBombWarning)
        with large, Image.open(path) as stored:
            image = ImageOps.exif_transpose(stored)
            image.load()
        profile = image.info.get("icc_profile")
        if image.mode[0] in "IF":  # Pillow would clip these greys, not scale them
            greys = np.asarray(image) / (1 if image.mode == "F" else 65_535)
            image = Image.fromarray(
                (np.nan_to_num(greys).clip(0, 1) * 255).round().astype(np.uint8)
            )
        if image.has_transparency_data:
            paper = Image.new("RGBA", image.size, "white")
            image = Image.alpha_composite(paper, image.convert("RGBA")).convert("RGB")
        return _to_srgb(image, profile)
    except UnidentifiedImageError:
        raise LandscapeError(
            f"{path} is not a picture that can be read. Use JPEG, PNG, WebP, AVIF or TIFF."
        ) from None
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise LandscapeError(f"{path} cannot be read ({error}). Export it again.") from None


def is_picture(path: Path) -> bool:
    """By its name, or failing that by how it begins. It may still turn out to be broken."""
    if kind := mimetypes.guess_type(path.name)[0]:
        return kind.startswith("image/")
    try:
        with catch_warnings(action="ignore"), Image.open(path):
            return True
    except (OSError, ValueError, Image.DecompressionBombError):
        return False


def as_tensor(image: Image.Image, area: float) -> Tensor:
    """[1, 3, height, width] from 0 to 1, resampled to about `area` pixels."""
    resized = image.resize(size_for(area, image.width / image.height), Image.Resampling.LANCZOS)
    return torch.from_numpy(np.array(resized)).permute(2, 0, 1)[None].contiguous() / 255


def _to_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    if profile:
        srgb = ImageCms.createProfile("sRGB")
        try:
            converted = ImageCms.profileToProfile(image, BytesIO(profile), srgb, outputMode="RGB")
        except ImageCms.PyCMSError:  # viewers ignore a profile that does not fit its picture
            converted = None
        image = converted or image
    return image.convert("RGB")
