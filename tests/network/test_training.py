from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from inner_landscapes import LandscapeError, Recipe, Run, load_piece, train_piece
from inner_landscapes.analysis import profile
from inner_landscapes.analysis.mel import RATE, Analyser
from inner_landscapes.analysis.profile import study
from inner_landscapes.audio.file import SoundFile
from inner_landscapes.network.model import colours_at
from inner_landscapes.network.targets import Targets, psnr_db
from inner_landscapes.network.training import SCHEDULES, train
from inner_landscapes.picture.reading import open_picture
from inner_landscapes.picture.view import pixel_centres
from tests.harness.painting import difference, landscape, listen, paint
from tests.harness.sounds import drums, hiss, tone, write_sound

PIECES = ["joy", "calm", "anxiety", "nostalgia", "grief"]


def worst_psnr(checkpoint, image, sound):
    targets = Targets(image, checkpoint.header, checkpoint.profile.typical_mel)
    points = pixel_centres(512, round(512 / checkpoint.header.picture_aspect))[::2, ::2]
    heard = listen(checkpoint.profile, sound)
    return min(
        psnr_db(colours_at(checkpoint.network, points, m.mel), targets.colours_at(points, m.mel, 0))
        for m in heard[:: len(heard) // 7]
    )


def test_training_reaches_33_db_on_music_that_it_never_heard(sun):
    other = drums(8, per_second=3) + tone([330, 495, 2640], 8, level_db=-26)
    assert worst_psnr(sun.checkpoint, landscape(), other) > 33


@pytest.mark.parametrize("name", PIECES)
def test_each_bundled_piece_reaches_33_db_on_another_song(shared, demo, name):
    image = open_picture(shared / f"pieces/{name}.jpg")
    assert worst_psnr(load_piece(name).checkpoint, image, demo) > 33


@pytest.mark.parametrize("name", PIECES)
def test_loud_frames_are_brighter_and_richer_than_quiet_ones(demo, name):
    checkpoint = load_piece(name).checkpoint
    heard = sorted(listen(checkpoint.profile, demo), key=lambda music: music.mel.mean())
    quiet, loud = (
        colours_at(checkpoint.network, pixel_centres(64, 64), heard[n].mel) for n in (120, -60)
    )
    assert (loud - quiet).mean() * 255 > 12
    assert np.ptp(loud, axis=-1).mean() > 1.1 * np.ptp(quiet, axis=-1).mean()


def test_training_leaves_a_sheet_and_a_falling_loss(trained, sun):
    losses = sun.checkpoint.losses
    assert losses[-20:].mean() < losses[0] / 10
    assert trained.psnr_db > 33
    with Image.open(trained.sheet) as sheet:
        red = (np.asarray(sheet).astype(int) @ [1, -1, -1]) > 90
    # The sun shows in each of four columns and three rows of tiles.
    assert [(np.diff(red.any(axis).astype(int)) == 1).sum() for axis in (0, 1)] == [4, 3]


def test_the_same_seed_trains_the_same_network(demo):
    song = study([demo[: 4 * RATE]], "demo")
    one, same, other = (train(landscape(), song, Recipe(steps=5, seed=n)) for n in (1, 1, 2))
    np.testing.assert_array_equal(one.losses, same.losses)
    assert not np.array_equal(one.losses, other.losses)


def test_the_classic_recipe_infers_zoom_from_the_music_and_paints_in_both_styles(
    joy, demo, monkeypatch
):
    # The same network, frames and rate. A picture this plain needs far fewer points.
    monkeypatch.setitem(SCHEDULES, "classic", replace(SCHEDULES["classic"], points=32))
    song = study([demo], "demo")
    checkpoint = train(landscape(), song, Recipe("classic", steps=300))
    assert (checkpoint.header.shape.hidden, checkpoint.header.shape.grids) == (256, ())
    by_loudness = song.mels[np.argsort(song.mels.mean(axis=1))]
    quiet, loud = (
        colours_at(checkpoint.network, pixel_centres(64, 48), by_loudness[n]) for n in (90, -60)
    )
    sun_areas = [((colours @ [1, -1, -1]) > 0.1).sum() for colours in (quiet, loud)]
    assert sun_areas[1] > 1.5 * sun_areas[0] > 0
    for style in ("brush", "classic"):
        piece = replace(joy, checkpoint=checkpoint)
        piece = piece.changed(style=style, focus=(0.5, 0.5), walkers=400)
        frame = paint(piece, demo[28 * RATE : 31 * RATE], Run(size=(256, 256), fps=10))[-1]
        assert difference(frame[120:136, 120:136], np.array([250, 60, 30])) < 50


@pytest.mark.parametrize(
    ("sound", "cause"), [(hiss(0.5, -20), "too short"), (np.zeros(5 * RATE), "silent")]
)
def test_a_song_with_nothing_to_learn_is_refused_and_leaves_no_files(tmp_path, sound, cause):
    landscape().save(tmp_path / "a.png")
    song = write_sound(tmp_path / "a.wav", sound)
    with pytest.raises(LandscapeError, match=cause):
        train_piece(tmp_path / "a.png", tmp_path / "a.toml", song=song)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.png", "a.wav"]


@pytest.mark.parametrize("size", [(1, 1), (10_000, 1), (20, 20_000)])
def test_flat_tiny_and_very_long_pictures_train_and_paint(tmp_path, demo, size):
    Image.new("RGB", size, (200, 90, 40)).save(tmp_path / "flat.png")
    song = write_sound(tmp_path / "a.wav", demo[: 3 * RATE])
    made = train_piece(
        tmp_path / "flat.png", tmp_path / "a.toml", song=song, recipe=Recipe(steps=80)
    )
    piece = load_piece(made.preset)
    assert max(piece.checkpoint.maps.regions.shape) <= 8192  # as textures, which GL limits
    frame = paint(piece, demo[: 5 * RATE], Run(size=(64, 64), fps=10))[-1]
    assert difference(frame, np.array([200, 90, 40])) < 30


def test_a_piece_hears_its_training_song_as_training_did(shared, joy):
    sound = np.concatenate(list(SoundFile(shared / "pieces/joy.ogg").mono()))
    studied = study([sound], "joy")
    untouched = joy.settings.changed({"gain_db": 0, "gate_db": -120, "flash_limit": False})
    mels = np.array([music.mel for music in listen(joy.checkpoint.profile, sound, untouched)])
    assert np.abs(mels - studied.mels[500]).max(axis=1).min() < 1e-4


@pytest.fixture
def brief_excerpts(monkeypatch):
    """At most eight passages of a second, so that a minute counts as a long song."""
    monkeypatch.setattr(profile, "PASSAGE_TICKS", 30)
    monkeypatch.setattr(profile, "MOST_PASSAGES", 8)


def test_a_long_song_is_studied_in_passages_from_start_to_end(joy, brief_excerpts):
    rising = [tone(400 * 1.05**second, 1) for second in range(56)]
    pitches = study(rising, "long").mels[15::30].argmax(axis=1)
    whole = Analyser(joy.checkpoint.profile.filters, joy.checkpoint.profile.zoom_filters)
    assert pitches.tolist() == [whole.feed(second)[15].mel.argmax() for second in rising[::8]]


@pytest.mark.parametrize("at", [3, 37])
def test_the_little_music_in_a_long_silence_is_all_studied(joy, brief_excerpts, at):
    sound = np.zeros(50 * RATE)
    sound[at * RATE : (at + 2) * RATE] = hiss(2, -20)
    assert len(study([sound], "sparse").mels) == 60
    with pytest.raises(LandscapeError, match="silent"):
        study([sound[-10 * RATE :]], "empty")
