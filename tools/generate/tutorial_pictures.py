"""Paint the tutorials' pictures in docs/images, from the bundled pieces and the demo track.

Run it as `python -m tools.generate.tutorial_pictures` after any change to the look. It takes a
few minutes.
"""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

from inner_landscapes import Piece, Run, Settings, load_piece, render

IMAGES = Path(__file__).parents[2] / "docs/images"
HUSH, BUILD, CLIMAX = 7.3, 16.3, 30.2  # seconds into the demo track
LEAD_SECONDS = 3  # of painting, before the frame that is kept
WIDE, TALL, UHD = (1280, 720), (720, 1280), (3840, 2160)
DETAIL = (1700, 700, 2340, 1060)  # of a UHD frame
GAP = 6


def frame_of(piece: Piece, seconds: float, size: tuple[int, int] = WIDE) -> Image.Image:
    with TemporaryDirectory() as folder:
        start = seconds - LEAD_SECONDS
        render(piece, frames=folder, run=Run(size), start=start, end=seconds, painted=True)
        with Image.open(max(Path(folder).glob("*.png"))) as last:
            return last.convert("RGB")


def save_row(name: str, frames: Sequence[Image.Image], height: int = 360) -> None:
    widths = [round(frame.width * height / frame.height) for frame in frames]
    row = Image.new("RGB", (sum(widths) + GAP * (len(frames) - 1), height))
    for number, (frame, width) in enumerate(zip(frames, widths, strict=True)):
        tile = frame.resize((width, height), Image.Resampling.LANCZOS)
        row.paste(tile, (sum(widths[:number]) + GAP * number, 0))
    row.save(IMAGES / f"tutorial-{name}.jpg", quality=80)


def main() -> None:
    joy, calm, nostalgia, grief = map(load_piece, ("joy", "calm", "nostalgia", "grief"))

    save_row("gig", [frame_of(calm, seconds) for seconds in (HUSH, CLIMAX)])
    replays = [frame_of(joy, CLIMAX, size).resize(UHD).crop(DETAIL) for size in (WIDE, UHD)]
    save_row("replay", replays)

    # As `train` leaves a piece: with a focus, and every other setting at its default.
    cover = joy.changed(**Settings().model_dump() | {"focus": joy.settings.focus})
    save_row("lengths", [frame_of(cover.changed(length=length), CLIMAX) for length in (1, 2.5)])
    save_row("shapes", [frame_of(cover, BUILD, size) for size in (WIDE, TALL)], height=480)

    save_row("gallery", [frame_of(piece, BUILD) for piece in (joy, nostalgia, grief)], height=270)


if __name__ == "__main__":
    main()
