"""JPEGs that are whole but lack their end marker, as some phones and scanners write them."""

import re
from io import BytesIO

from PIL import Image

MARKER = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")  # but for restarts, which lie within a scan
SCAN, END = 0xDA, b"\xff\xd9"
BETWEEN_SCANS = (0xC4, SCAN, 0xDD)  # Huffman tables and restart intervals
COEFFICIENTS = 64  # of a block. A progressive scan gives some bits of some of them
FILLER = bytes(range(1, 255)) * 16


def with_end(data: bytes, stored: Image.Image) -> bytes | None:
    """The file up to where its scans stop, with the marker; or None if it is really cut off.

    A decoder makes up whatever is missing. So it is whole if what follows makes no difference.
    """
    is_progressive = "progressive" in stored.info
    at, has_scan, finished = 2, False, 0
    while marker := MARKER.search(data, at):
        if has_scan and not (is_progressive and marker[0][1] in BETWEEN_SCANS):
            data = data[: marker.start()]
            break
        at = marker.end() + int.from_bytes(data[marker.end() : marker.end() + 2])
        if marker[0][1] == SCAN and len(header := data[marker.end() + 2 : at]) > 3:
            has_scan, (channels, *_, first, last, bits) = True, header
            finished += channels * (last - first + 1) * (bits & 15 == 0)
    if is_progressive and finished != COEFFICIENTS * len(stored.getbands()):
        return None  # it stops between two scans
    data = data[: len(data.rstrip(b"\0")) + 1]  # zeros are what a broken download leaves
    return data + END if _small(data + END) == _small(data + FILLER + END) else None


def _small(data: bytes) -> bytes:
    with Image.open(BytesIO(data)) as image:
        image.draft(None, (image.width // 4 or 1, image.height // 4 or 1))
        return image.tobytes()
