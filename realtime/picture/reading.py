"""A picture file as the sRGB that its owner sees."""

import math
import mimetypes
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path
from warnings import catch_warnings

import numpy as np
from PIL import ExifTags, Image, ImageCms, ImageOps, PngImagePlugin, UnidentifiedImageError
from PIL.ImageFile import ImageFile

from ..errors import LandscapeError, needs_extra
from ..support.files import check_readable
from .background import Colour, flattened
from .hdr import hdr_coding, tone_mapped
from .jpeg import with_end

MOST_PIXELS = 500_000_000
MOST_PIXELS_A_SIDE = 1_000_000
ENOUGH_PIXELS = 3_000_000  # four for each cell of the finest grid
INSTRUMENT_BITS = 12
ANIMATED = ("AVIF", "GIF", "PNG", "WEBP")
HEIC_BRANDS = (b"heic", b"heix")
MOST_TEXT_BYTES = 256_000_000  # of a PNG's notes, once unpacked: Photoshop's can be vast
RAW_SUFFIXES = ".3fr .arw .cr2 .cr3 .dng .nef .nrw .orf .pef .raf .rw2 .srw"

_opening = threading.RLock()


def open_picture(
    path: Path, background: Colour | None = None, enough: int = ENOUGH_PIXELS
) -> Image.Image:
    """Upright, opaque and in RGB. One with far more than `enough` pixels comes back reduced.

    Of a song, it is the cover.
    """
    check_readable(path, "picture")
    if path.suffix.lower() in RAW_SUFFIXES.split():
        raise _is_raw(path)
    try:
        try:
            return _read(path, None, background, enough)
        except UnidentifiedImageError:
            from ..support.media import cover_of  # only now, since FFmpeg is slow to load

            if (cover := cover_of(path)) is None:
                raise
            return _read(path, cover, background, enough)
    except Image.DecompressionBombError:
        raise LandscapeError(
            f"{path} is over {MOST_PIXELS // 10**6} megapixels, or {MOST_PIXELS_A_SIDE:,} pixels "
            "a side. Export a smaller copy."
        ) from None
    except UnidentifiedImageError:
        raise LandscapeError(
            f"{path} is not a picture that can be read, nor a song with a cover. "
            "Use JPEG, PNG, WebP, AVIF, HEIC or TIFF."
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


def _read(path: Path, data: bytes | None, background: Colour | None, enough: int) -> Image.Image:
    """From `data`, if the picture is only a part of the file."""
    with _opened(path, data) as stored:
        if max(stored.size) > MOST_PIXELS_A_SIDE:
            raise Image.DecompressionBombError
        if stored.format == "TIFF":
            _pass_thumbnails(path, stored)
        coding = None if data else hdr_coding(path, stored)
        across, down = _excess(stored, enough)
        stored.draft(None, (stored.width // across, stored.height // down))
        try:
            stored.load()
        except OSError:
            if stored.format not in ("JPEG", "MPO"):
                raise
            whole = with_end(data or path.read_bytes(), stored)
            if whole is None or whole == data:
                raise
            return _read(path, whole, background, enough)
        image = _reduced(stored, enough)
        alpha = image.getchannel("A") if image.mode.endswith("A") else None
        image = image.convert(image.mode.removesuffix("A"))
        if coding:
            image = tone_mapped(path, stored, image, coding)
        else:
            image = _to_srgb(image, stored.info.get("icc_profile"))
        return _upright(flattened(image, alpha, background) if alpha else image, stored)


def _pass_thumbnails(path: Path, stored: Image.Image) -> None:
    """A RAW file is a TIFF that opens on a thumbnail, and keeps the photograph out of reach."""
    for page in range(getattr(stored, "n_frames", 1)):
        stored.seek(page)
        if ExifTags.Base.DNGVersion in (tags := stored.getexif()):
            break
        if not tags.get(ExifTags.Base.NewSubfileType, 0) & 1:
            return
    raise _is_raw(path)


def _is_raw(path: Path) -> LandscapeError:
    return LandscapeError(f"{path} is a camera's RAW file. Export it as a JPEG or a TIFF.")


def _upright(image: Image.Image, stored: Image.Image) -> Image.Image:
    """By the orientation alone: Pillow would write the other tags again, and fail on an odd one."""
    plain = Image.frombytes("RGB", image.size, image.tobytes())
    with suppress(KeyError, SyntaxError, TypeError, ValueError):
        plain.getexif()[ExifTags.Base.Orientation] = int(
            stored.getexif()[ExifTags.Base.Orientation]
        )
    return ImageOps.exif_transpose(plain)


@contextmanager
def _opened(path: Path, data: bytes | None = None) -> Iterator[ImageFile]:
    """With its header read, and none of its pixels yet."""
    if _is_heic(path):
        try:
            from pillow_heif import register_heif_opener
        except ImportError:
            raise needs_extra(str(path), "heic") from None
        register_heif_opener()
    source = BytesIO(data) if data else path
    with _opening, _our_limits(), catch_warnings(action="ignore"), Image.open(source) as stored:
        yield stored


@contextmanager
def _our_limits() -> Iterator[None]:
    """Pillow's are for the whole process, and a program that calls us may rely on them."""
    png = PngImagePlugin
    theirs = Image.MAX_IMAGE_PIXELS, png.MAX_TEXT_CHUNK, png.MAX_TEXT_MEMORY
    Image.MAX_IMAGE_PIXELS = MOST_PIXELS // 2  # Pillow warns past this, and refuses past twice it
    png.MAX_TEXT_CHUNK = png.MAX_TEXT_MEMORY = MOST_TEXT_BYTES
    try:
        yield
    finally:
        Image.MAX_IMAGE_PIXELS, png.MAX_TEXT_CHUNK, png.MAX_TEXT_MEMORY = theirs


def _is_heic(path: Path) -> bool:
    """By the brands that it begins with, since phones and chat programs misname these files."""
    with path.open("rb") as file:
        start = file.read(32)
    return start[4:8] == b"ftyp" and any(brand in start for brand in HEIC_BRANDS)


def _excess(image: Image.Image, enough: int) -> tuple[int, int]:
    """By how many times each side can shrink and leave enough."""
    times = max(math.isqrt(image.width * image.height // enough), 1)
    return min(times, image.width), min(times, image.height)


def _reduced(image: Image.Image, enough: int) -> Image.Image:
    """At 8 bits a channel, in the colour space that its profile describes."""
    if image.mode[0] in "IF":  # Pillow would clip these greys, not scale them
        greys = np.nan_to_num(np.asarray(image.convert("F").reduce(_excess(image, enough))))
        white = 1 if image.mode == "F" else _white(float(greys.max()))
        return Image.fromarray((greys.clip(0, white) / white * 255).round().astype(np.uint8))
    is_grey = Image.getmodebase(image.mode) == "L"
    if image.has_transparency_data:
        mode = "LA" if is_grey else "RGBA"
    else:
        mode = "L" if is_grey else "CMYK" if image.mode == "CMYK" else "RGB"
    return (image if image.mode == mode else image.convert(mode)).reduce(_excess(image, enough))


def _white(brightest: float) -> int:
    """Microscopes and scanners keep 10 or 12 bits in 16, which would otherwise be all black."""
    bits = max(int(brightest).bit_length(), 8)
    return (1 << (bits if bits <= INSTRUMENT_BITS else 16)) - 1


def _to_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    if profile:
        srgb = ImageCms.createProfile("sRGB")
        with suppress(ImageCms.PyCMSError):  # viewers ignore a profile that does not fit
            converted = ImageCms.profileToProfile(image, BytesIO(profile), srgb, outputMode="RGB")
            image = converted or image
    return image.convert("RGB")
