import gc
import shutil
import weakref
from contextlib import closing
from threading import Event

import pytest

from inner_landscapes import LandscapeError
from inner_landscapes.pieces.presets import BUNDLED_CHECKPOINTS
from inner_landscapes.pieces.setlist import Setlist
from inner_landscapes.pieces.trainer import Trainer
from tests.harness.painting import landscape
from tests.harness.processes import eventually


def comes_to(controller, name):
    eventually(lambda: controller.request().piece.name == name)
    return controller.request().piece


def settings_of(controller):
    return controller.request().piece.settings


@pytest.fixture
def mine(tmp_path):
    (tmp_path / "mine.toml").write_text('checkpoint = "joy"\nwidth = 2\n')
    return tmp_path / "mine.toml"


def test_pieces_are_reached_in_turn_by_number_and_by_name_and_the_old_is_unloaded(controller):
    old = weakref.ref(controller.request().piece.checkpoint)
    for name, value, piece in [
        ("next", None, "nostalgia"),
        ("next", 1.0, "anxiety"),
        ("previous", None, "nostalgia"),
        ("piece", 2.0, "calm"),
        ("piece", "GRIEF", "grief"),
    ]:
        controller.apply(name, value)
        comes_to(controller, piece)
    gc.collect()
    assert old() is None


def test_several_pieces_are_the_whole_list_and_no_path_reaches_another(open_controller, mine):
    controller = open_controller("grief", "calm")
    for wanted in ("joy", str(mine), "../presets/joy.toml", 0, 3, 1.5, None, [1]):
        with pytest.raises(LandscapeError, match="There is no piece"):
            controller.apply("piece", wanted)


def test_switches_turn_over_or_take_a_state_and_a_clear_lasts_one_frame(controller):
    states = []
    for value in (None, None, 1, 1.0, 0, "on"):
        controller.apply("blackout", value)
        states.append(controller.request().blackout)
    assert states == [True, False, True, True, False, True]
    controller.apply("clear", 0)  # a button being let go
    assert not controller.request().clear
    controller.apply("clear")
    assert [controller.request().clear, controller.request().clear] == [True, False]


def test_zoom_is_held_where_it_is_and_energy_stays_in_range(controller):
    controller.zoom_level, zooms = 2, []
    for action in ("hold_zoom", "zoom_in", "zoom_in", "zoom_out", "hold_zoom"):
        controller.apply(action)
        zooms.append(settings_of(controller).zoom)
    assert zooms == [2, 3, 3, 2, "auto"]
    for action, limit in {"more_energy": 4, "less_energy": 0.1}.items():
        for _ in range(30):
            controller.apply(action)
        assert settings_of(controller).energy == limit


def test_live_changes_outlast_a_piece_until_a_reset_which_spares_the_venue(open_controller, mine):
    mine.write_text('checkpoint = "joy"\nflip = "both"')
    controller = open_controller(mine, style="classic")
    controller.apply("width", 3)
    controller.apply("dimmer", 0.5)
    controller.apply("piece", "grief")
    assert comes_to(controller, "grief").settings.width == 3
    controller.apply("reset")
    now = settings_of(controller)
    assert (now.width, now.dimmer, now.flip, now.style) == (1.05, 0.5, "both", "classic")


def test_saving_the_preset_applies_it_without_reloading_the_checkpoint(open_controller, mine):
    controller = open_controller(mine)
    checkpoint = controller.request().piece.checkpoint
    controller.apply("width", 3)
    controller.apply("curl", 3)
    (saved := mine.with_name("saved")).write_text('checkpoint = "joy"\nwidth = 0.5\n')
    saved.replace(mine)
    eventually(lambda: settings_of(controller).width == 0.5)
    assert (settings_of(controller).curl, controller.request().piece.checkpoint is checkpoint) == (
        3,
        True,
    )


@pytest.mark.parametrize(
    "text",
    [
        'checkpoint = "joy"\n# width = 1\nwidth = 99\n',
        'checkpoint = "joy"\r\n\r\nwidht = 1\r\n',
        'checkpoint = "joy"\n\nwidth = \ncurl = 1',
        'checkpoint = "joy"\n\nfocus = [1, \n',
        'width = 1\n\ncheckpoint = "gone.safetensors"\n',
    ],
)
def test_a_broken_edit_keeps_the_last_good_one_and_names_its_line(open_controller, mine, log, text):
    controller = open_controller(mine)
    mine.write_bytes(text.encode())
    eventually(lambda: log.warnings)
    assert ("line 3" in log.warnings[0], settings_of(controller).width) == (True, 2)
    controller.apply("next")
    comes_to(controller, "anxiety")
    controller.apply("previous")
    assert comes_to(controller, "mine").settings.width == 2
    mine.write_text('checkpoint = "joy"\nwidth = 4')
    eventually(lambda: settings_of(controller).width == 4)


def test_a_piece_that_will_not_load_is_named_and_can_be_stepped_past(open_controller, mine, log):
    copy = mine.with_name("copy.safetensors")
    shutil.copy(BUNDLED_CHECKPOINTS / "joy.safetensors", copy)
    mine.write_text('checkpoint = "copy.safetensors"')
    controller = open_controller("calm", mine, "grief")
    copy.write_bytes(b"spoilt")
    controller.apply("next")
    eventually(lambda: log.warnings)
    assert ("copy.safetensors is damaged" in log.warnings[0], controller.request().piece.name) == (
        True,
        "calm",
    )
    controller.apply("next")
    comes_to(controller, "grief")


def test_a_missing_checkpoint_anywhere_in_the_list_is_found_at_the_start(open_controller, mine):
    mine.write_text('checkpoint = "gone.safetensors"')
    with pytest.raises(LandscapeError, match=r"mine\.toml, line 1: There is no checkpoint"):
        open_controller("calm", mine)


def test_a_preset_saved_before_its_checkpoint_arrives_applies_when_it_does(
    open_controller, mine, log
):
    controller = open_controller(mine)
    mine.write_text("width = " + "[" * 2000)
    eventually(lambda: log.warnings)
    mine.write_text('checkpoint = "late.safetensors"\nwidth = 3')
    eventually(lambda: "late.safetensors" in log.warnings[-1])
    shutil.copy(BUNDLED_CHECKPOINTS / "calm.safetensors", mine.with_name("late.safetensors"))
    eventually(lambda: settings_of(controller).width == 3)


def test_a_picture_that_was_stepped_past_does_not_take_over(
    open_controller, tmp_path, log, monkeypatch
):
    landscape().save(tmp_path / "slow.png")
    learned, joy = Event(), (BUNDLED_CHECKPOINTS / "joy.safetensors").read_bytes()
    monkeypatch.setattr(Trainer, "trained", lambda *_: learned.wait(60) and joy)
    controller = open_controller("calm", tmp_path / "slow.png", "grief")
    for name in ("slow", "grief"):
        controller.apply("next")
        comes_to(controller, name)
    learned.set()
    eventually(lambda: "Learned slow.png." in log.news)
    assert controller.request().piece.name == "grief"


def test_pieces_may_have_the_names_of_bundled_ones(tmp_path, mine):
    landscape().save(tmp_path / "joy.png")
    own = Setlist([str(mine.rename(tmp_path / "Calm.toml"))])
    assert [entry.name for entry in own.entries] == ["anxiety", "Calm", "grief", "joy", "nostalgia"]
    with closing(Setlist([str(tmp_path / "joy.png")])) as setlist:
        assert (setlist.current.name, setlist.current.files) == ("joy-2", (tmp_path / "joy.png",))
