"""The files that people really have: samples from other programs, and awkward ones made here."""

import os
import shutil
import struct
import sys
import zlib
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image

from inner_landscapes import LandscapeError, Recipe, Run, load_piece, render, train_piece
from inner_landscapes.analysis.profile import study
from inner_landscapes.audio.file import SoundFile
from inner_landscapes.picture.reading import is_picture, open_picture
from inner_landscapes.pieces.presets import read_preset
from tests.harness.painting import difference, landscape
from tests.harness.sounds import drums, write_sound

WHITE = (255, 255, 255)
# The size as it is shown, and the colour of the top left pixel.
PICTURES = {
    "alpha.webp": ((200, 150), WHITE),
    "cmyk.jpg": ((100, 100), (255, 15, 25)),
    "exif-orientation-5.jpg": ((1200, 1800), (200, 204, 213)),
    "exif-orientation-6.jpg": ((1800, 1200), (110, 159, 218)),
    "grey16.png": ((32, 32), (0, 0, 0)),
    "grey16.tif": ((64, 64), (120, 120, 120)),
    "icc-p3.jpg": ((1000, 800), WHITE),
    "lossy.webp": ((480, 360), (146, 125, 98)),
    "lzw.tif": ((128, 128), (20, 21, 67)),
    "palette-alpha.png": ((162, 150), WHITE),
    "photo.avif": ((800, 533), (42, 36, 24)),
    "photo.heic": ((1280, 854), (168, 177, 208)),
}
# The length in seconds, and why it cannot be trained on.
SOUNDS = {
    "24bit.flac": (3, None),
    "cover-silent.m4a": (1.41, "is silent"),
    "cover-silent.mp3": (1.07, "is silent"),
    "float32.wav": (3, None),
    "float64-extensible.wav": (0.01, "too short"),
    "made-5.1-extensible.wav": (2, None),
    "made-aac.m4a": (8, None),
    "made-stereo.opus": (8, None),
    "made-vbr-cover.mp3": (8, None),
    "pcm16.aiff": (0.3, "too short"),
    "pcm24.wav": (1.71, "too short"),
    "vbr.mp3": (3.92, None),
}


@pytest.mark.parametrize("name", PICTURES)
def test_each_sample_picture_opens_as_its_owner_sees_it(shared, name):
    path, (size, corner) = shared / "formats" / name, PICTURES[name]
    image = open_picture(path)
    assert is_picture(path)
    assert (image.mode, image.size) == ("RGB", size)
    assert image.getpixel((0, 0)) == pytest.approx(corner, abs=12)
    assert np.ptp(np.asarray(image)) > 80  # neither clipped to white nor scaled to black


@pytest.mark.parametrize("name", SOUNDS)
def test_each_sample_sound_plays_and_trains_or_says_why_not(shared, joy, name):
    sound, (seconds, cause) = SoundFile(shared / "formats" / name), SOUNDS[name]
    assert not is_picture(sound.path)
    # Only PyAV 19's FFmpeg drops the padding that ends an M4A.
    slack = 0.12 if name.endswith(".m4a") else 0.01 * seconds
    assert sum(map(len, sound.stereo(48_000))) / 48_000 == pytest.approx(seconds, abs=slack)
    if cause:
        with pytest.raises(LandscapeError, match=cause):
            study(sound.mono(), name)
    else:
        ticks = len(study(sound.mono(), name).mels)
        assert ticks == pytest.approx(30 * seconds, abs=4)


@pytest.mark.parametrize("mode", ["RGB", "RGBA", "P"])
def test_a_colour_profile_is_applied_in_any_mode(shared, tmp_path, mode):
    with Image.open(shared / "formats/icc-p3.jpg") as sample:
        profile = sample.info["icc_profile"]
    brick = Image.new("RGB", (4, 4), (204, 102, 51)).convert(mode)
    brick.save(tmp_path / "wide.png", icc_profile=profile)
    red, _, blue = open_picture(tmp_path / "wide.png").getpixel((0, 0))
    assert red - blue > 204 - 51 + 20  # the same numbers mean a richer colour in P3


