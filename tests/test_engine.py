import numpy as np
import pytest

from inner_landscapes import LandscapeError, Painter, Run, load_piece, render
from inner_landscapes.analysis.mel import RATE
from inner_landscapes.engine import Engine
from tests.harness.painting import SMALL, difference, paint

STYLES = pytest.mark.parametrize("style", ["brush", "classic"])


def sun_size(frame):
    """The width and height of the red disc."""
    red = frame.astype(int) @ [1, -1, -1] > 70
    return [(red.sum(axis) > 3).sum() for axis in (0, 1)]


@STYLES
def test_the_same_seed_gives_the_same_frames_and_another_does_not(joy, demo, style):
    piece, sound = joy.changed(style=style), demo[28 * RATE : 30 * RATE]
    frames = paint(piece, sound)
    np.testing.assert_array_equal(paint(piece, sound), frames)
    assert difference(paint(piece, sound, Run(SMALL.size, seed=1))[-1], frames[-1]) > 2


@pytest.mark.parametrize(("style", "rate"), [("brush", RATE), ("classic", RATE), ("brush", 48_000)])
def test_a_saved_painting_goes_on_identically_in_a_new_engine(joy, demo, tmp_path, style, rate):
    piece = joy.changed(style=style)
    before, after = np.split(demo[12 * RATE : 24 * RATE], [5 * RATE + 123])
    with Painter(piece, SMALL, rate=rate) as first:
        list(first.feed(before))
        np.savez(tmp_path / "state.npz", **first.save())
        expected = list(first.feed(after))
    with Painter(piece, SMALL, rate=rate) as second:
        second.restore(np.load(tmp_path / "state.npz"))
        frames = np.array(list(second.feed(after)), int)
    assert difference(frames, expected) <= 0.01 * (rate != RATE)  # the resampler rounds otherwise


def test_frames_do_not_depend_on_block_size_or_on_another_open_painter(joy, demo):
    sound = np.repeat(demo[28 * RATE : 29 * RATE], 2)
    with Painter(joy, SMALL, rate=44_100) as one, Painter(joy, SMALL, rate=44_100) as other:
        whole = list(one.feed(sound, last=True))
        pieces = [frame for block in np.array_split(sound, 97) for frame in other.feed(block)]
        pieces += other.feed(np.zeros(0), last=True)
    assert len(whole) == 30
    np.testing.assert_array_equal(pieces, whole)


@STYLES
def test_the_canvas_starts_blank_and_is_never_cleared(joy, demo, style):
    covered = (paint(joy.changed(style=style), demo[: 4 * RATE]).max(axis=-1) > 0).mean(axis=(1, 2))
    assert covered[0] < 0.5
    assert covered[-1] > 0.98
    assert np.diff(covered).min() > -0.002


@pytest.mark.parametrize("framing", ["fill", "fit"])
@pytest.mark.parametrize("size", [(400, 200), (200, 400)])
def test_a_picture_is_never_stretched(sun, demo, size, framing):
    frame = paint(sun.changed(framing=framing, zoom=1, gestures=0), demo[: 7 * RATE], Run(size))[-1]
    scale = (max if framing == "fill" else min)(size[0] / 480, size[1] / 360)
    assert sun_size(frame) == pytest.approx([90 * scale] * 2, rel=0.12)
    assert frame[:4, :4].any() == (framing == "fill")


def test_zoom_closes_in_by_the_checkpoints_crop(sun, demo):
    wide, close = (
        paint(sun.changed(zoom=level, gestures=0), demo[: 7 * RATE])[-1] for level in (1, 3)
    )
    assert sun_size(close)[0] / sun_size(wide)[0] == pytest.approx(512 / 300, rel=0.08)


def test_the_focus_moves_the_view_and_the_tint_colours_it(sun, demo):
    frame = paint(sun.changed(focus=(0, 0.5), zoom=1, tint=(1, 0, 0)), demo[: 5 * RATE])[-1]
    reddest = frame[100:156, :, 0].mean(axis=0) > 210
    assert np.flatnonzero(reddest).mean() == pytest.approx(256 * 240 / 360, abs=8)
    assert frame[..., 1:].mean() < 3


def test_samples_that_are_not_numbers_do_no_harm(joy, demo):
    clean = demo[: 2 * RATE].copy()
    clean[1000:1003] = 0
    spoilt = clean.copy()
    spoilt[1000:1003] = np.nan, np.inf, -np.inf
    np.testing.assert_array_equal(paint(joy, spoilt), paint(joy, clean))


