"""HDR pictures, whose numbers Pillow hands over as they are, as an ordinary screen shows them."""

import re
from itertools import islice
from pathlib import Path

import numpy as np
from PIL import Image
from PIL.ImageFile import ImageFile

from ..support.arrays import Floats

# ITU-T H.273's numbers for transfer functions, and for primaries with their matrices to sRGB's.
PQ, HLG = 16, 18
TO_SRGB = {
    9: [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]],
    12: [[1.2249, -0.2249, 0], [-0.0421, 1.0421, 0], [-0.0196, -0.0786, 1.0983]],
}
WHITE_NITS = 203  # paper white, by ITU-R BT.2408
KNEE = 0.3  # of white: light under it is left as it is


def hdr_coding(path: Path, stored: ImageFile) -> tuple[int, int] | None:
    """Its primaries and its transfer function, if that is one for HDR."""
    coding = 0, 0
    if profile := stored.info.get("nclx_profile"):  # HEIC
        coding = profile["color_primaries"], profile["transfer_characteristics"]
    elif stored.format == "AVIF":
        from ..support import media  # here, since painting must not wait for FFmpeg to load

        with media.open_track(path, "video") as track:
            coding = track.codec_context.color_primaries, track.codec_context.color_trc
    elif stored.format == "PNG":
        with path.open("rb") as file:
            header = file.read(stored.tile[0].offset if stored.tile else 0)
        if chunk := re.search(rb"\0\0\0\x04cICP(.)(.)", header, re.DOTALL):
            coding = chunk[1][0], chunk[2][0]
    return coding if coding[1] in (PQ, HLG) else None


def tone_mapped(
    path: Path, stored: ImageFile, image: Image.Image, coding: tuple[int, int]
) -> Image.Image:
    """`image` is what Pillow has read of `stored`, and perhaps reduced."""
    primaries, transfer = coding
    levels = _levels(path, stored, image)
    nits = _from_pq(levels) if transfer == PQ else _from_hlg(levels)
    matrix = np.array(TO_SRGB.get(primaries, np.eye(3)), np.float32)
    light = np.maximum(nits / WHITE_NITS @ matrix.T, 0)
    # Highlights are bent into the room that is left: by the strongest channel, which keeps hues.
    strongest = np.maximum(light.max(axis=2, keepdims=True), KNEE)
    over = (strongest - KNEE) / (1 - KNEE)
    top = max(float(np.percentile(over, 99.9)), 1)
    light *= (
        KNEE + (1 - KNEE) * np.minimum(over * (1 + over / top**2) / (1 + over), 1)
    ) / strongest
    coded = np.where(light < 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return Image.fromarray((coded * 255).round().astype(np.uint8))


def _levels(path: Path, stored: ImageFile, image: Image.Image) -> Floats:
    """Pillow's 8 bits of an AVIF lean to green, so FFmpeg reads it, unless it is in tiles."""
    if stored.format == "AVIF":
        from ..support import media

        for _, _, frame in islice(media.read_frames(path, "video"), 1):
            if (frame.width, frame.height) == stored.size:
                deep = frame.reformat(*image.size, "rgb48le", interpolation="AREA").to_ndarray()
                return np.asarray(deep, np.float32) / 65_535
    return np.asarray(image.convert("RGB"), np.float32) / 255


def _from_pq(levels: Floats) -> Floats:
    """SMPTE ST 2084."""
    root = levels ** (1 / 78.84375)
    share = np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)
    nits: Floats = 10_000 * share ** (1 / 0.1593017578125)
    return nits


def _from_hlg(levels: Floats) -> Floats:
    """ITU-R BT.2100, on its reference display of 1,000 nits, with the gamma taken by channel."""
    bright = (np.exp((levels - 0.55991073) / 0.17883277) + 0.28466892) / 12
    nits: Floats = 1000 * np.where(levels <= 0.5, levels**2 / 3, bright) ** 1.2
    return nits