def test_heic_is_known_by_its_content_and_names_its_extra(shared, tmp_path, monkeypatch):
    misnamed = Path(shutil.copy(shared / "formats/photo.heic", tmp_path / "photo.jpg"))
    assert open_picture(misnamed).size == (1280, 854)
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    with pytest.raises(LandscapeError, match=r"heic extra.*inner-landscapes\[heic\]"):
        open_picture(misnamed)
    assert open_picture(shared / "formats/photo.avif").size == (800, 533)


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp"])
def test_a_picture_is_turned_upright_once(tmp_path, suffix):
    exif = Image.Exif()
    exif[0x0112] = 6  # to be turned a quarter clockwise
    upright, path = landscape((120, 90)), tmp_path / f"turned.{suffix}"
    upright.transpose(Image.Transpose.ROTATE_90).save(path, exif=exif)
    assert difference(np.asarray(open_picture(path)), np.asarray(upright)) < 8


@pytest.mark.parametrize(
    ("name", "half"),
    [
        ("deep.png", np.uint16(0x8000)),
        ("deep.pgm", np.uint16(0x8000)),
        ("12-bit.tif", np.uint16(0x800)),
        ("float.tif", np.float32(0.502)),
    ],
)
def test_deep_greys_are_scaled(tmp_path, name, half):
    Image.fromarray(np.full((4, 4), half)).save(tmp_path / name)
    assert open_picture(tmp_path / name).getpixel((0, 0)) == (128, 128, 128)


@pytest.mark.parametrize("mode", ["RGBA", "LA"])
def test_transparency_is_flattened_on_white(tmp_path, mode):
    Image.new("RGBA", (4, 4), (0, 0, 0, 55)).convert(mode).save(tmp_path / "glass.png")
    assert open_picture(tmp_path / "glass.png").getpixel((0, 0)) == (200, 200, 200)


def test_a_200_megapixel_photo_comes_back_reduced(tmp_path):
    Image.new("L", (16_320, 12_240), 90).save(tmp_path / "phone.jpg")
    image = open_picture(tmp_path / "phone.jpg")
    assert (image.size, image.getpixel((9, 9))) == ((2040, 1530), (90, 90, 90))


@pytest.mark.parametrize("size", [(25_000, 20_001), (1_000_001, 1)])
def test_a_picture_past_the_limits_is_refused_by_its_header_alone(tmp_path, size):
    path = tmp_path / "vast.png"
    Image.new("L", (1, 1)).save(path)
    data = bytearray(path.read_bytes())
    data[16:24] = struct.pack(">II", *size)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    path.write_bytes(data)
    with pytest.raises(LandscapeError, match="over 500 megapixels, or 1,000,000 pixels a side"):
        open_picture(path)


@pytest.mark.parametrize("suffix", ["avif", "jpg", "png", "tif", "webp"])
def test_a_cut_off_picture_gets_one_line(tmp_path, suffix):
    path = tmp_path / f"cut.{suffix}"
    landscape((120, 90)).save(path)
    os.truncate(path, path.stat().st_size * 2 // 3)
    with pytest.raises(LandscapeError, match=r"\A.*be read.*\Z"):
        open_picture(path)


@pytest.mark.skipif(os.name == "nt", reason="Windows allows no such names")
def test_awkward_paths_and_credits_stay_text_through_train_load_and_render(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("Heß 音楽").mkdir()
    quoted, unruly = "a:b 100%d \"c\" 'd'", '\\e\nidle = 0\n"""\x1b[31m'
    picture = Path(f"Heß 音楽/Água 1{unruly}.png")
    landscape((40, 30)).save(picture)
    song = write_sound(f"{quoted}.wav", drums(2.1))
    recipe = Recipe(steps=2, credits=quoted + unruly + os.fsdecode(b"\xff"))
    made = train_piece(picture, f"Heß 音楽/Água {quoted}.toml", song=song, recipe=recipe)

    piece = load_piece(made.preset)
    assert read_preset(made.preset).about == picture.stem
    assert piece.checkpoint.header.credits == quoted + unruly + r"\udcff"
    render(piece, f"{quoted}.mp4", song=song, run=Run(size=(32, 32), fps=10), end=0.2)
    with av.open(tmp_path / f"{quoted}.mp4") as video:
        assert len(list(video.decode(video=0))) == 2
