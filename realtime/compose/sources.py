"""What a file that is named to `compose` is."""

from pathlib import Path

from PIL import Image

from ..errors import LandscapeError
from ..picture.reading import is_animated, is_picture, open_picture
from ..pieces.loader import find_piece, load_piece
from ..pieces.piece import Piece
from ..pieces.presets import bundled, is_preset, read_preset
from ..support.files import check_readable
from .video import Video

MIDI_SUFFIXES = (".mid", ".midi", ".kar", ".rmi", ".smf")


def kind_of(source: Path, second: Path | None = None) -> str:
    """'a picture', 'two pictures', 'a melody' or 'a video'."""
    if second:
        for path in (source, second):
            if kind_of(path) != "a picture" and not is_picture(path):
                raise LandscapeError(f"{path} is not a picture. A morph is between two pictures.")
        return "two pictures"
    if _is_piece(source):
        return "a picture"
    check_readable(find_piece(source), "picture, video or MIDI")
    with source.open("rb") as file:
        if source.suffix.lower() in MIDI_SUFFIXES or file.read(4) == b"MThd":
            return "a melody"
    if is_picture(source) and not is_animated(source):
        return "a picture"
    Video(source)
    return "a video"


def files_of_source(source: Path) -> tuple[Path, ...]:
    path = find_piece(source) if _is_piece(source) else source
    return (path, read_preset(path).checkpoint) if is_preset(path) else (path,)


def picture_at(source: Path) -> Image.Image:
    return picture_of(load_piece(source)) if _is_piece(source) else open_picture(source)


def picture_of(piece: Piece) -> Image.Image:
    return Image.fromarray(piece.checkpoint.small_picture)


def _is_piece(source: Path) -> bool:
    return is_preset(source) or (str(source).lower() in bundled() and not source.is_file())
