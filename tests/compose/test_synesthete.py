"""The shipped networks, on pictures and tunes that they have not met."""

import colorsys
from itertools import combinations, pairwise

import numpy as np
import pytest
import torch
from PIL import Image, ImageEnhance

from inner_landscapes import load_piece
from inner_landscapes.compose.melody import BEATS, HOLD, REST
from inner_landscapes.compose.sources import picture_of
from inner_landscapes.compose.synesthete.images import mosaic, tile_of
from inner_landscapes.compose.synesthete.lines import contour_of, height_of, home_of, moved
from inner_landscapes.compose.synesthete.morph import Morph, lines_between, slerp
from inner_landscapes.compose.synesthete.networks import WEIGHTS
from inner_landscapes.compose.synesthete.picture_composer import PictureComposer
from inner_landscapes.compose.synesthete.verses import Verses
from inner_landscapes.pieces.presets import bundled
from tests.harness.melodies import found_again, likeness
from tests.harness.painting import difference, landscape

ODE = torch.tensor([64, 0, 64, 0, 65, 0, 67, 0, 67, 0, 65, 0, 64, 0, 62, 0])


@pytest.fixture(scope="module")
def pictures():
    return [picture_of(load_piece(name)) for name in bundled()]


def test_the_weights_are_under_15_megabytes():
    sizes = [path.stat().st_size for path in WEIGHTS.parent.rglob("*.safetensors")]
    assert (len(sizes), sum(sizes) < 15e6) == (5, True)


def test_a_tune_comes_back_from_its_code_in_every_key_and_octave(networks):
    lines = moved(ODE.expand(43, -1), torch.arange(-26, 17))
    assert torch.equal(networks.melodies.decode(networks.melodies.encode(lines))[0], lines)


def test_a_picture_of_one_hue_favours_its_pitch_class(networks):
    hues = torch.tensor([colorsys.hsv_to_rgb(25 * n / 360, 0.7, 0.8) for n in range(12)])
    for greys in (torch.ones(1, 64, 64), tile_of(landscape()).amax(0, True)):
        lines = networks.sing(networks.hear(hues[..., None, None] * greys))
        assert home_of(lines).tolist() == list(range(12))
        assert all(len(set(line.tolist()) - {HOLD, REST}) >= 3 for line in lines)


def test_a_lighter_picture_sings_higher_and_a_higher_tune_paints_lighter(networks):
    lit = [tile_of(ImageEnhance.Brightness(landscape()).enhance(by)) for by in (0.3, 0.7, 1.3)]
    assert (height_of(networks.sing(networks.hear(torch.stack(lit)))).diff() > 3).all()
    painted = networks.paint(moved(ODE.expand(3, -1), torch.tensor([-24, -12, 12])))
    assert (painted.mean((1, 2, 3)).diff() > 0.05).all()


def test_a_picture_is_found_again_from_its_melody(networks, pictures):
    corners = np.random.default_rng(0).uniform(0, 0.6, (24, 2))
    tiles = torch.stack([tile_of(p, (*at, *at + 0.4)) for p in pictures for at in corners])
    returned = networks.paint(networks.sing(networks.hear(tiles)))
    assert found_again(tiles, returned) > 0.5
    assert found_again(tiles, returned.flip(0)) < 0.15


def test_the_five_pieces_have_five_tunes(networks, pictures):
    tunes = [Verses(networks, picture, 0).verse(0)[0] for picture in pictures]
    assert max(likeness(*pair) for pair in combinations(tunes, 2)) < 0.4


@pytest.mark.parametrize("colour", ["black", "white", "red"])
def test_even_a_flat_picture_has_verses_in_key_that_never_repeat(networks, colour):
    verses, phrases = Verses(networks, Image.new("RGB", (1, 7), colour), 0), set()
    for number in range(8):
        line, key = verses.verse(number)
        notes = line[line > REST]
        assert (len(line), key.scale[notes % 12].all(), notes[-1] % 12) == (128, True, key.tonic)
        assert 36 <= notes.min() <= notes.max() <= 83
        assert len(notes) > 30
        phrases |= set(map(tuple, line.view(4, -1).tolist()))
    assert len(phrases) == 32


def test_the_theme_is_the_pictures_and_the_seed_changes_the_rest(networks):
    first, again, other = (Verses(networks, landscape(), seed).verse(0)[0] for seed in (1, 1, 2))
    assert torch.equal(first, again)
    assert not torch.equal(first, other)
    assert torch.equal(first[: 2 * BEATS], other[12 * BEATS : 14 * BEATS])


def test_a_verse_has_a_hush_and_a_climax_and_chords_that_hold_its_melody(networks, pictures):
    for number, picture in enumerate(pictures):
        score = PictureComposer(networks, picture, 0).verse(number)
        sung = [note for note in score.notes if note.channel == 0]
        assert all(a.time + a.length < b.time for a, b in pairwise(sung))
        assert np.ptp([note.velocity for note in sung]) > 45
        bars = [
            {n.pitch % 12 for n in score.notes if n.channel and n.time // 4 == b} for b in range(16)
        ]
        assert (
            np.mean([n.pitch % 12 in bars[int(n.time // 4)] for n in sung if n.time % 2 == 0]) > 0.7
        )
        passages = list(score.split(8))
        assert sum(len(passage.notes) for passage in passages) == len(score.notes)
        assert max(n.time + n.length for passage in passages for n in passage.notes) < 8.001


def test_interpolation_keeps_to_the_sphere_and_takes_equal_ends():
    path = slerp(2 * torch.eye(2), torch.linspace(0, 1, 4))
    assert torch.allclose(path[1], torch.tensor([3**0.5, 1]))
    assert torch.allclose(slerp(torch.ones(2, 3), torch.tensor([0.5])), torch.ones(3), atol=1e-3)


def test_a_morph_leaves_one_melody_and_picture_steadily_for_the_other(networks, pictures):
    ends = landscape(), ImageEnhance.Brightness(pictures[0]).enhance(0.6)
    codes = networks.hear(torch.stack([tile_of(end) for end in ends]))
    lines, _ = lines_between(networks, *codes)
    assert torch.equal(lines[[0, 8]], networks.sing(codes))
    distances = (contour_of(lines) - contour_of(lines[0])).abs().mean(1)
    assert (distances[::2].diff() > 0).all()

    frames = np.array(list(Morph(networks, *ends).frames((48, 36))))[..., :3]
    assert len(frames) == 36 * 24
    assert difference(frames[0], np.array(ends[0].resize((48, 36), Image.Resampling.LANCZOS))) < 1
    assert (np.diff([difference(frame, frames[0]) for frame in frames[::72]]) > 0).all()


def test_a_mosaic_lays_its_tiles_row_by_row():
    greys = torch.tensor([0.1, 0.4, 0.6, 0.9])
    picture = mosaic(greys[:, None, None, None].expand(-1, 3, 64, 64))
    assert torch.allclose(picture[0, [0, 0, -1, -1], [0, -1, 0, -1]], greys)
