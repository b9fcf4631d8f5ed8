"""The note-colour map."""

import colorsys

import pytest
import torch

from inner_landscapes.compose.melody import HOLD, REST
from inner_landscapes.compose.synesthete.lines import LENGTH, sounding
from tools.train.note_colours import colours_of, lines_of, pictures_of


def test_hue_is_pitch_class_from_red_to_violet_and_value_is_octave():
    colours = [colorsys.rgb_to_hsv(*rgb) for rgb in colours_of(torch.arange(36, 84)).tolist()]
    hues, _, values = torch.tensor(colours).view(4, 12, 3).unbind(-1)
    assert torch.allclose(360 * hues, torch.linspace(0, 275, 12).expand(4, -1), atol=0.01)
    assert (values.diff(dim=0) > 0.1).all()
    assert (values.diff(dim=1) == 0).all()


def test_a_held_note_is_a_run_of_pixels_read_row_by_row():
    picture = pictures_of(torch.tensor([[60, HOLD, HOLD, 69, REST] + [HOLD] * 11]))[0]
    runs = picture.flatten(1).T.unique_consecutive(dim=0, return_counts=True)
    assert torch.equal(runs[0], colours_of(torch.tensor([60, 69, REST])))
    assert runs[1].tolist() == [768, 256, 3072]


@pytest.mark.parametrize("pitches", [(36, 84), (60, 62)])
def test_any_line_comes_back_from_its_picture_in_bytes(pitches):
    random = torch.Generator().manual_seed(0)
    lines = torch.randint(*pitches, (300, LENGTH), generator=random)
    kinds = torch.rand(lines.shape, generator=random)
    lines[kinds < 0.5] = REST
    lines[:, 1:][kinds[:, 1:] < 0.4] = HOLD
    lines[:, 1:][(lines[:, 1:] == REST) & (sounding(lines)[:, :-1] == REST)] = HOLD
    assert torch.equal(lines_of((pictures_of(lines) * 255).round() / 255), lines)