@pytest.mark.parametrize("samples", [np.zeros(9, np.int16), np.zeros((2, 5000))])
def test_samples_that_would_be_misread_are_refused(joy, samples):
    with Painter(joy, SMALL) as painter, pytest.raises(LandscapeError, match="Samples cannot"):
        painter.feed(samples)


def test_a_fractional_frame_rate_does_not_drift_in_thirty_days():
    assert Run(fps=30_000 / 1001).samples_by(30_000 * 2600) == 1001 * 2600 * RATE


def test_a_change_of_framing_or_tint_repaints_a_canvas_at_rest(sun):
    with Painter(sun.changed(idle=0), Run((256, 128), fps=10)) as painter:
        list(painter.feed(np.zeros(20 * RATE), last=True))
        painter.settings = painter.settings.changed({"framing": "fit", "tint": (1, 1, 0)})
        *_, frame = painter.feed(np.zeros(15 * RATE))
    assert not frame[:, :40].any()
    assert frame[..., 2].mean() < 5 < frame[..., 1].mean()


@STYLES
@pytest.mark.parametrize("loud", [False, True])
def test_a_new_piece_paints_over_the_old_in_its_time_and_never_blanks(gl, joy, demo, style, loud):
    joy = joy.changed(broken_colour=0, relief=0)
    red, blue = (joy.changed(style=style, tint=t, change_seconds=2) for t in [(4, 0, 0), (0, 0, 4)])
    engine = Engine(gl, joy.checkpoint, Run((128, 128)))
    engine.underpaint(red.settings.changed({"style": "brush"}))
    engine.change(joy.checkpoint)
    old = []
    for samples in np.split(demo[28 * RATE : 30 * RATE] * loud, 60):
        engine.step(samples, blue.settings)
        frame = engine.canvas.read()[..., :3]
        old.append(frame[..., 0].mean())
        assert frame.max(axis=-1).mean() > 100
    assert old[12] > 0.6 * old[0]
    assert old[-1] < 0.05 * old[0]


def test_the_dimmer_scales_the_frames(joy, demo):
    full, half = (paint(joy.changed(dimmer=level), demo[:RATE]) for level in (1, 0.5))
    assert np.abs(half - full / 2).max() <= 0.5


def test_the_api_takes_names_dicts_and_a_rate_as_sound_libraries_give_it(joy):
    with Painter("joy", Run([64.0, 48]), rate=44_100.0) as painter:
        painter.settings = {"energy": 2}
        assert painter.settings == joy.changed({"energy": 2}).settings
        assert [frame.shape for frame in painter.feed(np.zeros((2000, 16)))] == [(48, 64, 3)]
        painter.feed(np.zeros((2, 16)))  # the channels are known by now


@pytest.mark.parametrize(
    ("slip", "cause"),
    [
        (lambda painter: painter.feed(np.zeros((2, 64))), r"add \.T"),
        (lambda painter: setattr(painter, "settings", {"enrgy": 1}), "Did you mean 'energy'"),
        (lambda painter: setattr(painter, "settings", "calm"), "Settings cannot be 'calm'"),
        (lambda _: Painter("joy", rate=44_100.5), "whole number"),
        (lambda _: Painter("joy", rate="44100"), "cannot be '44100'"),
        (lambda _: Painter("joy", (640, 360)), "Run.size="),
        (lambda _: Painter(None), "The piece cannot be None"),
        (lambda _: render("joy", "a.mp4", end="0:01"), "--end cannot be '0:01'"),
        (lambda _: render("joy", "a.mp4", channels=1), "channels cannot be 1"),
        (lambda _: Run("1920x1080"), "size cannot be"),
    ],
)
def test_a_slip_in_the_api_gets_one_line(joy, slip, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Painter(joy, Run((16, 16))) as painter, pytest.raises(LandscapeError, match=cause):
        slip(painter)


def test_a_fitted_piece_brings_its_margins_with_it(gl, joy):
    wide, tall = (piece.changed(framing="fit", zoom=1) for piece in (joy, load_piece("calm")))
    engine, lit = Engine(gl, wide.checkpoint, Run((160, 90))), []
    engine.underpaint(wide.settings)
    engine.change(tall.checkpoint)
    for _ in range(95):
        engine.step(np.zeros(735), tall.settings)
        lit.append(engine.canvas.read()[:, 25:40, :3].mean())
    assert (lit[0] > 80, lit[25] == lit[0], lit[-1]) == (True, True, 0)
    assert np.diff(lit).min() > -lit[0] / 10
