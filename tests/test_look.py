"""Each style's look, against reference images."""

import numpy as np
import pytest
from PIL import Image

from inner_landscapes import Run, load_piece
from inner_landscapes.analysis.mel import HOP, RATE
from inner_landscapes.engine import Engine
from inner_landscapes.paint.styles import STYLES
from inner_landscapes.pieces.presets import bundled
from tests.harness.painting import paint
from tests.harness.reference import compare


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(("shape", "size"), [("wide", (192, 108)), ("tall", (108, 192))])
def test_an_opening_a_climax_and_a_rest(reference, joy, demo, style, shape, size):
    """Classic walkers never end, so rounding on another processor would soon lead them apart."""
    loud, rest = (2, 1) if style == "classic" else (9, 4)
    sound = np.concatenate([demo[(31 - loud) * RATE : 31 * RATE], np.zeros(rest * RATE)])
    frames = paint(joy.changed(style=style), sound, Run(size))
    reference(f"{style}-{shape}", frames[[15, 30 * loud - 5, -1]])


@pytest.mark.parametrize("style", STYLES)
def test_a_change_to_a_fitted_piece(reference, gl, joy, demo, style):
    calm = load_piece("calm").changed(style=style, framing="fit", change_seconds=2)
    engine, frames = Engine(gl, joy.checkpoint, Run((192, 108))), []
    engine.underpaint(joy.settings)
    engine.change(calm.checkpoint)
    for samples in np.split(demo[28 * RATE :][: 60 * HOP], 60):
        engine.step(samples, calm.settings)
        frames.append(engine.canvas.read())
    reference(f"{style}-change", frames[19::20])


def test_each_bundled_piece(reference, demo):
    sound, run = demo[27 * RATE : 30 * RATE], Run((108, 108))
    reference("pieces", [paint(name, sound, run)[-1] for name in bundled()])


def test_a_slight_change_fails_and_leaves_a_picture_of_the_difference(joy, demo, tmp_path):
    usual, wider = (paint(joy.changed(width=w), demo[28 * RATE : 29 * RATE]) for w in (1, 1.01))
    compare(usual[-1:], tmp_path / "a.png", update=True)
    with pytest.raises(AssertionError, match=r"See .*a\.difference\.png"):
        compare(wider[-1:], tmp_path / "a.png")
    assert np.asarray(Image.open(tmp_path / "a.difference.png"))[512:].any()
    compare(usual[-1:], tmp_path / "a.png")
    assert not (tmp_path / "a.difference.png").exists()
