"""Looks and routes."""

import re
from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest

from inner_landscapes import LandscapeError, Painter, Run, load_piece
from inner_landscapes.analysis.signals import SIGNALS
from inner_landscapes.control.controller import Controller
from inner_landscapes.control.look_saver import LookSaver
from inner_landscapes.pieces.looks import Looks, look_files, own_folder, read_look
from inner_landscapes.pieces.selector import OfflineSetlist
from inner_landscapes.settings import movable
from inner_landscapes.show.file import read_show
from inner_landscapes.show.playlist import Playlist
from tests.harness.band import groove, groove_times
from tests.harness.commands import ROOT
from tests.harness.painting import difference

TINY = Run((48, 48))


@pytest.fixture
def live(joy):
    return lambda look=None, **changes: Controller(
        OfflineSetlist(joy), changes, Looks(look, is_live=True)
    )


def routed(joy, routes, name, seconds=8):
    with Painter(joy.changed(routes=routes), TINY) as painter:
        painter.apply("beat", 1)
        frames = painter.feed(groove(seconds))
        return np.array([getattr(painter.engine.routed(painter.settings), name) for _ in frames])


def test_each_bundled_look_paints_differently(joy):
    frames = []
    for name in ["own", *look_files()]:
        with Painter(joy, Run((96, 96))) as painter:
            painter.apply("look", name)
            frames.append(list(painter.feed(groove(4)))[-1])
    assert len(frames) == 7
    assert min(difference(one, other) for n, one in enumerate(frames) for other in frames[:n]) > 5


def test_a_look_undoes_earlier_faders_keeps_the_rooms_settings_and_outlasts_a_piece(live):
    controller = live("mist", width=3)
    assert (controller.settings.width, controller.settings.softness) == (3, 1)
    for name, value in {"jag": 3, "curl": 4, "dimmer": 0.5, "tempo": 99, "look": "STORM"}.items():
        controller.apply(name, value)
    controller.apply("piece", "calm")
    controller.apply("length", 0.5)
    now = controller.request().piece.settings
    assert (now.jag, now.curl, now.width, now.length, now.dimmer, now.tempo) == (
        0.8,
        0,
        0.75,
        0.5,
        0.5,
        99,
    )
    controller.apply("next_look")
    assert (controller.look.name, controller.settings.length) == ("own", 2.3)
    controller.apply("reset")
    assert (controller.look.name, controller.settings.width) == ("mist", 3)


def test_what_is_dialled_in_is_saved_as_a_look_that_is_on_offer_now_and_later(live):
    controller = live()
    with closing(LookSaver(SimpleNamespace(controller=controller))):
        with pytest.raises(LandscapeError, match="no look to save"):
            controller.apply("save_look")
        for name, value in {
            "look": "club",
            "tint": "1,0.9,0.8",
            "dimmer": 0.2,
            "save_look": None,
        }.items():
            controller.apply(name, value)
    (path,) = own_folder().iterdir()
    wanted = controller.settings.changed({"dimmer": 1})
    assert live(path.stem).settings == live(path).settings == wanted
    controller.apply("look", 8)
    assert controller.look.path == path


def test_live_no_path_is_opened_and_a_broken_look_of_the_users_is_left_out(live, log, tmp_path):
    own_folder().mkdir(parents=True)
    (own_folder() / "bad.toml").write_text("width = 99")
    (tmp_path / "good.toml").write_text("width = 2")
    with pytest.raises(LandscapeError, match="There is no look"):
        live().apply("look", str(tmp_path / "good.toml"))
    assert re.search("bad.toml, line 1: width cannot be 99.* left out", log.warnings[0])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("flash_limit = false", "line 1: A look cannot set flash_limit"),
        ('checkpoint = "joy"', "is a preset"),
        ("format = 2", "Upgrade"),
        (
            'width = 1\n[[routes]]\nsignal = "kik"\nsetting = "width"\namount = 1',
            "line 2: Route 1.*'kick'",
        ),
        (
            'routes = [{signal = "kick", setting = "style", amount = 1}]',
            "cannot have the setting 'style'",
        ),
        ('routes = [{signal = "kick", setting = "width"}]', "has no amount"),
        (
            'routes = "kick width 1; hat curl 1 -2"',
            "Route 2 cannot have the attack '-2'. It takes 0 to 60",
        ),
        ('routes = "kick width nan"', "cannot have the amount"),
        (
            '[[routes]]\nsignal = "kick"\nsetting = "width"\namount = 1\njag = 2',
            "cannot have 'jag'",
        ),
        ('routes = "kick dimmer 1"', "cannot move dimmer"),
        ("routes = 3", "takes a list"),
    ],
)
def test_a_mistake_in_a_look_is_named(tmp_path, text, cause):
    (tmp_path / "look.toml").write_text(text)
    with pytest.raises(LandscapeError, match=cause):
        read_look(tmp_path / "look.toml")


