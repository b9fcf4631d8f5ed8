"""Faces, titles, black, margins and travel, as a viewer sees them."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from inner_landscapes import Painter, Run
from inner_landscapes.analysis.mel import RATE
from inner_landscapes.engine import Engine
from inner_landscapes.picture.framing import shares_seen
from inner_landscapes.picture.view import View
from tests.harness.painting import difference, landscape, paint
from tests.harness.pictures import MONA_LISAS_FACE, drafted, painting, titled
from tests.harness.sounds import drums

WIDE, TALL = Run((384, 216), fps=10), Run((216, 384), fps=10)


@pytest.fixture(scope="module")
def loud(demo):
    return demo[24 * RATE : 31 * RATE]


def painted(piece, sound, run):
    """The last frame, and the view that it shows."""
    with Painter(piece, run) as painter:
        *_, frame = painter.feed(sound)
        return frame, View.between(painter.engine.painted)


def likeness(picture, box, frame, view):
    shown = view.to_shares(box.reshape(2, 2)).ravel()
    parts = [
        np.ravel(image.convert("L").resize((48, 48), box=tuple(edges * (image.size * 2))))
        for image, edges in [(picture, box), (Image.fromarray(frame), shown)]
    ]
    return np.corrcoef(*parts)[0, 1]


@pytest.mark.parametrize("run", [WIDE, TALL], ids=["wide", "tall"])
@pytest.mark.parametrize("subject", ["face", "title"])
def test_a_face_or_a_title_is_whole_and_true_at_a_climax(loud, subject, run):
    picture, box = (
        (painting("nostalgia"), MONA_LISAS_FACE) if subject == "face" else titled(painting("grief"))
    )
    piece = drafted(picture)
    careful, careless = (painted(piece.changed(care=care), loud, run) for care in (True, False))
    assert shares_seen(careful[1].edges[None], box[None]) == pytest.approx(1)
    assert 1 - likeness(picture, box, *careful) < 0.6 * (1 - likeness(picture, box, *careless))
    assert likeness(picture, box, *careful) > 0.85


def test_a_masked_part_is_kept(loud):
    picture, box = painting("joy"), np.array([0.05, 0.45, 0.3, 0.75])
    (mask := Image.new("L", (100, 100))).paste(255, (5, 45, 30, 75))
    plain = drafted(picture)
    found = plain.checkpoint.findings.with_mask(mask)
    masked = replace(plain, checkpoint=replace(plain.checkpoint, found=found))
    assert likeness(picture, box, *painted(masked, loud, TALL)) > 0.9
    assert (
        likeness(
            picture, box, *painted(plain.changed(framing="fit"), loud, Run((200, 159), fps=10))
        )
        < 0.87
    )


def test_black_stays_black_and_margins_are_painted_from_the_picture(loud):
    grounds = [titled(Image.new("RGB", (400, 400), ground))[0] for ground in ("black", "teal")]
    (black, view), (teal, _) = (
        painted(drafted(ground, kick=int(ground is grounds[0])), loud, TALL) for ground in grounds
    )
    assert view.height > 1.2
    assert black[192:].mean() < 1
    assert teal[-30:].mean(axis=(0, 1)) == pytest.approx([0, 128, 128], abs=25)
    assert teal[-30:].std(axis=(0, 1)).max() > 4  # it is paint, not a bar


def test_over_a_song_the_tones_average_to_the_pictures_own():
    picture = landscape((384, 216))
    frames = paint(drafted(picture, zoom=1), drums(40, per_second=4), Run((96, 54), fps=10))
    assert frames[100:].mean() == pytest.approx(np.mean(picture), abs=6)


def test_a_hush_shows_brushwork_where_the_picture_is_flat(loud):
    flat = drafted(Image.new("RGB", (384, 216), "slategrey"))
    frame, _ = painted(flat, np.concatenate([loud, np.zeros(12 * RATE)]), Run((640, 360), fps=5))
    away = np.abs(frame.mean(axis=-1) - frame.mean())
    assert np.median(away) > 1
    assert (away > 25).mean() < 0.003  # and no specks of the climax


def test_in_an_empty_room_the_view_travels_with_its_paint_unless_it_is_held():
    picture, run = painting("joy"), Run((192, 108), fps=5)
    piece, views, errors = drafted(picture), [], []
    with Painter(piece, run) as painter:
        for frame in painter.feed(np.zeros(62 * RATE)):
            views.append(edges := painter.engine.painted)
            box = tuple(edges.clip(0, 1) * (picture.size * 2))
            errors.append(difference(frame, np.asarray(picture.resize(run.size, box=box))))
    assert np.abs(views[-1] - views[0]).max() > 0.2
    assert max(errors[200:]) < 2 * errors[200]  # no double image on the way
    for held in ({"zoom": 1}, {"view": "focus"}, {"framing": "fit"}, {"style": "classic"}):
        with Painter(piece.changed(held), Run((32, 18), fps=1)) as painter:
            views = {tuple(painter.engine.painted) for _ in painter.feed(np.zeros(62 * RATE))}
        assert len(views) == 1, held


def test_the_trained_network_takes_over_from_the_draft_unnoticed(gl, sun, loud):
    draft = drafted(landscape())
    header = sun.checkpoint.header.model_copy(update={"source": draft.checkpoint.header.source})
    frames = []
    for then in (None, replace(sun.checkpoint, header=header)):
        engine = Engine(gl, draft.checkpoint, Run((128, 96), fps=10))
        for number, samples in enumerate(np.split(loud, 70)):
            if then and number == 50:
                engine.change(then)
            engine.step(samples, draft.settings)
        frames.append(np.asarray(Image.fromarray(engine.canvas.read()[..., :3]).reduce(16)))
        assert engine.change_left == 0
    assert 0 < difference(*frames) < 5
