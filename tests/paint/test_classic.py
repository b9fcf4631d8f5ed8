from dataclasses import replace

import numpy as np
import pytest

from inner_landscapes import Settings
from inner_landscapes.analysis.listener import AudioFeatures
from inner_landscapes.paint.canvas import Canvas, Field
from inner_landscapes.paint.map_textures import MapTextures
from inner_landscapes.paint.styles.classic import WALKER, Classic, Controls, controls_for
from tests.harness.painting import frame_context, plain_maps

FIELD = Field(0, 0, 1080, 1080, 1)
STRAIGHT = Controls(step=(5, 5), turn=(0, 0), width=(1, 1), opacity=(1, 1), steps=(1, 1))


def context(zoom=0, intensity=0.5, **settings):
    return frame_context(AudioFeatures(np.zeros(64), intensity), Settings(**settings), zoom=zoom)


@pytest.fixture
def canvas(gl):
    canvas = Canvas(gl, (1080, 1080))
    canvas.use(FIELD.viewport)
    return canvas


@pytest.fixture
def classic(gl, canvas):
    """On a picture whose openness is 0.25, 1 and 0 at the three zoom levels."""
    regions = np.array([[[64, 255, 0, 0]], [[63, 255, 0, 0]]], np.uint8)
    maps = MapTextures(gl, replace(plain_maps(), regions=regions))
    maps.use()
    return Classic(gl)


def step(classic, place, heading, controls=STRAIGHT, count=1, zoom=0):
    classic.walkers = np.array([(place, heading)] * count, WALKER)
    return classic.take_steps(context(zoom), controls)


def test_10_10_steps_to_15_10(classic):
    assert step(classic, (10, 10), 0)["place"].tolist() == [[15, 10]]


@pytest.mark.parametrize(("zoom", "blend"), [(0, 4), (1, 10), (2, 2)])
def test_a_quarter_of_10_and_the_rest_of_2_blend_to_4_at_that_zoom_level(classic, zoom, blend):
    controls = Controls((2, 10), (0, 0), (2, 10), (0.02, 0.1), (2, 10))
    place = (10, 405)  # where the map reads 63.75 out of 255
    steps = step(classic, place, 0, controls, zoom=zoom)
    assert len(steps) == blend
    assert steps["place"][0, 0] - 10 == pytest.approx(blend, abs=0.02)
    assert steps["width"][0] == pytest.approx(blend, abs=0.02)
    assert steps["opacity"][0] == pytest.approx(blend / 100, abs=0.0002)


def test_a_walker_reflects_at_the_border(classic):
    (taken,) = step(classic, (1078, 500), 0)
    assert taken["place"] == pytest.approx([1077, 500])
    assert abs(taken["heading"]) == pytest.approx(np.pi, abs=1e-3)


def test_turns_are_gaussian_with_the_blended_deviation(classic):
    turns = step(classic, (500, 405), 0, replace(STRAIGHT, turn=(0.2, 1)), 20_000)["heading"]
    assert (turns.mean(), turns.std()) == pytest.approx((0, 0.4), abs=0.01)
    assert np.mean(np.abs(turns) < 0.4) == pytest.approx(0.683, abs=0.01)


def test_the_four_intensity_laws_take_the_pieces_scales():
    settings = Settings(step_scale=1, turn_scale=2, width_scale=3, opacity_scale=4)
    controls = controls_for(0.5, settings, 1 / 30)
    found = [law[1] for law in (controls.step, controls.turn, controls.width, controls.opacity)]
    assert found == pytest.approx([10.3, 2 * 1.02, 3 * 4, 4 * 30 / 255])


def test_walkers_start_on_a_grid_and_never_leave_the_field(classic):
    classic.walk(context(walkers=100, step_scale=0))
    assert np.histogram2d(*classic.walkers["place"].T, 10, [[0, 1080]] * 2)[0].min() == 1
    for _ in range(50):
        places = classic.walk(context(intensity=1, walkers=100, step_scale=4, steps=8))
        assert 0 <= places.min() <= places.max() <= 1


def test_the_faintest_stroke_builds_up_to_its_colour(classic, canvas):
    faint = context(zoom=1, intensity=0, walkers=1, steps=1, step_scale=4, opacity_scale=1)
    for _ in range(3000):
        classic.walkers = np.array([((100, 100.5), 0)], WALKER)
        classic.walk(faint)
        classic.draw(faint, np.array([[0.8, 0.4, 0.2]]))
    assert canvas.read()[100, 100, :3] == pytest.approx([204, 102, 51], abs=1)