def test_the_manuals_look_is_understood_and_a_show_can_name_looks(tmp_path):
    text = (ROOT / "docs/looks.md").read_text(encoding="utf-8")
    (tmp_path / "mine.toml").write_text(re.search(r"```toml\n(.*?)```", text, re.S)[1])
    entry = '[[pieces]]\npiece = "joy"\nsound = "demo"\n'
    text = f'look = "mist"\nwidth = 3\n{entry}{entry}look = "mine.toml"'
    (tmp_path / "show.toml").write_text(text)
    with closing(Playlist(read_show(tmp_path / "show.toml"))) as playlist:
        first, second = (
            Controller(OfflineSetlist(playlist.turn_from(n).piece), {}) for n in (0, 1)
        )
    assert (first.look.name, first.settings.softness, first.settings.width) == ("mist", 1, 3)
    assert (second.settings.softness, second.settings.kick, len(second.settings.routes)) == (
        0,
        2,
        2,
    )
    first.apply("look", "own")
    assert (first.settings.softness, first.settings.width) == (0, 3)


def test_a_route_follows_its_signal_with_an_attack_and_a_release(joy):
    kick = round(groove_times(8, 120)["kick"][5] * 30 - 0.5)
    sharp = routed(joy, "kick jag 2 0 0.2", "jag")[kick - 1 :]
    slow = routed(joy, "kick jag 2 0.15 0.2", "jag")[kick - 1 :]
    peak = sharp[:10].argmax()
    assert (peak <= 2, sharp[0] < 0.3, sharp[peak] > 1.5) == (True, True, True)
    assert sharp[peak + 6] / sharp[peak] == pytest.approx(np.exp(-1), abs=0.01)
    assert (slow[:15].argmax() > peak + 1, slow.max() < sharp.max()) == (True, True)


def test_an_oscillator_keeps_time_with_the_beat_and_stays_in_range(joy):
    values = routed(joy.changed(tempo=120), "square fall 3 0 0 2", "fall", 14)[-120:]
    assert set(values) == {0, 1}
    np.testing.assert_allclose(np.diff(np.flatnonzero(np.diff(values) > 0)), 30, atol=1)


def test_a_route_reaches_the_dimmer_and_the_tint(joy):
    def mean(routes):
        with Painter(joy.changed(routes=routes), TINY) as painter:
            return np.mean(list(painter.feed(groove(5)))[-30:], axis=(0, 1, 2))

    plain = mean("none")
    assert (mean("loudness dimmer -1 0 9") < 0.3 * plain).all()
    red, _, blue = mean("loudness tint.blue -0.8 0 9") / plain
    assert red > 0.9 > 0.5 > blue


def test_any_signal_can_move_any_setting_to_either_end(joy):
    random = np.random.default_rng(4)
    for style, sign in [("brush", 1), ("brush", -1), ("classic", -1)]:
        signals = np.resize(random.permutation([*SIGNALS]), len(movable()))
        names = [name for name in movable() if name != "walkers" or sign < 0]
        routes = ";".join(
            f"{s} {name} {sign * 1e5}" for s, name in zip(signals, names, strict=False)
        )
        numbers = {"zoom": 2, "tempo": 100, "gain_db": 0, "gate_db": -60}
        with Painter(
            load_piece("calm").changed(routes=routes, style=style, **numbers), TINY
        ) as painter:
            for _ in painter.feed(groove(1.5)):
                moved = painter.engine.routed(painter.settings)
                assert moved.changed({}) == moved
