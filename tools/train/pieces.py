"""Train the five bundled checkpoints.

    python -m tools.train.pieces FOLDER [PIECE ...]

FOLDER holds NAME.jpg and NAME.ogg for each piece; docs/credits.md says what they are. Each
checkpoint adds nearly 4 MB to the repository's history, so commit new ones seldom.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from inner_landscapes import Recipe, train_piece

ROOT = Path(__file__).parents[2]
HELLAND = "by Tanner Helland, CC BY 4.0, https://github.com/tannerhelland/free-music"

# The view's side at zoom levels 2 and 3 out of 512, and the strength of the grade.
LOOKS = {
    "joy": (406, 300, 0.85),
    "calm": (440, 368, 1.0),
    "anxiety": (430, 350, 1.1),
    "nostalgia": (420, 330, 0.8),
    "grief": (470, 425, 1.0),
}
CREDITS = {
    "joy": (
        "Vincent van Gogh, Wheat Field with Cypresses (1889)",
        "Brahms, Hungarian Dance No. 5, played by the U.S. Army Strings, public domain",
    ),
    "calm": ("Vincent van Gogh, Self-Portrait (1889)", f"Faith (Love Remix) {HELLAND}"),
    "anxiety": ("Edvard Munch, The Scream (1893)", f"Reign of Anarchy {HELLAND}"),
    "nostalgia": ("Leonardo da Vinci, Mona Lisa (c. 1503-1519)", f"Leaving Millie {HELLAND}"),
    "grief": ("Vincent van Gogh, Starry Night over the Rhône (1888)", f"Hidden Tears {HELLAND}"),
}


def main(folder: str, *names: str) -> None:
    for name in names or LOOKS:
        middle, close, grade = LOOKS[name]
        picture, music = CREDITS[name]
        recipe = Recipe(
            grade_strength=grade,
            crops=(1, middle / 512, close / 512),
            steps=3000,
            credits=f"Picture: {picture}, public domain. Music: {music}.",
        )
        source = Path(folder, name)
        with TemporaryDirectory(dir=ROOT / "checkpoints") as scratch:
            trained = train_piece(
                source.with_suffix(".jpg"),
                Path(scratch, f"{name}.toml"),
                song=source.with_suffix(".ogg"),
                recipe=recipe,
            )
            trained.checkpoint.replace(ROOT / "checkpoints" / trained.checkpoint.name)
        print(f"{name}: {trained.psnr_db:.1f} dB")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(*sys.argv[1:])
