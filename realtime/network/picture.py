"""A picture file as the sRGB that its owner sees."""

import math
import mimetypes
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path
from warnings import catch_warnings

import numpy as np
import torch
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError
from torch import Tensor

from ..errors import LandscapeError, needs_extra
from ..files import check_readable
from ..view import size_for

MOST_PIXELS = 500_000_000
MOST_PIXELS_A_SIDE = 1_000_000
ENOUGH_PIXELS = 3_000_000  # four for each cell of the finest grid
INSTRUMENT_BITS = 12
ANIMATED = ("AVIF", "GIF", "PNG", "WEBP")
HEIC_BRANDS = (b"heic", b"heix")


def open_picture(path: Path) -> Image.Image:
    """Upright, opaque and in RGB. One far larger than training needs comes back reduced."""
    check_readable(path, "picture")
    try:
        with _opened(path) as stored:
            if max(stored.size) > MOST_PIXELS_A_SIDE:
                raise Image.DecompressionBombError
            across, down = _excess(stored)
            stored.draft(None, (stored.width // across, stored.height // down))
            ImageOps.exif_transpose(stored, in_place=True)
            return _to_srgb(_reduced(stored), stored.info.get("icc_profile"))
    except Image.DecompressionBombError:
        raise LandscapeError(
            f"{path} is over {MOST_PIXELS // 10**6} megapixels, or {MOST_PIXELS_A_SIDE:,} pixels "
            "a side. Export a smaller copy."
        ) from None
    except UnidentifiedImageError:
        raise LandscapeError(
            f"{path} is not a picture that can be read. Use JPEG, PNG, WebP, AVIF, HEIC or TIFF."
        ) from None
    # The AVIF and HEIC decoders raise the last two.
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:
        cause = " ".join(str(error).split())
        raise LandscapeError(f"{path} cannot be read ({cause}). Export it again.") from None


def is_picture(path: Path) -> bool:
    """By its name, or failing that by how it begins. It may still turn out to be broken."""
    if kind := mimetypes.guess_type(path.name)[0]:
        return kind.startswith("image/")
    try:
        with _opened(path):
            return True
    except (LandscapeError, Image.DecompressionBombError):
        return True
    except (OSError, ValueError, RuntimeError):
        return False


def is_animated(path: Path) -> bool:
    """Not so a file of pages, or a phone's photograph with a second view in it."""
    unreadable = LandscapeError, Image.DecompressionBombError, OSError, ValueError, RuntimeError
    with suppress(*unreadable), _opened(path) as stored:
        return stored.format in ANIMATED and getattr(stored, "is_animated", False)
    return False


def as_tensor(image: Image.Image, area: float) -> Tensor:
    """[1, 3, height, width] from 0 to 1, resampled to about `area` pixels."""
    resized = image.resize(size_for(area, image.width / image.height), Image.Resampling.LANCZOS)
    return torch.from_numpy(np.array(resized)).permute(2, 0, 1)[None].contiguous() / 255


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    """With its header read, and none of its pixels yet."""
    if _is_heic(path):
        try:
            from pillow_heif import register_heif_opener
        except ImportError:
            raise needs_extra(str(path), "heic") from None
        register_heif_opener()
    Image.MAX_IMAGE_PIXELS = MOST_PIXELS // 2  # Pillow warns past this, and refuses past twice it
    with catch_warnings(action="ignore"), Image.open(path) as stored:
        yield stored


def _is_heic(path: Path) -> bool:
    """By the brands that it begins with, since phones and chat programs misname these files."""
    with path.open("rb") as file:
        start = file.read(32)
    return start[4:8] == b"ftyp" and any(brand in start for brand in HEIC_BRANDS)


def _excess(image: Image.Image) -> tuple[int, int]:
    """By how many times each side can shrink and leave enough."""
    times = max(math.isqrt(image.width * image.height // ENOUGH_PIXELS), 1)
    return min(times, image.width), min(times, image.height)


def _reduced(image: Image.Image) -> Image.Image:
    """At 8 bits a channel, in the colour space that its profile describes."""
    if image.mode[0] in "IF":  # Pillow would clip these greys, not scale them
        greys = np.nan_to_num(np.asarray(image.convert("F").reduce(_excess(image))))
        white = 1 if image.mode == "F" else _white(float(greys.max()))
        return Image.fromarray((greys.clip(0, white) / white * 255).round().astype(np.uint8))
    is_grey = Image.getmodebase(image.mode) == "L"
    if image.has_transparency_data:
        mode = "LA" if is_grey else "RGBA"
    else:
        mode = "L" if is_grey else "CMYK" if image.mode == "CMYK" else "RGB"
    return (image if image.mode == mode else image.convert(mode)).reduce(_excess(image))


def _white(brightest: float) -> int:
    """Microscopes and scanners keep 10 or 12 bits in 16, which would otherwise be all black."""
    bits = max(int(brightest).bit_length(), 8)
    return (1 << (bits if bits <= INSTRUMENT_BITS else 16)) - 1


def _to_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    alpha = image.getchannel("A") if image.mode.endswith("A") else None
    image = image.convert(image.mode.removesuffix("A"))
    if profile:
        srgb = ImageCms.createProfile("sRGB")
        with suppress(ImageCms.PyCMSError):  # viewers ignore a profile that does not fit
            converted = ImageCms.profileToProfile(image, BytesIO(profile), srgb, outputMode="RGB")
            image = converted or image
    paper = Image.new("RGB", image.size, "white")
    paper.paste(image.convert("RGB"), mask=alpha)
    return paper
