"""`render` and `Painter` do what a performer can, and to the same frames."""

import numpy as np
import pytest
from PIL import Image

from inner_landscapes import LandscapeError, Painter, Run, load_piece, render
from inner_landscapes.analysis.mel import HOP, RATE
from inner_landscapes.pieces.presets import bundled
from tests.harness.commands import ROOT, command
from tests.harness.painting import difference, landscape, paint
from tests.harness.sounds import write_sound

RUN = Run((64, 48))
GRID = ROOT / "tests/stored/grid.toml"
EVENTS = [
    (0.2, "change_seconds", 0.5),
    (0.3, "blackout"),
    (0.4, "blackout", 0),
    (0.5, "freeze", "on"),
    (0.7, "freeze", "off"),
    (0.8, "next"),
    (1.0, "more_energy"),
    (1.2, "zoom_in"),
    (1.4, "clear"),
    (1.5, "piece", str(GRID)),
    (2.5, "style", "classic"),
    (2.8, "reset"),
]


@pytest.fixture
def song(demo, tmp_path):
    return write_sound(tmp_path / "song.wav", demo[28 * RATE : 31 * RATE])


def frames_in(folder):
    return np.array([Image.open(path) for path in sorted(folder.iterdir())])


def test_the_command_the_function_and_a_painter_give_the_same_frames(demo, song, tmp_path):
    render("joy", song=song, run=RUN, events=EVENTS[::-1], frames=tmp_path / "api")
    typed = [f"--at={at},{'='.join(map(str, rest))}" for at, *rest in EVENTS]
    done = command("render", "-i", song, "--size", "64x48", "--frames", tmp_path / "cli", *typed)
    assert (done.returncode, done.stderr) == (0, "")
    fed, due = [], {round(30 * at): rest for at, *rest in EVENTS}
    with Painter("joy", RUN) as painter:
        for number in range(90):
            if number in due:
                painter.apply(*due[number])
            fed += painter.feed(demo[28 * RATE + number * HOP :][:HOP])
    frames = frames_in(tmp_path / "api")
    np.testing.assert_array_equal(frames_in(tmp_path / "cli"), frames)
    np.testing.assert_array_equal(fed, frames)

    assert [n for n, frame in enumerate(frames) if not frame.any()] == [9, 10, 11]
    assert [n for n in range(12, 90) if (frames[n] == frames[n - 1]).all()] == list(range(15, 21))
    assert frames[42].mean() < frames[41].mean() / 2
    grid, joy = (
        paint(load_piece(name).changed(zoom=2), demo[28 * RATE : 31 * RATE], RUN)[-1]
        for name in (GRID, "joy")
    )
    assert difference(frames[74], grid) < difference(frames[74], joy) / 2


def test_what_comes_before_the_start_is_in_force_from_the_first_frame(song, tmp_path):
    span = {"song": song, "run": RUN, "start": 2, "painted": True}
    events = [(1, "piece", "grief"), (1.5, "dimmer", 0.5)]
    render("joy", frames=tmp_path / "changed", events=events, changes={"zoom": 1}, **span)
    render(load_piece("grief").changed(dimmer=0.5, zoom=1), frames=tmp_path / "plain", **span)
    changed, plain = (frames_in(tmp_path / name)[0] for name in ("changed", "plain"))
    assert difference(changed, plain) < 3 < plain.mean()


@pytest.mark.parametrize(
    ("event", "cause"),
    [
        ((2, "enrgy", 1), "At 2 s: .*Did you mean 'energy'"),
        ((2, "energy"), "needs a value"),
        ((2, "piece", "greif"), "Did you mean 'grief'"),
        ((2, "piece", "gone.jpg"), "no picture at gone.jpg"),
        ((2, "piece", 6), "no piece 6 among the 5"),
        ((2, "snapshot"), "needs a window"),
        ((-1, "clear"), "time cannot be -1"),
        ("clear", "An event cannot be 'clear'"),
    ],
)
def test_a_bad_event_is_refused_before_any_painting(tmp_path, event, cause):
    with pytest.raises(LandscapeError, match=cause):
        render("joy", tmp_path / "a.mp4", events=[event], progress=lambda *_: pytest.fail("began"))
    assert not (tmp_path / "a.mp4").exists()


def test_an_event_past_the_songs_end_is_told_of_but_not_one_past_an_excerpts(song, tmp_path, log):
    for end in (1, None):
        late = {"events": [(40, "clear")], "end": end, "warn": log.warn}
        render("joy", frames=tmp_path / str(end), song=song, run=RUN, **late)
    assert ["ends at 3.0 s, so what was set for 40 s" in line for line in log.warnings] == [True]


def test_a_picture_that_an_event_names_is_never_written_over(tmp_path, monkeypatch):
    monkeypatch.setattr("inner_landscapes.pieces.loader.QUICK_STEPS", 2)
    landscape((32, 24)).save(picture := tmp_path / "000003.png")
    with pytest.raises(LandscapeError, match="also an input"):
        render("joy", frames=tmp_path, force=True, events=[(1, "piece", picture)])
    assert picture.exists()


def test_a_painters_changes_outlast_a_piece_but_a_pieces_own_settings_do_not(joy):
    with Painter(joy.changed(curl=3), RUN) as painter:
        painter.settings = painter.settings.changed({"jag": 2})
        painter.apply("piece", 2)
        assert painter.settings == load_piece(list(bundled())[1]).changed(jag=2).settings
        painter.apply("piece", "joy")
        painter.apply("piece", other := joy.changed(jag=1))
        assert painter.settings == other.changed(jag=2).settings
        painter.apply("reset")
        assert painter.settings == other.settings


def test_a_painter_that_has_changed_piece_can_be_restored(demo):
    with Painter("joy", RUN) as first, Painter("joy", RUN) as second:
        for painter in (first, second):
            painter.apply("piece", "calm")
        list(first.feed(demo[28 * RATE : 29 * RATE]))
        second.restore(first.save())
        rest = demo[29 * RATE : 30 * RATE]
        np.testing.assert_array_equal(list(second.feed(rest)), list(first.feed(rest)))


def test_a_background_is_for_the_pictures_among_the_pieces(song, tmp_path, monkeypatch):
    monkeypatch.setattr("inner_landscapes.pieces.loader.QUICK_STEPS", 2)
    Image.new("RGBA", (8, 8)).save(picture := tmp_path / "clear.png")
    rest = {"song": song, "run": RUN, "events": [(1, "piece", "grief")], "force": True}
    assert render(picture, tmp_path / "a.mp4", background="black", end=1.2, **rest) == 36
    with pytest.raises(LandscapeError, match="background cannot be"):
        render("joy", tmp_path / "a.mp4", background="nonsense", **rest)
