import json

import numpy as np
import pytest
from PIL import Image

from inner_landscapes import LandscapeError, listen
from inner_landscapes.analysis.mel import RATE
from tests.harness.commands import command
from tests.harness.painting import listen as listen_live
from tests.harness.sounds import write_sound


def test_its_json_is_what_the_painter_hears_live_and_its_sheet_shows_it(tmp_path, joy, demo):
    done = command("listen", "demo", "--json", "-o", tmp_path / "sheet.png")
    heard, live = (
        json.loads(done.stdout),
        [each.music for each in listen_live(joy.checkpoint.profile, demo)],
    )
    beats = [
        n / 30 + music.beat.due for n, music in enumerate(live, 1) if music.beat.due is not None
    ]
    np.testing.assert_allclose(heard["beats"], beats, atol=1e-3)
    assert sum(len(heard[name]) for name in ("kicks", "snares", "hats")) == sum(
        len(m.hits) for m in live
    )
    assert set(heard["bars"]) < set(heard["beats"])
    assert len(heard["sections"]) == sum(music.form.is_section for music in live) > 0
    assert (np.asarray(Image.open(tmp_path / "sheet.png")) == (255, 102, 89)).all(
        axis=2
    ).sum() > 20 * len(heard["kicks"])


def test_silence_and_a_blip_are_said_to_have_no_beat(tmp_path):
    assert (
        "no steady beat"
        in command("listen", write_sound(tmp_path / "a.wav", np.zeros(RATE))).stdout
    )
    assert listen(write_sound(tmp_path / "b.wav", np.zeros(9)), tmp_path / "b.png").beats == []


@pytest.mark.parametrize(("sheet", "cause"), [("taken.png", "exists"), ("a.jpg", "End it in .png")])
def test_a_sheet_that_cannot_be_written_is_refused(tmp_path, sheet, cause):
    (tmp_path / "taken.png").write_text("mine")
    with pytest.raises(LandscapeError, match=cause):
        listen("demo", tmp_path / sheet)
    assert (tmp_path / "taken.png").read_text() == "mine"
